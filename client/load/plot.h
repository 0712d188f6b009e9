// A timeline's figures as a line chart, in HTML and SVG. report.c has the styles.
#pragma once

#include <stdio.h>

#include "client/load/timeline.h"

enum { PLOT_LINES_MAX = 3, PLOT_PLAYING = -1 };

typedef struct {
    const char *title; // All texts are written as they are.
    struct {
        const char *label; // NULL past the last line.
        int figure;        // Or PLOT_PLAYING.
    } lines[PLOT_LINES_MAX];
} Plot;

void plot_print(const Plot *plot, const Timeline *timeline, FILE *file);
