// Keeps packs on disk between runs, one file to a pack. Nothing here is an error: what cannot be
// read is a miss, and what cannot be written is not kept. Threads and programs may share a folder.
#pragma once

#include "client/draw/pack.h"
#include "shared/content/disk.h"

enum {
    PACK_CACHE_VERSION = 1, // Raise it whenever the same files would give another pack.
    PACK_CACHE_BYTES_USUAL = 1 << 30,
};

typedef struct {
    DiskPath folder; // Empty for no cache. It is made when first written to.
    uint64_t bytes_max;
} PackCache;

typedef struct {
    uint8_t bytes[16]; // A digest of all that the pack is made from.
} PackKey;

// In the folder that JUGGLER_CACHE names, unless that is "off", or else in the user's own.
PackCache pack_cache_of_user(void);

// False, with `out` empty, unless there is a sound pack of that many frames.
MUST_USE bool pack_cache_read(const PackCache *cache, PackKey key, uint32_t frame_count, Pack *out);
void pack_cache_write(const PackCache *cache, PackKey key, const Pack *pack);

// Removes the packs that have gone unused for longest, until the rest are within the limit.
void pack_cache_prune(const PackCache *cache);
