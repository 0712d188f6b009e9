// Four floats at a time, in the vectors that GCC and Clang give every processor.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "shared/math/elementary.h"

enum { LANES = 4 };

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t LaneMask __attribute__((vector_size(LANES * sizeof(int32_t)))); // Or whole numbers.

static inline Lanes lanes_of(float value) {
    return (Lanes){value, value, value, value};
}

static inline Lanes lanes_choose(LaneMask mask, Lanes yes, Lanes no) {
    return (Lanes)((mask & (LaneMask)yes) | (~mask & (LaneMask)no));
}

// Each gives `b` where `a` is NaN.
static inline Lanes lanes_least(Lanes a, Lanes b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return lanes_choose(a < b, a, b);
#endif
}

static inline Lanes lanes_most(Lanes a, Lanes b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return lanes_choose(a > b, a, b);
#endif
}

static inline Lanes lanes_within(Lanes value, float lowest, float highest) {
    return lanes_least(lanes_most(value, lanes_of(lowest)), lanes_of(highest));
}

static inline Lanes lanes_magnitude(Lanes value) {
    return (Lanes)((LaneMask)value & INT32_MAX);
}

static inline LaneMask lanes_truncate(Lanes value) {
    return __builtin_convertvector(value, LaneMask);
}

static inline Lanes lanes_root(Lanes value) {
#ifdef __SSE__
    return __builtin_ia32_sqrtps(value);
#else
    return (Lanes){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

// Within 0.001, which no eye can tell.
static inline void lanes_rough_rotation(Lanes radians, Lanes *cosine, Lanes *sine) {
    static const float ROUNDER = 0x1.8p23F; // Adding this leaves no bits for a fraction.
    const Lanes turns = lanes_within(radians * (float)(0.5 / ELEMENTARY_PI), -1e6F, 1e6F);
    const Lanes half = (turns - ((turns + ROUNDER) - ROUNDER)) * (float)ELEMENTARY_PI;
    const Lanes squared = half * half;
    const Lanes half_sine = half * (1 + squared * (-0.16605F + squared * 0.00761F));
    const Lanes half_cosine =
        1 + squared * (-0.49994F + squared * (0.04151F - squared * 0.001276F));
    *cosine = 1 - 2 * half_sine * half_sine;
    *sine = 2 * half_sine * half_cosine;
}

static inline bool lanes_any(LaneMask mask) {
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
}
