#include "client/load/timeline.h"

#include <math.h>

#define FIRST_INTERVAL_SECONDS 0.5

double timeline_interval(const Timeline *timeline) {
    return ldexp(FIRST_INTERVAL_SECONDS, (int)timeline->halvings);
}

static Moment merge(const Moment *early, const Moment *late) {
    Moment merged = *late;
    merged.playing = (early->playing + late->playing) / 2;
    for (int figure = FIGURE_SNAPSHOTS; figure < FIGURE_COUNT; figure++) {
        const double a = early->figures.values[figure], b = late->figures.values[figure];
        const bool is_mean = figure < FIGURE_PLAIN_COUNT && !isnan(a + b);
        merged.figures.values[figure] = is_mean ? (a + b) / 2 : fmax(a, b);
    }
    return merged;
}

void timeline_add(Timeline *timeline, const Moment *moment) {
    timeline->moments[timeline->count++] = *moment;
    if (timeline->count == TIMELINE_MOMENTS_MAX) {
        timeline->count /= 2;
        timeline->halvings++;
        for (size_t i = 0; i < timeline->count; i++) {
            timeline->moments[i] = merge(&timeline->moments[2 * i], &timeline->moments[2 * i + 1]);
        }
    }
}
