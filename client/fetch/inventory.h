// The files of one manifest, and where this computer has each: in a folder at hand, in the cache,
// or nowhere yet. The cache is not touched unless something is needed of it.
#pragma once

#include "client/fetch/cache.h"
#include "client/fetch/fetch.h"

typedef struct Inventory Inventory;

// One for each distinct content that is not at hand.
typedef struct {
    Content content;
    const char *path; // One of those that it has, for messages.
    bool is_cached;   // Whoever downloads it sets this.
} Need;

// `options` outlives it. The caller owns `*out`, which is NULL on failure.
MUST_USE Status inventory_create(const FetchOptions *options, const void *manifest, size_t size,
                                 Inventory **out, Error *error);
void inventory_destroy(Inventory *inventory); // Accepts NULL.

// Looks for one more file. Call it until the inventory is taken.
MUST_USE Status inventory_step(Inventory *inventory, Error *error);
bool inventory_is_taken(const Inventory *inventory);

// Once it is taken. The cache is NULL if there are no needs.
Need *inventory_needs(Inventory *inventory, uint32_t *count);
const Cache *inventory_cache(const Inventory *inventory);

// Once every need is cached. The caller owns `*out`, which is NULL on failure.
MUST_USE Status inventory_gather(const Inventory *inventory, Folder **out, Error *error);
