#include "tests/bench/physics/overlap.h"

#include <math.h>

typedef struct {
    const Thing *thing;
    const Motion *at;
} Placed;

// How far it reaches from its centre in the direction `angle`.
static double reach(Placed placed, double angle) {
    const double turn = angle - placed.at->angle;
    return placed.thing->radius * (placed.thing->round ? 1 : fabs(cos(turn)) + fabs(sin(turn)));
}

static double depth_on_axes_of(Placed a, Placed b) {
    double depth = INFINITY;
    for (int quarter = 0; quarter < 2; quarter++) {
        const double angle = a.at->angle + quarter * M_PI / 2;
        const double apart = (b.at->x - a.at->x) * cos(angle) + (b.at->y - a.at->y) * sin(angle);
        depth = fmin(depth, reach(a, angle) + reach(b, angle) - fabs(apart));
    }
    return depth;
}

static double depth_of_disc(Placed disc, Placed other) {
    const double dx = disc.at->x - other.at->x, dy = disc.at->y - other.at->y;
    if (other.thing->round) {
        return disc.thing->radius + other.thing->radius - hypot(dx, dy);
    }
    const double cosine = cos(other.at->angle), sine = sin(other.at->angle);
    const double x = fabs(dx * cosine + dy * sine) - other.thing->radius;
    const double y = fabs(dy * cosine - dx * sine) - other.thing->radius;
    return disc.thing->radius - hypot(fmax(x, 0), fmax(y, 0)) - fmin(fmax(x, y), 0);
}

static double depth_of_pair(Placed a, Placed b) {
    const double near = M_SQRT2 * (a.thing->radius + b.thing->radius);
    if (fabs(a.at->x - b.at->x) > near || fabs(a.at->y - b.at->y) > near) {
        return 0;
    }
    if (a.thing->round || b.thing->round) {
        return a.thing->round ? depth_of_disc(a, b) : depth_of_disc(b, a);
    }
    return fmin(depth_on_axes_of(a, b), depth_on_axes_of(b, a));
}

static double distance_to_walls(const Layout *layout, const Motion *at) {
    const double to_top = layout->wall_count == 4 ? layout->height - at->y : INFINITY;
    return fmin(fmin(at->x, layout->width - at->x), fmin(at->y, to_top));
}

Overlap overlap_measure(const Layout *layout, const Motion *motions) {
    Overlap overlap = {0};
    for (uint32_t i = 0; i < layout->count; i++) {
        const Placed placed = {&layout->things[i], &motions[i]};
        const double inside = distance_to_walls(layout, placed.at);
        if (!(inside >= 0)) {
            overlap.escaped++;
            continue;
        }
        overlap.deepest = fmax(overlap.deepest, reach(placed, 0) - inside);
        for (uint32_t j = 0; j < i; j++) {
            const Placed other = {&layout->things[j], &motions[j]};
            overlap.deepest = fmax(overlap.deepest, depth_of_pair(placed, other));
        }
    }
    return overlap;
}
