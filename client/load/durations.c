#include "client/load/durations.h"

#include <math.h>

enum { STEPS_PER_MS = 4, BINS_PER_DOUBLING = 128 };

static uint32_t bin_of(double ms) {
    double steps = ms * STEPS_PER_MS;
    uint32_t first = 0;
    for (; steps > 2 * BINS_PER_DOUBLING && first < DURATIONS_BINS; first += BINS_PER_DOUBLING) {
        steps /= 2;
    }
    return (uint32_t)fmin(first + ceil(steps), DURATIONS_BINS - 1);
}

static double top_of(uint32_t bin) {
    double width = 1.0 / STEPS_PER_MS;
    for (; bin > 2 * BINS_PER_DOUBLING; bin -= BINS_PER_DOUBLING) {
        width *= 2;
    }
    return bin * width;
}

void durations_add(Durations *durations, double ms) {
    durations->bins[bin_of(fmax(ms, 0))]++;
    durations->longest_ms = fmax(durations->longest_ms, ms);
    durations->count++;
}

void durations_merge(Durations *into, const Durations *from) {
    if (from->count == 0) {
        return;
    }
    const uint32_t last = bin_of(from->longest_ms);
    for (uint32_t bin = 0; bin <= last; bin++) {
        into->bins[bin] += from->bins[bin];
    }
    into->longest_ms = fmax(into->longest_ms, from->longest_ms);
    into->count += from->count;
}

double durations_percentile(const Durations *durations, double share) {
    if (durations->count == 0) {
        return NAN;
    }
    uint64_t seen = 0;
    for (uint32_t bin = 0; bin < DURATIONS_BINS - 1; bin++) {
        seen += durations->bins[bin];
        if ((double)seen >= share * (double)durations->count) {
            return fmin(top_of(bin), durations->longest_ms);
        }
    }
    return durations->longest_ms;
}
