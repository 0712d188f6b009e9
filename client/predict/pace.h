// The client's recent input frames, and the clock that makes them. The server takes one frame a
// tick and says how many it had to spare; the clock runs a little fast or slow so that the spare
// stays small and above zero.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/motion/input.h"

enum {
    PACE_FRAMES = 256, // How many it remembers.
    PACE_NEEDS = 64,   // How many of the server's reports.
};

typedef struct {
    uint32_t tick_rate;
    uint32_t newest;     // The number of the last frame made.
    double fraction;     // How much of the time to the next one had passed at the last advance...
    InputFrame upcoming; // ...and what that frame would have been.
    uint32_t setting;    // The serial of the predictor's setting, for the server to hear.

    double shift; // How many ticks the clock has gained.
    double wanted_shift;
    uint32_t mapping; // The server's frame less its tick, for which the needs hold.
    uint32_t need_count;
    float needs[PACE_NEEDS];   // The shift at which each report would have been of none to spare.
    float shifts[PACE_FRAMES]; // When each frame was made.
    InputFrame frames[PACE_FRAMES];
} Pace;

void pace_add_frame(Pace *pace, const InputFrame *frame);

// The frame of that number, or `upcoming` for one that is yet to be made. It must be remembered.
const InputFrame *pace_frame(const Pace *pace, uint32_t number);

// In `tick` the server came to `frame`, and had lately had as few as `spare` frames beyond the one
// that it needed.
void pace_note(Pace *pace, uint32_t tick, uint32_t frame, int32_t spare);

void pace_advance(Pace *pace, double seconds); // Moves `shift` towards what is wanted.
