// A large world outgrows the caches, and the processor's own guesses stop at every page. So each
// pass through its records asks for those that it will soon come to.
#pragma once

#include "shared/physics/state.h"

enum { PREFETCH_AHEAD = 24 };

static inline void prefetch_bytes(const void *first, size_t size) {
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        __builtin_prefetch((const char *)first + at);
    }
}

#define prefetch_record(record) prefetch_bytes(record, sizeof *(record))

// The item that is `distance` past `index` in an array, or else its last.
#define item_ahead(array, index, distance)                                        \
    (&(array)->items[(index) + (distance) < (array)->count ? (index) + (distance) \
                                                           : (array)->count - 1])

#define prefetch_ahead(array, index) prefetch_record(item_ahead(array, index, PREFETCH_AHEAD))
