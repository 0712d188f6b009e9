// What one player's controls say during one tick.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "shared/math/vec2.h"

enum { INPUT_STICKS_MAX = 4, INPUT_BUTTONS_MAX = 32, INPUT_STICK_FULL = 127 };

// Sticks and buttons are numbered by GameInfo.
typedef struct {
    int8_t sticks[INPUT_STICKS_MAX][2]; // x then y, each within ±INPUT_STICK_FULL.
    uint32_t buttons;                   // One bit for each that is held.
    int32_t pointer[2];                 // In scene space, in whole points.
} InputFrame;

static inline bool input_same(const InputFrame *a, const InputFrame *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

// With the sticks and buttons let go. The pointer stays.
static inline InputFrame input_at_rest(const InputFrame *frame) {
    return (InputFrame){.pointer = {frame->pointer[0], frame->pointer[1]}};
}

// No longer than 1, so that a diagonal is no faster.
static inline Vec2 input_stick(const InputFrame *frame, uint32_t stick) {
    const Vec2 raw = {(float)frame->sticks[stick][0] / INPUT_STICK_FULL,
                      (float)frame->sticks[stick][1] / INPUT_STICK_FULL};
    return vec2_limit(raw, 1);
}

// One axis alone, from -1 to 1: 0 is x, and 1 is y.
static inline float input_axis(const InputFrame *frame, uint32_t stick, int axis) {
    return (float)frame->sticks[stick][axis] / INPUT_STICK_FULL;
}
