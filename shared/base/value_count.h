// Walks msgpack without allocating. Unpacking takes 24 bytes for each value, even for one of a
// single byte, so whoever takes large input from anyone counts first.
#pragma once

#include <stddef.h>

// Nested values included. Zero unless the bytes are exactly one value, with all strings UTF-8.
size_t value_count(const void *bytes, size_t size);
