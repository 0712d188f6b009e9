// The course of a run, for plots, in fixed memory: when it is full, neighbours are merged. A merged
// moment keeps the worse of two percentiles, so that no spike is lost. Start from zero.
#pragma once

#include "client/load/figures.h"

enum { TIMELINE_MOMENTS_MAX = 600 };

typedef struct {
    double seconds; // From the start of the run to the end of this moment.
    double playing; // Clients, on average.
    bool is_measured;
    Figures figures;
} Moment;

typedef struct {
    uint32_t count, halvings;
    Moment moments[TIMELINE_MOMENTS_MAX];
} Timeline;

double timeline_interval(const Timeline *timeline); // How long the next moment should be.
void timeline_add(Timeline *timeline, const Moment *moment);
