// Durations, counted in fixed memory however long a run lasts. All zero is an empty one. A bin is a
// quarter of a millisecond wide up to 64 ms, and under 1% of its value from there to four minutes.
#pragma once

#include <stdint.h>

enum { DURATIONS_BINS = 1792 }; // Longer durations share the last.

typedef struct {
    uint64_t count;
    double longest_ms;
    uint64_t bins[DURATIONS_BINS];
} Durations;

void durations_add(Durations *durations, double ms); // Less than zero counts as zero.
void durations_merge(Durations *into, const Durations *from);

// What `share` of the durations did not exceed, rounded up to a bin. NAN if there were none.
double durations_percentile(const Durations *durations, double share);
