// The folder in which downloads are kept, each under its hash and never under a name that a server
// chose. Any number of clients may use one folder at once. A Cache belongs to one thread.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/download.h"
#include "shared/base/error.h"
#include "shared/content/disk.h"

enum { CACHE_BLOCK_BYTES = 4096 }; // Each file counts as a whole number of these, and at least one.

typedef struct Cache Cache;

// Opens the folder, or the user's own for NULL, and claims `contents`, which are distinct. Until
// the cache is closed no client evicts them. Room is made for them by evicting what was used
// longest ago; STATUS_FULL if that cannot be enough. The caller owns `*out`, NULL on failure.
MUST_USE Status cache_open(const char *folder, uint64_t bytes_max, const Content *contents,
                           uint32_t count, Cache **out, Error *error);
void cache_close(Cache *cache); // Accepts NULL.

DiskPath cache_place(const Cache *cache, const ContentHash *hash); // Of the whole file.

// Reads the file to be sure of it, and marks it as used now.
bool cache_holds(const Cache *cache, const Content *content);

// A file that is arriving.
typedef struct CachePart CachePart;

// Takes up what an earlier download left, unless another client is writing that. The caller owns
// `*out`, which is NULL on failure, and closes it before the cache.
MUST_USE Status cache_part_open(const Cache *cache, const Content *content, CachePart **out,
                                Error *error);
void cache_part_close(CachePart *part); // Accepts NULL. Its bytes stay for next time.

uint32_t cache_part_size(const CachePart *part);
MUST_USE Status cache_part_append(CachePart *part, const void *bytes, uint32_t size, Error *error);

// Makes it the whole file. STATUS_INVALID, and its bytes are thrown away, if the hash is wrong.
MUST_USE Status cache_part_finish(CachePart *part, Error *error);
