#include "client/load/histogram.h"

#include <math.h>

void histogram_add(Histogram *histogram, double ms) {
    histogram->bins[(uint32_t)fmin(ceil(ms * HISTOGRAM_BINS_PER_MS), HISTOGRAM_BINS - 1)]++;
    histogram->longest_ms = fmax(histogram->longest_ms, ms);
    histogram->count++;
}

double histogram_percentile(const Histogram *histogram, double share) {
    uint64_t seen = 0;
    for (uint32_t bin = 0; bin < HISTOGRAM_BINS - 1; bin++) {
        seen += histogram->bins[bin];
        if ((double)seen >= share * (double)histogram->count) {
            return (double)bin / HISTOGRAM_BINS_PER_MS;
        }
    }
    return histogram->longest_ms;
}
