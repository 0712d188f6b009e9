#include "client/draw/memo.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/hash.h"

// There are twice as many slots as values, which keeps searches short.
struct MemoSlot {
    uint64_t key;
    char *value; // NULL in an empty slot.
};

bool memo_reserve(Memo *memo, uint32_t capacity, size_t value_size) {
    REQUIRE(capacity > 0 && (capacity & (capacity - 1)) == 0);
    *memo = (Memo){.slots = calloc(capacity, 2 * sizeof *memo->slots),
                   .values = calloc(capacity, value_size),
                   .value_size = value_size,
                   .capacity = capacity};
    return memo->slots && memo->values;
}

void memo_free(Memo *memo) {
    free(memo->slots);
    free(memo->values);
    *memo = (Memo){0};
}

void memo_clear(Memo *memo) {
    memset(memo->slots, 0, 2 * sizeof *memo->slots * memo->capacity);
    memo->count = 0;
}

static struct MemoSlot *slot_of(const Memo *memo, uint64_t key) {
    for (uint64_t place = hash_add(0, key);; place++) {
        struct MemoSlot *slot = &memo->slots[place & (2 * memo->capacity - 1)];
        if (!slot->value || slot->key == key) {
            return slot;
        }
    }
}

void *memo_find(const Memo *memo, uint64_t key) {
    return slot_of(memo, key)->value;
}

void *memo_add(Memo *memo, uint64_t key) {
    if (memo->count == memo->capacity) {
        memo_clear(memo);
    }
    char *value = memo->values + memo->value_size * memo->count++;
    *slot_of(memo, key) = (struct MemoSlot){key, value};
    return value;
}
