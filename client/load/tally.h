// What clients saw during some stretch of time. Tallies add up, over threads and over time. All
// zero is an empty one.
#pragma once

#include <stdbool.h>

#include "client/load/durations.h"

typedef enum {
    SUM_JOINED,      // Places that were filled for the first time.
    SUM_REFUSED,     // Clients that failed to join...
    SUM_TURNED_AWAY, // ...those of them to which the server gave a reason...
    SUM_UNEQUIPPED,  // ...and those for which the tester had no socket or memory.
    SUM_DROPPED,     // Lost their match after joining.
    SUM_CHURNED,     // Left on purpose.
    SUM_FINISHED,    // Matches that their rules ended.
    SUM_RECONNECTS,
    SUM_REDIRECTS,  // Followed during play.
    SUM_SEATS_LOST, // Came back to a server that had no seat for them, and joined afresh.
    SUM_SEATED,     // The change in how many are playing and hear their server.
    SUM_CHECKSUMS,
    SUM_MISMATCHES,
    SUM_SNAPSHOTS,
    SUM_BYTES_DOWN, // UDP payload.
    SUM_BYTES_UP,
    SUM_DATAGRAMS_DOWN,
    SUM_DATAGRAMS_UP,
    SUM_CLIENT_SECONDS, // Spent playing.
    SUM_GAP_SECONDS,    // Between snapshots...
    SUM_MATCH_SECONDS,  // ...and how far the match got meanwhile.
    SUM_THREAD_SECONDS, // For which the tester's threads ran...
    SUM_CPU_SECONDS,    // ...and the processor time that they took.
    SUM_OVERFLOWS,      // Datagrams for which the tester's sockets had no room.
    SUM_COUNT,
} Sum;

typedef enum {
    TIMING_ROUND_TRIP,
    TIMING_INPUT,
    TIMING_GAP,
    TIMING_LATE,
    TIMING_JOIN,
    TIMING_TESTER_LAG,
    TIMING_COUNT,
} Timing;

typedef struct {
    double sums[SUM_COUNT];
    Durations timings[TIMING_COUNT];
} Tally;

void tally_merge(Tally *into, const Tally *from);
void tally_forget_refusals(Tally *tally);
double tally_ratio(const Tally *tally, Sum above, Sum below); // NAN if `below` is zero.

// For something that was due at `due`, is due again every `period`, and has only come `now`: counts
// every turn that it missed. Counted once, a long stall would vanish among the prompt turns.
// Returns when the next turn is due. Times are in seconds.
double tally_overdue(Tally *tally, Timing timing, double due, double period, double now);
