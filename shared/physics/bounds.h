// Upright boxes around things.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "shared/math/vec2.h"

typedef struct {
    Vec2 low;
    Vec2 high;
} Bounds;

#define BOUNDS_EMPTY ((Bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

// Unlike fminf and fmaxf, these are one instruction, with one answer for zeros of either sign.
static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

// Between -limit and limit.
static inline float within(float value, float limit) {
    return lesser(greater(value, -limit), limit);
}

static inline Bounds bounds_around(Vec2 center, Vec2 half) {
    return (Bounds){vec2_subtract(center, half), vec2_add(center, half)};
}

static inline Bounds bounds_join(Bounds a, Bounds b) {
    return (Bounds){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                    {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
}

enum { BOUNDS_AT_ONCE = 8 };

// Which of eight boxes, given as four arrays, overlap or touch `box`: one bit each.
static inline uint32_t bounds_overlap_eight(Bounds box, const float *low_x, const float *low_y,
                                            const float *high_x, const float *high_y) {
    typedef float Four __attribute__((vector_size(16), aligned(4), may_alias));
    typedef int32_t Flags __attribute__((vector_size(16)));
    uint32_t bits = 0;
    for (int at = 0; at < BOUNDS_AT_ONCE; at += 4) {
        const Flags hit = (*(const Four *)(low_x + at) <= box.high.x) &
                          (*(const Four *)(low_y + at) <= box.high.y) &
                          (*(const Four *)(high_x + at) >= box.low.x) &
                          (*(const Four *)(high_y + at) >= box.low.y);
#ifdef __SSE2__
        bits |= (uint32_t)__builtin_ia32_movmskps((Four)hit) << at;
#else
        bits |= (uint32_t)((hit[0] & 1) | (hit[1] & 2) | (hit[2] & 4) | (hit[3] & 8)) << at;
#endif
    }
    return bits;
}
