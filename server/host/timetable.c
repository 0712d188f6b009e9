#include "server/host/timetable.h"

#include <math.h>

static const float FULL_SECONDS = 0.004F;

// A new match has yet to be measured, and sending is not counted.
static const double TICK_SECONDS_LEAST = 60e-6;

static uint32_t count_phases(const GameInfo *game) {
    return game->ticks_per_snapshot * TIMETABLE_PHASES_PER_TICK;
}

Timetable timetable_make(const GameInfo *game, uint32_t phase) {
    static const double OFFSETS[TIMETABLE_PHASES_PER_TICK] = {0, 0.5, 0.25, 0.75};
    phase %= count_phases(game);
    return (Timetable){game->tick_rate, game->ticks_per_snapshot, phase,
                       OFFSETS[phase / game->ticks_per_snapshot]};
}

int64_t timetable_slot_at(const Timetable *timetable, double now) {
    return (int64_t)floor(now * timetable->tick_rate - timetable->offset);
}

void timetable_add_load(PhaseLoads *loads, const Timetable *timetable, double seconds_per_tick) {
    if (timetable->tick_rate == loads->game->tick_rate &&
        timetable->ticks_per_snapshot == loads->game->ticks_per_snapshot) {
        loads->seconds[timetable->phase] +=
            (float)(fmax(seconds_per_tick, TICK_SECONDS_LEAST) * timetable->ticks_per_snapshot);
    }
}

uint32_t timetable_choose_phase(const PhaseLoads *loads) {
    uint32_t lightest = 0;
    for (uint32_t phase = 0; phase < count_phases(loads->game); phase++) {
        if (loads->seconds[phase] < FULL_SECONDS) {
            return phase;
        }
        lightest = loads->seconds[phase] < loads->seconds[lightest] ? phase : lightest;
    }
    return lightest;
}
