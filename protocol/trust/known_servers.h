// The key that each server had when the player last trusted it. `folder` is as for state_file_path,
// so NULL is the usual one. Each call reads the file afresh, and clients may share it.
#pragma once

#include <stdint.h>

#include "protocol/transport.h"
#include "shared/base/error.h"

enum { KNOWN_SERVERS_MAX = 4096 }; // Past it, the one accepted longest ago is forgotten.

typedef enum { SERVER_KEY_NEW, SERVER_KEY_SAME, SERVER_KEY_CHANGED } ServerKeyVerdict;

typedef struct {
    ServerKeyVerdict verdict;
    PublicKey remembered; // Unless it is new.
} KnownServer;

// `host` is what the player typed, a name or an address, in any case. This changes nothing.
MUST_USE Status known_servers_check(const char *folder, const char *host, uint16_t port,
                                    const PublicKey *key, KnownServer *out, Error *error);

// Remembers `key` in place of any other: for a new server, or once the player accepts a change.
MUST_USE Status known_servers_accept(const char *folder, const char *host, uint16_t port,
                                     const PublicKey *key, Error *error);
