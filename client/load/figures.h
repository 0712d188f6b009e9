// A measurement as named numbers: what the table, the JSON, the report and thresholds all read.
#pragma once

#include <stddef.h>

#include "client/load/tally.h"

typedef enum {
    FIGURE_CLIENTS,
    FIGURE_REFUSED,
    FIGURE_DROPPED,
    FIGURE_CHURNED,
    FIGURE_FINISHED,
    FIGURE_RECONNECTS,
    FIGURE_REDIRECTS,
    FIGURE_SEATS_LOST,
    FIGURE_SEATED,
    FIGURE_CHECKSUMS,
    FIGURE_MISMATCHES,
    FIGURE_SECONDS,
    FIGURE_SNAPSHOTS,
    FIGURE_DOWN,
    FIGURE_UP,
    FIGURE_DATAGRAMS_DOWN,
    FIGURE_DATAGRAMS_UP,
    FIGURE_SPEED,
    FIGURE_TESTER_CPU,
    FIGURE_TESTER_OVERFLOWS,
    FIGURE_PLAIN_COUNT, // Percentiles follow: see figures_percentile.
} Figure;

typedef enum { RANK_P50, RANK_P90, RANK_P99, RANK_P999, RANK_MAX, RANK_COUNT } Rank;

enum {
    FIGURE_COUNT = FIGURE_PLAIN_COUNT + TIMING_COUNT * RANK_COUNT,
    FIGURES_TESTER_LAG_MS = 20, // A tester whose p99 is above this has fallen behind.
};

typedef struct {
    double values[FIGURE_COUNT]; // NAN for what was not measured.
} Figures;

typedef struct {
    char key[40];      // In JSON and thresholds.
    const char *label; // For people. Percentiles of one timing share it.
    int decimals;
} FigureName;

static inline int figures_percentile(Timing timing, Rank rank) {
    return FIGURE_PLAIN_COUNT + (int)timing * RANK_COUNT + (int)rank;
}

// Counts of events, and times to join, are of the whole `run`. The rest is of the `window`.
Figures figures_make(const Tally *run, const Tally *window, double seconds);

FigureName figures_name(int figure);
const char *figures_rank_label(Rank rank);

typedef struct {
    char text[32];
} FigureText;

FigureText figures_text(const Figures *figures, int figure); // A dash if it was not measured.

// Whether the tester's own delays or losses are large enough to have spoilt these figures.
bool figures_blame_tester(const Figures *figures);
