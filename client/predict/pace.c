#include "client/predict/pace.h"

#include <math.h>

#include "protocol/input_message.h"
#include "shared/base/error.h"

#define MARGIN_TICKS 1.0
#define SETTLE_SECONDS 0.25
// The player's own node runs fast or slow by as much. Being late costs more than being early.
#define HURRY_MAX 0.15
#define DAWDLE_MAX 0.03

void pace_add_frame(Pace *pace, const InputFrame *frame) {
    const uint32_t place = ++pace->newest % PACE_FRAMES;
    pace->frames[place] = *frame;
    pace->shifts[place] = (float)pace->shift;
}

const InputFrame *pace_frame(const Pace *pace, uint32_t number) {
    if (number > pace->newest) {
        return &pace->upcoming;
    }
    REQUIRE(pace->newest - number < PACE_FRAMES);
    return &pace->frames[number % PACE_FRAMES];
}

// A need is measured against the shift that the frame was made at, not the present one, so the
// round trip between steering and hearing of it cannot make the clock swing.
void pace_note(Pace *pace, uint32_t tick, uint32_t frame, int32_t spare) {
    const uint32_t made = frame < pace->newest ? frame : pace->newest;
    if (pace->newest - made >= PACE_FRAMES) {
        return;
    }
    if (frame - tick != pace->mapping) {
        pace->mapping = frame - tick;
        pace->need_count = 0;
    }
    pace->needs[pace->need_count++ % PACE_NEEDS] = pace->shifts[made % PACE_FRAMES] - (float)spare;
    float least = INFINITY, most = -INFINITY;
    for (uint32_t i = 0; i < pace->need_count && i < PACE_NEEDS; i++) {
        least = pace->needs[i] < least ? pace->needs[i] : least;
        most = pace->needs[i] > most ? pace->needs[i] : most;
    }
    // What comes soonest must still fit in the server's queue.
    const double room = 0.6 * input_message_depth_max(pace->tick_rate);
    pace->wanted_shift = fmin((double)most + MARGIN_TICKS, (double)least + room);
}

void pace_advance(Pace *pace, double seconds) {
    const double ticks = seconds * pace->tick_rate;
    const double step = (pace->wanted_shift - pace->shift) * fmin(seconds / SETTLE_SECONDS, 1);
    pace->shift += fmax(-DAWDLE_MAX * ticks, fmin(step, HURRY_MAX * ticks));
}
