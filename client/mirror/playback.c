#include "client/mirror/playback.h"

#include <math.h>

#include "shared/base/error.h"

enum {
    OUTLIERS = 2, // The worst waits are left to extrapolation: a freeze is no reason for delay.
    RECENT = 8,   // Arrivals that show what the link can do at present.
};

static const double MARGIN_SECONDS = 0.004;

// An error is worked off in about a second while it is small, so that the change of speed is too
// slight to see. The effort doubles at the knee, and goes on rising to its limit.
static const double SLEW_SECONDS = 1;
static const double SLEW_KNEE_SECONDS = 0.025;
static const double SLEW_MAX = 0.5;

Playback playback_make(uint32_t tick_rate, uint32_t ticks_per_snapshot) {
    return (Playback){.tick_seconds = 1.0 / tick_rate,
                      .snapshot_seconds = (double)ticks_per_snapshot / tick_rate};
}

static double newest_seconds(const Playback *playback) {
    return playback->newest_tick * playback->tick_seconds;
}

static double choose_lag(const Playback *playback) {
    const uint64_t total = playback->need_count;
    REQUIRE(total > 0);
    const uint32_t count = total < PLAYBACK_HISTORY ? (uint32_t)total : PLAYBACK_HISTORY;
    double worst[OUTLIERS + 1]; // The worst first.
    for (int rank = 0; rank <= OUTLIERS; rank++) {
        worst[rank] = -(double)INFINITY;
    }
    double best_recent = (double)INFINITY;
    for (uint32_t age = 0; age < count; age++) {
        const double need = playback->needs[(total - 1 - age) % PLAYBACK_HISTORY];
        best_recent = age < RECENT && need < best_recent ? need : best_recent;
        int rank = OUTLIERS;
        if (need > worst[rank]) {
            for (; rank > 0 && need > worst[rank - 1]; rank--) {
                worst[rank] = worst[rank - 1];
            }
            worst[rank] = need;
        }
    }
    const double usual_worst = worst[count > OUTLIERS ? OUTLIERS : count - 1];
    return fmin(usual_worst, best_recent + PLAYBACK_JITTER_MS / 1000.0) + MARGIN_SECONDS;
}

void playback_note(Playback *playback, uint32_t tick, double now) {
    if (tick <= playback->newest_tick) {
        return;
    }
    const bool is_first = playback->newest_tick == 0;
    const double seconds = tick * playback->tick_seconds;
    if (is_first) {
        playback->position = seconds;
        playback->now = now;
    }
    // The clock had to stay behind the snapshot before this one until now. That one figure covers
    // the interval, jitter and loss. Snapshots that come together ended a single wait.
    if (is_first || now > playback->last_arrival) {
        const double before =
            is_first ? seconds - playback->snapshot_seconds : newest_seconds(playback);
        playback->needs[playback->need_count++ % PLAYBACK_HISTORY] = now - before;
        playback->wanted_lag = choose_lag(playback);
    }
    playback->newest_tick = tick;
    playback->last_arrival = now;
    playback->arrival_lag = now - seconds;
}

// How much of `behind` to make up over `elapsed`.
static double correction(double behind, double elapsed) {
    if (behind > PLAYBACK_JUMP_MS / 1000.0) {
        return behind;
    }
    const double size = fabs(behind);
    const double rate = fmin(size / SLEW_SECONDS * (1 + size / SLEW_KNEE_SECONDS), SLEW_MAX);
    return copysign(fmin(rate * elapsed, size), behind);
}

void playback_advance(Playback *playback, double now) {
    if (playback->newest_tick == 0 || now <= playback->now) {
        return;
    }
    const double elapsed = now - playback->now;
    const double coasted = playback->position + elapsed;
    const double behind = now - playback->wanted_lag - coasted;
    const double furthest = newest_seconds(playback) + PLAYBACK_EXTRAPOLATION_MS / 1000.0;
    playback->position = fmin(coasted + correction(behind, elapsed), furthest);
    playback->now = now;
}

double playback_tick(const Playback *playback) {
    return playback->newest_tick ? playback->position / playback->tick_seconds : 0;
}

bool playback_is_extrapolating(const Playback *playback) {
    return playback->position > newest_seconds(playback);
}

double playback_delay_seconds(const Playback *playback) {
    return fmax(playback->now - playback->position - playback->arrival_lag, 0);
}
