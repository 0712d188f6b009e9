// Points and directions in the plane. x runs right and y runs up.
#pragma once

#include <math.h>

typedef struct {
    float x;
    float y;
} Vec2;

static inline Vec2 vec2_add(Vec2 a, Vec2 b) {
    return (Vec2){a.x + b.x, a.y + b.y};
}

static inline Vec2 vec2_subtract(Vec2 a, Vec2 b) {
    return (Vec2){a.x - b.x, a.y - b.y};
}

static inline Vec2 vec2_scale(Vec2 a, float factor) {
    return (Vec2){a.x * factor, a.y * factor};
}

static inline Vec2 vec2_add_scaled(Vec2 a, Vec2 b, float factor) {
    return (Vec2){a.x + b.x * factor, a.y + b.y * factor};
}

static inline float vec2_dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline float vec2_cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// A quarter turn counter-clockwise.
static inline Vec2 vec2_left(Vec2 a) {
    return (Vec2){-a.y, a.x};
}

static inline float vec2_length(Vec2 a) {
    return sqrtf(vec2_dot(a, a));
}

// The same direction with length 1, or zero for zero.
static inline Vec2 vec2_unit(Vec2 a) {
    const float length = vec2_length(a);
    return length > 0 ? (Vec2){a.x / length, a.y / length} : (Vec2){0, 0};
}

// The same direction, no longer than `longest`.
static inline Vec2 vec2_limit(Vec2 a, float longest) {
    const float squared = vec2_dot(a, a);
    return squared > longest * longest ? vec2_scale(a, longest / sqrtf(squared)) : a;
}
