#include "client/draw/contour.h"

#define HALF_TURN 3.14159265F
#define TOLERANCE 0.05F // Pixels by which a side may fall short of its curve.
#define MITER_LIMIT 4.0F

enum { QUARTER_STEPS_MAX = CONTOUR_CORNERS_MAX / 4 - 1 };

static uint32_t steps_for(float angle, float radius, float pixel, uint32_t most) {
    const float steps = ceilf(angle * sqrtf(radius / (8 * TOLERANCE * pixel)));
    return steps >= (float)most ? most : steps >= 1 ? (uint32_t)steps : 1;
}

static bool are_apart(const Contour *contour, Vec2 a, Vec2 b) {
    return vec2_length(vec2_subtract(a, b)) > contour->pixel / 256;
}

static void add_point(Contour *contour, Vec2 point) {
    if (contour->count == 0 || are_apart(contour, point, contour->points[contour->count - 1])) {
        contour->points[contour->count++] = point;
    }
}

// An ellipse is a rectangle that is all corners.
static void trace_rounded(Contour *contour, Vec2 half, Vec2 radii) {
    const float reach = fmaxf(radii.x, radii.y) + contour->half_width;
    const uint32_t steps = steps_for(HALF_TURN / 2, reach, contour->pixel, QUARTER_STEPS_MAX);
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        const Vec2 centre = {(quarter == 0 || quarter == 3 ? 1.0F : -1.0F) * (half.x - radii.x),
                             (quarter < 2 ? 1.0F : -1.0F) * (half.y - radii.y)};
        for (uint32_t step = 0; step <= steps; step++) {
            const float angle = ((float)quarter + (float)step / (float)steps) * HALF_TURN / 2;
            add_point(contour,
                      (Vec2){centre.x + radii.x * cosf(angle), centre.y + radii.y * sinf(angle)});
        }
    }
}

static void trace_points(Contour *contour, const Vec2 *points, uint32_t count) {
    float area = 0;
    for (uint32_t i = 2; i < count; i++) {
        area += vec2_cross(vec2_subtract(points[i - 1], points[0]),
                           vec2_subtract(points[i], points[0]));
    }
    for (uint32_t i = 0; i < count; i++) {
        add_point(contour, points[area < 0 ? count - 1 - i : i]);
    }
    if (contour->is_open && contour->count == 1) { // A dot, which only its caps show.
        add_point(contour, vec2_add(points[0], (Vec2){contour->pixel / 64, 0}));
    }
    for (uint32_t i = contour->count; contour->is_open && i > 2; i--) {
        contour->points[contour->count++] = contour->points[i - 2];
    }
}

void contour_trace(Contour *contour, const Figure *figure, float pixel) {
    REQUIRE(figure->point_count <= FIGURE_POINTS_MAX);
    const bool is_stroked = figure->stroke && figure->stroke_width > 0;
    contour->count = 0;
    contour->is_open = figure->kind == FIGURE_PATH;
    contour->is_convex = !figure_has_points(figure);
    contour->join = is_stroked ? figure->join : STROKE_JOIN_MITER;
    contour->cap = figure->cap;
    contour->pixel = pixel;
    contour->half_width = is_stroked ? fmaxf(figure->stroke_width, pixel) / 2 : 0;
    if (figure_has_points(figure)) {
        trace_points(contour, figure->points, figure->point_count);
    } else {
        const Vec2 half = {fabsf(figure->size.x) / 2, fabsf(figure->size.y) / 2};
        const float radius = fminf(fmaxf(figure->corner_radius, 0), fminf(half.x, half.y));
        trace_rounded(contour, half, figure->kind == FIGURE_RECT ? (Vec2){radius, radius} : half);
    }
    while (contour->count > 1 &&
           !are_apart(contour, contour->points[0], contour->points[contour->count - 1])) {
        contour->count--;
    }
    if (contour->count < 2 || (contour->is_open && !is_stroked)) {
        contour->count = 0;
    }
}

static Vec2 normal_of(Vec2 from, Vec2 to) {
    return vec2_left(vec2_unit(vec2_subtract(from, to)));
}

static void spread_fan(const Contour *contour, Corner *corner, float cosine) {
    const float angle = acosf(fmaxf(cosine, -1));
    const uint32_t steps =
        steps_for(angle, contour->half_width, contour->pixel, CONTOUR_FAN_MAX - 1);
    for (uint32_t i = 1; i < steps; i++) {
        const float turn = (corner->turns_left ? angle : -angle) * (float)i / (float)steps;
        corner->fan[i] = vec2_add_scaled(vec2_scale(corner->before, cosf(turn)),
                                         vec2_left(corner->before), sinf(turn));
    }
    corner->fan[steps] = corner->after;
    corner->fan_count = steps + 1;
}

Corner contour_corner(const Contour *contour, uint32_t index) {
    const uint32_t count = contour->count;
    const Vec2 point = contour->points[index];
    const Vec2 before = normal_of(contour->points[(index + count - 1) % count], point);
    const Vec2 after = normal_of(point, contour->points[(index + 1) % count]);
    const float cosine = vec2_dot(before, after);
    const bool is_cap = contour->is_open && (index == 0 || index == count / 2);
    Corner corner = {.point = point,
                     .before = before,
                     .after = after,
                     .miter = vec2_scale(vec2_add(before, after), 1 / fmaxf(1 + cosine, 1e-6F)),
                     .fan = {before, after},
                     .fan_count = 2,
                     .turns_left = is_cap || vec2_cross(before, after) >= 0,
                     .is_cap = is_cap};
    const bool is_slight = (1 - cosine) * contour->half_width < 4 * TOLERANCE * contour->pixel;
    const bool may_miter = (1 + cosine) * MITER_LIMIT * MITER_LIMIT >= 2;
    if (is_cap && contour->cap != STROKE_CAP_ROUND) {
        corner.end = vec2_left(before);
        corner.point = vec2_add_scaled(point, corner.end,
                                       contour->cap == STROKE_CAP_SQUARE ? contour->half_width : 0);
    } else if (may_miter && (is_slight || contour->join == STROKE_JOIN_MITER)) {
        corner.fan[0] = corner.miter;
        corner.fan_count = 1;
    } else if (is_cap || contour->join == STROKE_JOIN_ROUND) {
        spread_fan(contour, &corner, cosine);
    }
    return corner;
}
