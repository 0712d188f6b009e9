#include "client/load/tally.h"

#include <math.h>

void tally_merge(Tally *into, const Tally *from) {
    for (int sum = 0; sum < SUM_COUNT; sum++) {
        into->sums[sum] += from->sums[sum];
    }
    for (int timing = 0; timing < TIMING_COUNT; timing++) {
        durations_merge(&into->timings[timing], &from->timings[timing]);
    }
}

void tally_forget_refusals(Tally *tally) {
    tally->sums[SUM_REFUSED] = tally->sums[SUM_TURNED_AWAY] = tally->sums[SUM_UNEQUIPPED] = 0;
}

double tally_ratio(const Tally *tally, Sum above, Sum below) {
    return tally->sums[below] > 0 ? tally->sums[above] / tally->sums[below] : (double)NAN;
}

double tally_overdue(Tally *tally, Timing timing, double due, double period, double now) {
    do {
        durations_add(&tally->timings[timing], (now - due) * 1000);
        due += period;
    } while (due + period / 2 < now);
    return due;
}
