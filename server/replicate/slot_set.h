// A set of slots, as bits.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "shared/base/array.h"

typedef ARRAY(uint64_t) SlotSet;

#define SLOT_NONE UINT32_MAX

static inline bool slot_set_reserve(SlotSet *set, uint32_t slot_count) {
    const uint32_t words = (slot_count + 63) / 64;
    if (!array_reserve(set, words)) {
        return false;
    }
    set->count = words;
    return true;
}

static inline void slot_set_add(SlotSet *set, uint32_t slot) {
    set->items[slot / 64] |= 1ULL << slot % 64;
}

static inline void slot_set_remove(SlotSet *set, uint32_t slot) {
    set->items[slot / 64] &= ~(1ULL << slot % 64);
}

static inline bool slot_set_has(const SlotSet *set, uint32_t slot) {
    return set->items[slot / 64] >> slot % 64 & 1;
}

// The lowest member that is at least `slot`, or SLOT_NONE.
static inline uint32_t slot_set_next(const SlotSet *set, uint32_t slot) {
    uint64_t wanted = ~0ULL << slot % 64;
    for (uint32_t word = slot / 64; word < set->count; word++, wanted = ~0ULL) {
        if (set->items[word] & wanted) {
            return word * 64 + (uint32_t)__builtin_ctzll(set->items[word] & wanted);
        }
    }
    return SLOT_NONE;
}

// Takes the lowest slot out of `*bits`, which are some of those of this word.
static inline uint32_t slot_set_take(uint32_t word, uint64_t *bits) {
    const uint32_t slot = word * 64 + (uint32_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return slot;
}

static inline void slot_set_clear(SlotSet *set) {
    if (set->count > 0) {
        memset(set->items, 0, set->count * sizeof *set->items);
    }
}

// Goes through the members in order. It finds 64 words' worth of those that have any at a time,
// since in a sparse set a test of each word would be a branch that cannot be predicted.
typedef struct {
    const SlotSet *set;
    uint32_t end; // Of the words that have been looked at: a multiple of 64.
    uint32_t word;
    uint64_t words; // Of the last 64, those that are yet to be gone through.
    uint64_t bits;
} SlotWalk;

// SLOT_NONE at the end. A walk begins as all zero but for its `set`.
static inline uint32_t slot_set_walk(SlotWalk *walk) {
    if (!walk->bits) {
        for (; !walk->words; walk->end += 64) {
            const uint32_t count = walk->set->count;
            if (walk->end >= count) {
                return SLOT_NONE;
            }
            for (uint32_t i = count - walk->end < 64 ? count : walk->end + 64; i-- > walk->end;) {
                walk->words = walk->words * 2 + (walk->set->items[i] != 0);
            }
        }
        walk->word = slot_set_take(walk->end / 64 - 1, &walk->words);
        walk->bits = walk->set->items[walk->word];
    }
    return slot_set_take(walk->word, &walk->bits);
}

static inline uint32_t slot_set_count(const SlotSet *set) {
    uint32_t count = 0;
    for (SlotWalk walk = {.set = set}; slot_set_walk(&walk) != SLOT_NONE;) {
        count++;
    }
    return count;
}
