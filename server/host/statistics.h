// What a worker counts about itself, as plain values. control.h hands out copies.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/link/link.h"
#include "server/host/lobby.h"

enum { HISTOGRAM_BOUNDS = 14 };

// In seconds, rising.
extern const double HISTOGRAM_BOUND_SECONDS[HISTOGRAM_BOUNDS];

typedef struct {
    // Not cumulative: each value is in the first bucket whose bound it does not pass, or the last.
    uint64_t buckets[HISTOGRAM_BOUNDS + 1];
    uint64_t count;
    double sum_seconds;
} Histogram;

void histogram_add(Histogram *histogram, double seconds);

typedef enum {
    PHASE_RECEIVE,
    PHASE_RULES,
    PHASE_ACTIONS,
    PHASE_PHYSICS,
    PHASE_REPLICATE,
    PHASE_SEND,
    PHASE_COUNT,
} Phase;

// Totals are since the start, and never fall.
typedef struct {
    LobbyCounters lobby; // Its `matches_failed` are the errors in rules.
    LinkCounters link;
    Histogram tick_time;     // Of each wake that ran ticks: all its matches, receiving and sending.
    Histogram tick_lateness; // From when those ticks were due until that wake.
    double phase_seconds[PHASE_COUNT]; // The four in the middle are shared out by sampling.
    double busy_seconds;
    double load;          // The share of about the last second that it was busy, from 0 to 1.
    uint64_t match_bytes; // The memory of its matches, measured once a second.
    double stuck_seconds; // How long it has been in one wake, or overdue for one. Idle is zero.
    bool is_overloaded;   // It takes no new matches.
} WorkerStatistics;

// Sums, but takes the greater `load` and `stuck_seconds`. The total is overloaded if any part is.
void statistics_add(WorkerStatistics *total, const WorkerStatistics *part);

// Lower-case words with underscores, for labels and JSON keys.
const char *statistics_phase_name(Phase phase);
const char *statistics_refusal_name(RefusalReason reason);
