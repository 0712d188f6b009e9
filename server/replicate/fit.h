// Decides when a number needs a new track, and which.
#pragma once

#include <math.h>
#include <stdbool.h>

#include "protocol/replica.h"
#include "server/sim/observe.h"

static inline double fit_steps(NumberField field, float truth) {
    return track_clamp((double)truth * replica_steps_per_unit(field));
}

// How far, in steps, the truth may stray from a track. Positions stay a little inside 1/8 point
// and angles inside 1/1024 turn, which leaves room for the client's rounding to float. z is exact,
// because any error in it can swap two nodes.
static inline double fit_tolerance(NumberField field) {
    return field == NUMBER_ROTATION                      ? 3.9
           : field == NUMBER_Z                           ? 0.5
           : field >= NUMBER_RED && field <= NUMBER_BLUE ? 0.9
                                                         : 1.9;
}

static inline double fit_error(const struct ReplicaNumber *number, NumberField field, uint32_t tick,
                               double truth_steps) {
    const double steps = track_value(&number->track, tick - number->since);
    return fabs(replica_difference(field, truth_steps - steps));
}

typedef struct {
    NumberField field;
    double truth_steps;
    Forecast forecast;
    uint32_t tick;
    uint32_t last_capture_tick;
    bool may_be_gliding; // It was assigned since the last capture, but is not new or teleported.
} FitRequest;

// A track that begins at the request's tick, within tolerance of the truth.
Track fit_track(const FitRequest *request, const struct ReplicaNumber *former);
