// Durations, counted in fixed memory however long a run lasts. All zero is an empty one. A bin is a
// quarter of a millisecond wide up to 64 ms, and under 1% of its value from there to four minutes.
#pragma once

#include <stdint.h>

enum { HISTOGRAM_BINS = 1792 }; // Longer durations share the last.

typedef struct {
    uint64_t count;
    double longest_ms;
    uint64_t bins[HISTOGRAM_BINS];
} Histogram;

void histogram_add(Histogram *histogram, double ms); // Less than zero counts as zero.
void histogram_merge(Histogram *into, const Histogram *from);

// What `share` of the durations did not exceed, rounded up to a bin. NAN if there were none.
double histogram_percentile(const Histogram *histogram, double share);
