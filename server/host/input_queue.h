// One player's input frames, between the network and the match. Frames come early, late, twice and
// in bursts; the match gets exactly one a tick. The queue grows by itself when a frame is late, and
// is cut back to what the link has lately needed.
#pragma once

#include <stdint.h>

#include "protocol/input_latch.h"
#include "protocol/input_message.h"

enum { INPUT_QUEUE_FRAMES = 32 };

// Callers only read the first two fields.
typedef struct {
    uint32_t applied;  // The number of the last frame used.
    uint32_t received; // The number of the newest. Those between the two are waiting.
    uint32_t depth_max;
    uint32_t period_ticks;
    uint32_t ticks_in_period;
    uint32_t least_spare;  // The fewest frames left waiting after a tick of this period.
    uint32_t wary_periods; // Counts down from the last time that a frame was late.
    uint32_t silent_ticks; // In a row without a frame.
    InputLatch latch;
    InputFrame frames[INPUT_QUEUE_FRAMES];
} InputQueue;

typedef struct {
    InputFrame frame;
    uint32_t merged; // How many frames were folded into it to shorten the queue.
    bool starved;    // The next frame had not come, so the last one holds.
} InputStep;

InputQueue input_queue_make(uint32_t tick_rate);

// Takes the frames that are new. Past a fifth of a second's worth, or INPUT_QUEUE_FRAMES, the
// oldest are merged, which keeps their presses. Returns how many were.
uint32_t input_queue_add(InputQueue *queue, const InputMessage *message);

// Once a tick. After half a second with no frame, sticks and buttons are let go.
InputStep input_queue_step(InputQueue *queue);
