// Walks msgpack without allocating. Unpacking takes 24 bytes for each value, even for one of a
// single byte, so whoever unpacks counts first.
#pragma once

#include <stddef.h>

enum { VALUE_COUNT_MAX = 1 << 24 }; // A Reader refuses more, which would take 384 MiB.

// Nested values included. Zero unless the bytes are exactly one value, with all strings UTF-8.
size_t value_count(const void *bytes, size_t size);
