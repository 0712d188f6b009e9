// A quick 64-bit hash that is the same on every processor. It does not resist a chosen input.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Folds `value` into `hash`. Start from any constant.
static inline uint64_t hash_add(uint64_t hash, uint64_t value) {
    hash = (hash + value + 1) * 0x9E3779B97F4A7C15ULL;
    return hash ^ hash >> 32;
}

// Adds the size, then the bytes as little-endian words, the last one padded with zeros.
uint64_t hash_add_bytes(uint64_t hash, const void *bytes, size_t size);
