// Who is kept out of a server. Any thread may call it, and bans_forbid never waits for the disk.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/message.h"
#include "shared/base/array.h"
#include "shared/base/error.h"

enum { BANS_MAX = 10000, BAN_REASON_BYTES = 128 };

typedef struct Bans Bans;

typedef struct {
    uint32_t id; // From 1.
    PublicKey key;
    uint32_t host;        // Of an Address. Zero bans the key alone.
    int64_t made_seconds; // Since 1970.
    char name[PLAYER_NAME_BYTES];
    char reason[BAN_REASON_BYTES];
} Ban;

typedef ARRAY(Ban) BanList;

static inline bool ban_covers(const Ban *ban, const PublicKey *key, uint32_t host) {
    return (ban->host && ban->host == host) || public_key_equal(&ban->key, key);
}

// Reads the file at `path` if it is there, and rewrites it on each change. NULL keeps bans in
// memory alone. The caller owns `*out`, which is NULL on failure.
MUST_USE Status bans_open(const char *path, Bans **out, Error *error);
void bans_close(Bans *bans); // Accepts NULL.

// These two change nothing if they fail: STATUS_FULL past BANS_MAX, STATUS_NOT_FOUND for an unknown
// id, and STATUS_SYSTEM if the file cannot be written.
MUST_USE Status bans_add(Bans *bans, Ban *ban, Error *error); // Sets its id, and cleans its texts.
MUST_USE Status bans_remove(Bans *bans, uint32_t id, Error *error);

// Oldest first. Free `*out` with array_free.
MUST_USE Status bans_list(Bans *bans, BanList *out, Error *error);
uint32_t bans_count(Bans *bans);

// Fills in `out` if so. NULL forbids nobody.
bool bans_forbid(Bans *bans, const PublicKey *key, uint32_t host, Ban *out);
