// Works out how one node looks at a moment between snapshots.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/mirror/life.h"

// Tracks are known to be right at each tick whose snapshot arrived whole. Between two such ticks,
// a number is led from its old track to the start of its new one.
typedef struct {
    double tick;
    uint32_t whole_before; // The last whole tick up to `tick`, or zero.
    uint32_t whole_after;  // The next, or TICK_NEVER.
    uint32_t blend_ticks_max;
    uint32_t oldest_tick; // No earlier moment will be asked for.
} Moment;

// Brings `life->sample` to the moment. True if its place in the tree changed.
bool interpolate_life(Life *life, const Moment *moment);
