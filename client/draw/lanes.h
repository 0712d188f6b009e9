// Four floats at a time, in the vectors that GCC and Clang give every processor.
#pragma once

#include <stdbool.h>
#include <stdint.h>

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

static inline bool lanes_any(LaneMask mask) {
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
}
