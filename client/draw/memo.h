// Remembers values of one size by 64-bit keys, in memory that is reserved once. When it fills, it
// forgets everything, so it suits only what can be worked out again.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"

typedef struct {
    struct MemoSlot *slots;
    char *values;
    size_t value_size;
    uint32_t count;
    uint32_t capacity;
} Memo;

// `capacity` is a power of two. False when memory runs out; the memo must be freed either way.
MUST_USE bool memo_reserve(Memo *memo, uint32_t capacity, size_t value_size);
void memo_free(Memo *memo);
void memo_clear(Memo *memo);

// What these give lasts until the next memo_add.
void *memo_find(const Memo *memo, uint64_t key); // NULL if it is not there.
void *memo_add(Memo *memo, uint64_t key);        // Room for the value of a key that is not there.
