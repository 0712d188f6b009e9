// One player's input frames, between the network and the match. Frames come early, late, twice and
// in bursts; the match gets exactly one a tick.
//
// For a client that steers its own clock, each tick stands for the next frame whether or not it has
// come, so that a late one does not put its prediction out of step. For any other, the queue grows
// by itself when a frame is late, and is cut back to what the link has lately needed.
#pragma once

#include <stdint.h>

#include "protocol/input_latch.h"
#include "protocol/input_message.h"

enum { INPUT_QUEUE_FRAMES = INPUT_DEPTH_MAX };

// Callers only read the first two fields.
typedef struct {
    uint32_t applied;  // The number of the last frame used.
    uint32_t received; // The number of the newest. Those between the two are waiting.
    uint32_t owed;     // Frames after `applied` whose ticks have passed without them.
    uint32_t setting;  // These two are as the newest message gave them.
    bool is_paced;
    bool is_resting;
    bool has_stirred; // Since the last report.
    bool knows_view;
    uint32_t view_offset;    // The tick that the client drew, less the frame that it made then.
    int32_t spare_to_report; // INT32_MAX if nothing has been measured.
    uint32_t depth_max;
    uint32_t period_ticks;
    uint32_t ticks_in_period;
    uint32_t least_spare;  // The fewest frames left waiting after a tick of this period.
    uint32_t wary_periods; // Counts down from the last time that a frame was late.
    uint32_t silent_ticks; // In a row without a frame.
    uint32_t blank_ticks;  // Since it was made, as far as half a second.
    InputLatch latch;
    InputFrame frames[INPUT_QUEUE_FRAMES];
} InputQueue;

typedef struct {
    InputFrame frame;
    uint32_t merged; // How many frames were folded into it to shorten the queue.
    bool starved;    // The next frame had not come, so the last one holds.
    // The first frame may still be on its way. The match should keep what it has: after a hand-over
    // a button may be down, and letting go would make its next frame a second press.
    bool is_blank;
} InputStep;

InputQueue input_queue_make(uint32_t tick_rate);

// Takes the frames that are new. Past a fifth of a second's worth, or INPUT_QUEUE_FRAMES, the
// oldest are merged, which keeps their presses. Returns how many were.
uint32_t input_queue_add(InputQueue *queue, const InputMessage *message);

// Once a tick. After half a second with no frame, sticks and buttons are let go.
InputStep input_queue_step(InputQueue *queue);

// After the step for `tick`: how many ticks before it lay the picture that the player was looking
// at when they made that frame. Zero if their client does not say.
uint32_t input_queue_view_delay(const InputQueue *queue, uint32_t tick);

InputReport input_queue_report(InputQueue *queue); // For each snapshot.
