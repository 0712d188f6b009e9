// Who a client is: a key that lasts from one run to the next. A seat belongs to a key, so each of
// the clients that one user runs at once holds a key of its own.
#pragma once

#include "protocol/transport.h"
#include "shared/base/error.h"

enum { IDENTITIES_MAX = 64 }; // Clients running at once from one folder.

typedef struct {
    KeyPair keys;
    bool is_claimed;
    int lock;
} Identity;

// Takes a key that no running client holds: one whose client died without releasing it, if there is
// one, and otherwise the first. `folder` is as for state_file_path, so NULL is the usual one.
MUST_USE Status identity_claim(const char *folder, Identity *out, Error *error);

void identity_release(Identity *identity); // Accepts one that is all zero, or failed.
