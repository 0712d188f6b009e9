// Brings memory into the processor's caches, ahead of the work that needs it.
//
// A worker runs so many matches that each finds the caches empty. Left to itself, the processor
// then waits for one line after another, whereas in a loop that only loads, the waits overlap.
// These are true loads, since a processor drops most of a long run of prefetches.
#pragma once

#include <stddef.h>

// More would push the first out again. A larger job streams through its memory anyway.
enum { WARM_LINE_BYTES = 64, WARM_BYTES_MAX = 32 << 10, WARM_OBJECTS_MAX = 256 };

static inline void warm_bytes(const void *start, size_t size) {
    const volatile char *bytes = start;
    size = size < WARM_BYTES_MAX ? size : WARM_BYTES_MAX;
    for (size_t at = 0; at < size; at += WARM_LINE_BYTES) {
        (void)bytes[at];
    }
    if (size > 1) {
        (void)bytes[size - 1];
    }
}

#define warm_array(array) warm_bytes((array)->items, (array)->count * sizeof *(array)->items)
