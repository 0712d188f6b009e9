// Turns any number of readings of the controls into one frame a tick, without losing a press.
// The client uses it for presses shorter than a tick, and the server to catch up on a backlog.
#pragma once

#include <stdint.h>

#include "shared/motion/input.h"

enum { INPUT_LATCH_PRESSES_MAX = 16 }; // Owed for one button. More are forgotten.

// All zero is neutral.
typedef struct {
    InputFrame held;                    // The last reading.
    InputFrame given;                   // The last frame.
    uint32_t owing;                     // The buttons whose `presses` are above zero.
    int8_t flicks[INPUT_STICKS_MAX][2]; // The furthest that each axis has gone since that frame.
    uint8_t presses[INPUT_BUTTONS_MAX];
} InputLatch;

void input_latch_note(InputLatch *latch, const InputFrame *reading);

// The last reading, but for two things. Each press that was noted shows as one: down for a frame,
// after a frame up. An axis that left the centre and came back shows how far it went.
InputFrame input_latch_take(InputLatch *latch);
