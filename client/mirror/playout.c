#include "client/mirror/playout.h"

#include <math.h>

enum {
    SETTLING = 15, // Arrivals, from the first.
    RECENT = 8,    // Arrivals that show what the link can do at present.
};

static const double MARGIN_SECONDS = 0.004;

// Waits that differ by more than an interval mean loss, and losses come in runs that the history
// may not have seen. This share of the excess is kept in hand for them.
static const double RESERVE_SHARE = 0.25;

// An error is worked off in about a second while it is small, so that the change of speed is too
// slight to see. The effort doubles at the knee, and goes on rising to its limit.
static const double SLEW_SECONDS = 1;
static const double SLEW_KNEE_SECONDS = 0.025;
static const double SLEW_MAX = 0.5;

Playout playout_make(uint32_t tick_rate, uint32_t ticks_per_snapshot) {
    return (Playout){.speed = 1,
                     .tick_seconds = 1.0 / tick_rate,
                     .snapshot_seconds = (double)ticks_per_snapshot / tick_rate};
}

static double newest_seconds(const Playout *playout) {
    return playout->newest_tick * playout->tick_seconds;
}

static void rank_need(double *worst, double need) {
    int rank = PLAYOUT_OUTLIERS;
    if (need > worst[rank]) {
        for (; rank > 0 && need > worst[rank - 1]; rank--) {
            worst[rank] = worst[rank - 1];
        }
        worst[rank] = need;
    }
}

// The history is gone through only when one of its worst drops out.
static void add_need(Playout *playout, double need) {
    double *worst = playout->worst;
    double *place = &playout->needs[playout->need_count++ % PLAYOUT_HISTORY];
    const bool is_full = playout->need_count > PLAYOUT_HISTORY;
    const bool ranks_all =
        playout->need_count == 1 || (is_full && *place >= worst[PLAYOUT_OUTLIERS]);
    *place = need;
    if (!ranks_all) {
        rank_need(worst, need);
        return;
    }
    for (int rank = 0; rank <= PLAYOUT_OUTLIERS; rank++) {
        worst[rank] = -(double)INFINITY;
    }
    for (uint32_t i = 0; i < (is_full ? PLAYOUT_HISTORY : 1); i++) {
        rank_need(worst, playout->needs[i]);
    }
}

static double choose_lag(const Playout *playout) {
    const uint64_t total = playout->need_count;
    double best_recent = (double)INFINITY;
    for (uint32_t age = 0; age < RECENT && age < total; age++) {
        const double need = playout->needs[(total - 1 - age) % PLAYOUT_HISTORY];
        best_recent = need < best_recent ? need : best_recent;
    }
    const double usual_worst = playout->worst[total > SETTLING ? PLAYOUT_OUTLIERS : 0];
    const double spread = usual_worst - best_recent;
    const double reserve = RESERVE_SHARE * fmax(spread - playout->snapshot_seconds, 0);
    return fmin(usual_worst + reserve, best_recent + PLAYOUT_JITTER_MS / 1000.0) + MARGIN_SECONDS;
}

void playout_note(Playout *playout, uint32_t tick, double now) {
    if (tick <= playout->newest_tick) {
        return;
    }
    const bool is_first = playout->newest_tick == 0;
    const double seconds = tick * playout->tick_seconds;
    if (is_first) {
        playout->position = seconds;
        playout->now = now;
    }
    // The clock had to stay behind the snapshot before this one until now. That one figure covers
    // the interval, jitter and loss. Snapshots that come together ended a single wait.
    const bool starts = is_first || playout->is_held;
    playout->is_held = false;
    if (starts || now > playout->last_arrival) {
        const double before = starts || playout->is_quiet ? seconds - playout->snapshot_seconds
                                                          : newest_seconds(playout);
        add_need(playout, now - before);
        playout->wanted_lag = choose_lag(playout);
    }
    playout->newest_tick = tick;
    playout->last_arrival = now;
    playout->arrival_lag = now - seconds;
}

void playout_set_quiet(Playout *playout, bool is_quiet) {
    playout->is_quiet = is_quiet;
}

void playout_set_speed(Playout *playout, double speed) {
    const bool is_paused = speed <= 0;
    if (is_paused == playout->is_paused && (is_paused || speed == playout->speed)) {
        return;
    }
    playout->is_paused = is_paused;
    if (!is_paused) {
        const double stretch = playout->speed / speed;
        playout->speed = speed;
        playout->tick_seconds *= stretch;
        playout->snapshot_seconds *= stretch;
        playout->position *= stretch;
        // The lags that it has measured belong to a clock that is no more.
        playout->need_count = 0;
        playout->is_held = true;
    }
}

// How much of `behind` to make up over `elapsed`.
static double correction(double behind, double elapsed) {
    if (behind > PLAYOUT_JUMP_MS / 1000.0) {
        return behind;
    }
    const double size = fabs(behind);
    const double rate = fmin(size / SLEW_SECONDS * (1 + size / SLEW_KNEE_SECONDS), SLEW_MAX);
    return copysign(fmin(rate * elapsed, size), behind);
}

void playout_advance(Playout *playout, double now) {
    if (playout->newest_tick == 0 || now <= playout->now) {
        return;
    }
    const double elapsed = now - playout->now;
    const double coasted = playout->position + elapsed;
    if (playout->is_paused || playout->is_held) {
        const double newest = newest_seconds(playout);
        const bool is_far = newest - coasted > PLAYOUT_JUMP_MS / 1000.0;
        const double position = is_far ? newest : fmin(coasted, newest);
        playout->position = playout->is_quiet ? fmax(position, playout->position) : position;
        playout->now = now;
        return;
    }
    const double behind = now - playout->wanted_lag - coasted;
    const double reach_ms = playout->is_quiet ? PLAYOUT_QUIET_MS : PLAYOUT_EXTRAPOLATION_MS;
    const double furthest = newest_seconds(playout) + reach_ms / 1000;
    // At the start a pause goes unnoticed, so the clock takes up its delay at once.
    const bool is_settling = playout->need_count <= SETTLING && !playout->is_quiet;
    const double change =
        is_settling && behind < 0 ? fmax(behind, -elapsed) : correction(behind, elapsed);
    playout->position = fmax(playout->position, fmin(coasted + change, furthest));
    playout->now = now;
}

double playout_tick(const Playout *playout) {
    // Division could leave it a hair short of the tick at which it rests, and so show the last.
    return playout->position == newest_seconds(playout) ? playout->newest_tick
                                                        : playout->position / playout->tick_seconds;
}

bool playout_is_extrapolating(const Playout *playout) {
    return !playout->is_quiet && playout->position > newest_seconds(playout);
}

double playout_delay_seconds(const Playout *playout) {
    return fmax(playout->now - playout->position - playout->arrival_lag, 0);
}
