#include "client/load/plot.h"

#include <math.h>

enum { LEFT = 56, TOP = 10, WIDTH = 410, HEIGHT = 160, DIVISIONS = 5 };

typedef struct {
    double seconds, top; // Where the axes end.
} Scale;

static double value_of(const Moment *moment, int figure) {
    return figure == PLOT_PLAYING ? moment->playing : moment->figures.values[figure];
}

static double x_of(Scale scale, double seconds) {
    return LEFT + WIDTH * seconds / scale.seconds;
}

static double y_of(Scale scale, double value) {
    return TOP + HEIGHT * (1 - value / scale.top);
}

// One, two or five times a power of ten.
static double division_of(double range) {
    const double least = range / DIVISIONS, power = pow(10, floor(log10(least)));
    const double times = least / power;
    return power * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
}

static Scale fit(const Plot *plot, const Timeline *timeline) {
    Scale scale = {.seconds = 1, .top = 1};
    for (uint32_t i = 0; i < timeline->count; i++) {
        scale.seconds = fmax(scale.seconds, timeline->moments[i].seconds);
        for (int line = 0; line < PLOT_LINES_MAX && plot->lines[line].label; line++) {
            scale.top = fmax(scale.top, value_of(&timeline->moments[i], plot->lines[line].figure));
        }
    }
    scale.top *= 1.08;
    return scale;
}

static void print_axes(Scale scale, FILE *file) {
    const double rise = division_of(scale.top), run = division_of(scale.seconds);
    for (int i = 0; i * rise <= scale.top; i++) {
        const double y = y_of(scale, i * rise);
        fprintf(file,
                "<path class=grid d='M%d %.1fh%d'/><text x=%d y=%.1f text-anchor=end>%.10g</text>",
                LEFT, y, WIDTH, LEFT - 6, y + 4, i * rise);
    }
    for (int i = 0; i * run <= scale.seconds; i++) {
        fprintf(file, "<text x=%.1f y=%d text-anchor=middle>%g s</text>", x_of(scale, i * run),
                TOP + HEIGHT + 18, i * run);
    }
}

static void print_measured(Scale scale, const Timeline *timeline, FILE *file) {
    fputs("<path class=measured d='", file);
    for (uint32_t i = 0; i < timeline->count; i++) {
        if (timeline->moments[i].is_measured) {
            fprintf(file, "M%.1f %dv%dH%.1fV%dz",
                    x_of(scale, i ? timeline->moments[i - 1].seconds : 0), TOP, HEIGHT,
                    x_of(scale, timeline->moments[i].seconds), TOP);
        }
    }
    fputs("'/>", file);
}

// The line breaks where nothing was measured. A lone moment is a dot.
static void print_line(Scale scale, const Timeline *timeline, int figure, FILE *file) {
    bool is_down = false;
    for (uint32_t i = 0; i < timeline->count; i++) {
        const double value = value_of(&timeline->moments[i], figure);
        if (!isnan(value)) {
            fprintf(file, "%c%.1f %.1f%s", is_down ? 'L' : 'M',
                    x_of(scale, timeline->moments[i].seconds), y_of(scale, value),
                    is_down ? "" : "h0");
        }
        is_down = !isnan(value);
    }
}

void plot_print(const Plot *plot, const Timeline *timeline, FILE *file) {
    const Scale scale = fit(plot, timeline);
    fprintf(file, "<figure><figcaption><b>%s</b>", plot->title);
    for (int line = 0; line < PLOT_LINES_MAX && plot->lines[line].label; line++) {
        fprintf(file, " <span class=c%d>%s</span>", line, plot->lines[line].label);
    }
    fprintf(file, "</figcaption><svg role=img aria-label='%s, over time' viewBox='0 0 %d %d'>",
            plot->title, LEFT + WIDTH + 20, TOP + HEIGHT + 26);
    print_measured(scale, timeline, file);
    print_axes(scale, file);
    for (int line = 0; line < PLOT_LINES_MAX && plot->lines[line].label; line++) {
        fprintf(file, "<path class='line c%d' d='", line);
        print_line(scale, timeline, plot->lines[line].figure, file);
        fputs("'/>", file);
    }
    fputs("</svg></figure>\n", file);
}
