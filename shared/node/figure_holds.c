// The part of figure.h that says which points a figure covers.
#include <math.h>

#include "shared/node/figure.h"

static float distance_to_side(Vec2 point, Vec2 start, Vec2 end) {
    const Vec2 side = vec2_subtract(end, start), offset = vec2_subtract(point, start);
    const float square = vec2_dot(side, side);
    const float part = square > 0 ? fminf(fmaxf(vec2_dot(offset, side) / square, 0), 1) : 0;
    return vec2_length(vec2_add_scaled(offset, side, -part));
}

static bool points_hold(const Figure *figure, Vec2 point, float reach) {
    const bool is_open = figure->kind == FIGURE_PATH;
    int winding = 0;
    for (uint32_t i = 0; i + is_open < figure->point_count; i++) {
        const Vec2 start = figure->points[i], end = figure->points[(i + 1) % figure->point_count];
        if (distance_to_side(point, start, end) < reach) {
            return true;
        }
        const float left = vec2_cross(vec2_subtract(end, start), vec2_subtract(point, start));
        winding += (start.y <= point.y && end.y > point.y && left > 0) -
                   (start.y > point.y && end.y <= point.y && left < 0);
    }
    return !is_open && winding != 0;
}

bool figure_holds(const Figure *figure, Vec2 point) {
    const float reach = figure->stroke ? figure->stroke_width / 2 : 0;
    if (figure_has_points(figure)) {
        return points_hold(figure, point, reach);
    }
    const Vec2 half = {fabsf(figure->size.x) / 2 + reach, fabsf(figure->size.y) / 2 + reach};
    if (figure->kind == FIGURE_ELLIPSE) {
        return vec2_length((Vec2){point.x / half.x, point.y / half.y}) <= 1;
    }
    const float radius =
        figure->corner_radius > 0 ? fminf(figure->corner_radius + reach, fminf(half.x, half.y)) : 0;
    return vec2_length((Vec2){fmaxf(fabsf(point.x) - half.x + radius, 0),
                              fmaxf(fabsf(point.y) - half.y + radius, 0)}) <= radius;
}
