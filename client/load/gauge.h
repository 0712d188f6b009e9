// Turns one connection's running totals into entries of a tally. Start from zero.
#pragma once

#include "client/load/tally.h"
#include "client/mirror/connection.h"

typedef struct {
    uint64_t snapshots, checksums, mismatches;
    uint32_t reconnects, redirects, tick;
    double arrived; // When the last snapshot did.
    double due;     // When the next should...
    double period;  // ...and each one after it. Zero before the first.
} Gauge;

// Call it as soon as a playing connection has been given its datagrams.
void gauge_read(Gauge *gauge, const ConnectionStats *stats, const GameInfo *game, double now,
                Tally *tally);

// Counts the snapshots that are overdue and have yet to come, as a measurement ends.
void gauge_close(Gauge *gauge, double now, Tally *tally);
