// Durations, counted in fixed memory however long a run lasts. All zero is an empty one.
#pragma once

#include <stdint.h>

enum { HISTOGRAM_BINS_PER_MS = 4, HISTOGRAM_BINS = 16384 }; // Longer ones share the last bin.

typedef struct {
    uint64_t count;
    double longest_ms;
    uint64_t bins[HISTOGRAM_BINS];
} Histogram;

void histogram_add(Histogram *histogram, double ms);

// What `share` of the durations did not exceed, rounded up to a bin. Zero if there were none.
double histogram_percentile(const Histogram *histogram, double share);
