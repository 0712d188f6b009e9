// Immutable bytes with a count of owners. A blob belongs to one thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t owners;
    uint32_t size;
    uint64_t hash;   // Of the bytes; a good key for a cache of what they decode to.
    uint8_t bytes[]; // Followed by a zero that `size` leaves out.
} Blob;

Blob *blob_create(const void *bytes, size_t size); // NULL when memory runs out.

// These accept NULL.
Blob *blob_retain(Blob *blob);
void blob_release(Blob *blob);
bool blob_equal(const Blob *a, const Blob *b);
