#include "shared/base/hash.h"

uint64_t hash_add_bytes(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    hash = hash_add(hash, size);
    for (size_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        for (size_t i = 0; i < 8 && start + i < size; i++) {
            word |= (uint64_t)next[start + i] << (8 * i);
        }
        hash = hash_add(hash, word);
    }
    return hash;
}
