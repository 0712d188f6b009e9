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

// Call it before sampling `lives[index]`. Lives lie all over the heap, and waiting for each in turn
// would be most of the work, so this asks early for what later ones will need.
__attribute__((always_inline)) static inline void
interpolate_look_ahead(Life *const *lives, uint32_t count, uint32_t index) {
    enum { FAR = 12, NEAR = 6 };
    if (index + FAR < count) {
        const Life *far = lives[index + FAR];
        __builtin_prefetch(far);
        __builtin_prefetch(&far->sample);
        __builtin_prefetch(&far->base.numbers[NUMBER_X]);
        __builtin_prefetch(&far->base.numbers[NUMBER_SCALE_X]);
        const Life *near = lives[index + NEAR];
        if (near->log.count > 0) {
            __builtin_prefetch(near->log.items);
            __builtin_prefetch(&near->log.items[near->log.count - 1]);
        }
    }
}
