// The clock that a client draws by. It follows the server's ticks from as far behind as snapshots
// have lately needed to arrive in time, and gets there by running a little fast or slow.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PLAYOUT_OUTLIERS =
        2, // So many waits are left to extrapolation: a freeze is no reason for delay.
    PLAYOUT_HISTORY = 128,          // Arrivals that it remembers.
    PLAYOUT_EXTRAPOLATION_MS = 100, // How far it runs past the newest snapshot before it waits.
    PLAYOUT_QUIET_MS = 1600,        // The same in a quiet match: two heartbeats may be lost.
    PLAYOUT_JITTER_MS = 250,        // The most delay that it adds for jitter and loss.
    PLAYOUT_JUMP_MS = 250,          // Further behind than this, it jumps instead of hurrying.
};

// A lag is the local time less the match's time, in seconds. Only differences between lags mean
// anything, since the two clocks start anywhere.
typedef struct {
    bool is_paused;
    double speed;        // Of the match while it runs: 1, but for slow motion.
    double tick_seconds; // These two are by the local clock, so slow motion lengthens them.
    double snapshot_seconds;
    uint32_t newest_tick; // Zero before the first snapshot.
    bool is_quiet;        // The newest snapshot holds until further notice.
    bool is_held;         // There has been no snapshot since the speed changed.
    double last_arrival;
    double arrival_lag; // Of the newest snapshot.
    double wanted_lag;
    double now;
    double position; // In the match's seconds.
    uint64_t need_count;
    double worst[PLAYOUT_OUTLIERS + 1]; // Of the needs, the worst first.
    double needs[PLAYOUT_HISTORY]; // The lag that would just have bridged each wait for a snapshot.
} Playout;

Playout playout_make(uint32_t tick_rate, uint32_t ticks_per_snapshot);

// Takes the tick of each snapshot datagram as it arrives, in any order.
void playout_note(Playout *playout, uint32_t tick, double now);

// After each note: whether the newest snapshot says that only heartbeats follow until something
// changes. The wait for them is neither jitter nor extrapolation.
void playout_set_quiet(Playout *playout, bool is_quiet);

// Paused, at zero, the clock goes to the newest snapshot and stays exactly there, so that a single
// step shows one tick. That is the only time when it may go back.
void playout_set_speed(Playout *playout, double speed);

void playout_advance(Playout *playout, double now); // At any rate; after noting what has come.

double playout_tick(const Playout *playout); // Zero before the first snapshot.
bool playout_is_extrapolating(const Playout *playout);
double playout_delay_seconds(const Playout *playout); // For which the newest snapshot waits.
