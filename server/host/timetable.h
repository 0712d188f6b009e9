// When a worker's matches run. Most of a tick's cost is in fetching the match into the processor's
// caches, and much of a wake's is in fetching the code, so the timetable makes few of both:
//
// - Nobody sees the ticks between two snapshots, so they run together, when the first is due.
// - Matches share a phase, and so a wake, until it is full. Only then is the next one opened.
//
// Phases lie a quarter of a tick apart, so that on a full worker no match waits behind many others.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/content/game_info.h"

enum {
    TIMETABLE_PHASES_PER_TICK = 4,
    TIMETABLE_PHASES_MAX = TIMETABLE_PHASES_PER_TICK * GAME_TICK_RATE_MAX,
    TIMETABLE_AHEAD_MS = 35, // No tick runs earlier than this before its time.
};

// A match's clock, which is cut into slots of one tick from the zero of the worker's.
typedef struct {
    uint32_t tick_rate;
    uint32_t ticks_per_snapshot;
    uint32_t phase;
    double offset; // Of every slot, in ticks.
} Timetable;

Timetable timetable_make(const GameInfo *game, uint32_t phase); // Takes any phase.

static inline double timetable_time_of(const Timetable *timetable, int64_t slot) {
    return ((double)slot + timetable->offset) / timetable->tick_rate;
}

int64_t timetable_slot_at(const Timetable *timetable, double now);

static inline bool timetable_has_snapshot(const Timetable *timetable, int64_t slot) {
    return (slot - timetable->phase) % timetable->ticks_per_snapshot == 0;
}

// Whether this slot may run at `now`, straight after the one before it.
static inline bool timetable_follows_on(const Timetable *timetable, int64_t slot, double now) {
    return !timetable_has_snapshot(timetable, slot - 1) &&
           timetable_time_of(timetable, slot) - now <= TIMETABLE_AHEAD_MS / 1000.0;
}

// The work in each phase, among matches with the rates of `game`. Set that in one that is all zero.
typedef struct {
    const GameInfo *game;
    float seconds[TIMETABLE_PHASES_MAX];
} PhaseLoads;

void timetable_add_load(PhaseLoads *loads, const Timetable *timetable, double seconds_per_tick);
uint32_t timetable_choose_phase(const PhaseLoads *loads);
