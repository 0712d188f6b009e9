// The clock that a client draws by. It follows the server's ticks from as far behind as snapshots
// have lately needed to arrive in time, and gets there by running a little fast or slow.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PLAYOUT_HISTORY = 128,          // Arrivals that it remembers.
    PLAYOUT_EXTRAPOLATION_MS = 100, // How far it runs past the newest snapshot before it waits.
    PLAYOUT_QUIET_MS = 1600,        // The same in a quiet match: two heartbeats may be lost.
    PLAYOUT_JITTER_MS = 250,        // The most delay that it adds for jitter and loss.
    PLAYOUT_JUMP_MS = 250,          // Further behind than this, it jumps instead of hurrying.
};

// A lag is the local time less the match's time, in seconds. Only differences between lags mean
// anything, since the two clocks start anywhere.
typedef struct {
    double tick_seconds;
    double snapshot_seconds;
    uint32_t newest_tick; // Zero before the first snapshot.
    bool is_quiet;        // The newest snapshot holds until further notice.
    double last_arrival;
    double arrival_lag; // Of the newest snapshot.
    double wanted_lag;
    double now;
    double position; // In the match's seconds.
    uint64_t need_count;
    double needs[PLAYOUT_HISTORY]; // The lag that would just have bridged each wait for a snapshot.
} Playout;

Playout playout_make(uint32_t tick_rate, uint32_t ticks_per_snapshot);

// Takes the tick of each snapshot datagram as it arrives, in any order.
void playout_note(Playout *playout, uint32_t tick, double now);

// After each note: whether the newest snapshot says that only heartbeats follow until something
// changes. The wait for them is neither jitter nor extrapolation.
void playout_set_quiet(Playout *playout, bool is_quiet);

void playout_advance(Playout *playout, double now); // At any rate; after noting what has come.

double playout_tick(const Playout *playout); // Never goes back. Zero before the first snapshot.
bool playout_is_extrapolating(const Playout *playout);
double playout_delay_seconds(const Playout *playout); // For which the newest snapshot waits.
