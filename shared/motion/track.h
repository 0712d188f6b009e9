// A curve that both ends evaluate. It is made of whole numbers, in steps of a size that suits the
// quantity, so that the server and every client work out the very same values.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/math/easing.h"

enum {
    TRACK_SPEED_PARTS = 64,           // Speeds are in these parts of a step, each tick.
    TRACK_ACCELERATION_PARTS = 65536, // Accelerations likewise, each tick squared.
    TRACK_TICK_PARTS = 1024,          // A tween's times are in these parts of a tick.
    TRACK_STEPS_MAX = 2000000000,
};

// Rest, a straight line and a parabola are one kind; a tween is the other.
typedef struct {
    bool is_tween;
    uint8_t easing;
    int32_t value; // When the track begins; for a tween, until its start.
    union {
        struct {
            int32_t speed;
            int32_t acceleration;
        };
        struct {
            int32_t target;
            int32_t start; // From when the track begins, so often negative.
        };
    };
    int32_t length; // Of a tween, and above zero.
} Track;

static inline double track_clamp(double steps) {
    return steps > TRACK_STEPS_MAX    ? TRACK_STEPS_MAX
           : steps > -TRACK_STEPS_MAX ? steps
                                      : -TRACK_STEPS_MAX;
}

// To the nearest whole number within the limit, with halves away from zero.
static inline int32_t track_round(double steps) {
    steps = track_clamp(steps);
    return (int32_t)(steps < 0 ? steps - 0.5 : steps + 0.5);
}

double track_tween_value(const Track *track, double elapsed_ticks);

// Of a track that is no tween.
static inline double track_curve_value(const Track *track, double elapsed_ticks) {
    const double speed = track->speed * (1.0 / TRACK_SPEED_PARTS) +
                         track->acceleration * (0.5 / TRACK_ACCELERATION_PARTS) * elapsed_ticks;
    return track->value + speed * elapsed_ticks;
}

// In steps, `elapsed_ticks` after the track began.
static inline double track_value(const Track *track, double elapsed_ticks) {
    return track->is_tween ? track_tween_value(track, elapsed_ticks)
                           : track_curve_value(track, elapsed_ticks);
}

// True if its value never changes from this time on.
static inline bool track_is_still(const Track *track, double elapsed_ticks) {
    return track->is_tween
               ? elapsed_ticks * TRACK_TICK_PARTS >= (double)track->start + track->length
               : track->speed == 0 && track->acceleration == 0;
}

// The same line or parabola, as near as it can be, begun `elapsed_ticks` later.
Track track_continued(const Track *track, uint32_t elapsed_ticks);
