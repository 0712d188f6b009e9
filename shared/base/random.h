// A seeded generator (SplitMix64) whose whole state is one number. Not for secrets.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state; // The seed, at first. Any value will do.
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
    return bits ^ bits >> 31;
}

// From 0 up to, but not including, 1.
static inline double random_unit(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

static inline float random_between(Random *random, float low, float high) {
    return low + (high - low) * (float)random_unit(random);
}

// From 0 to `bound` - 1 with no bias. A bound of 0 stands for 2^64.
static inline uint64_t random_below(Random *random, uint64_t bound) {
    if (bound == 0) {
        return random_next(random);
    }
    const uint64_t uneven = (0 - bound) % bound;
    uint64_t bits = random_next(random);
    while (bits < uneven) {
        bits = random_next(random);
    }
    return bits % bound;
}
