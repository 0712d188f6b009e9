#include "protocol/input_latch.h"

#include <stdlib.h>

void input_latch_note(InputLatch *latch, const InputFrame *reading) {
    const uint32_t pressed = reading->buttons & ~latch->held.buttons;
    latch->owing |= pressed;
    for (uint32_t left = pressed; left; left &= left - 1) {
        uint8_t *presses = &latch->presses[__builtin_ctz(left)];
        if (*presses < INPUT_LATCH_PRESSES_MAX) {
            ++*presses;
        }
    }
    for (int stick = 0; stick < INPUT_STICKS_MAX; stick++) {
        for (int axis = 0; axis < 2; axis++) {
            if (abs(reading->sticks[stick][axis]) > abs(latch->flicks[stick][axis])) {
                latch->flicks[stick][axis] = reading->sticks[stick][axis];
            }
        }
    }
    latch->held = *reading;
}

InputFrame input_latch_take(InputLatch *latch) {
    InputFrame frame = latch->held;
    const uint32_t paid = latch->owing & ~latch->given.buttons;
    frame.buttons = (frame.buttons & ~latch->owing) | paid;
    for (uint32_t left = paid; left; left &= left - 1) {
        const int button = __builtin_ctz(left);
        if (--latch->presses[button] == 0) {
            latch->owing &= ~(1U << button);
        }
    }
    for (int stick = 0; stick < INPUT_STICKS_MAX; stick++) {
        for (int axis = 0; axis < 2; axis++) {
            if (frame.sticks[stick][axis] == 0 && latch->given.sticks[stick][axis] == 0) {
                frame.sticks[stick][axis] = latch->flicks[stick][axis];
            }
            latch->flicks[stick][axis] = 0;
        }
    }
    latch->given = frame;
    return frame;
}
