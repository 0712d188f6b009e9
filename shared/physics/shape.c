#include "shared/physics/shape.h"

#include <inttypes.h>
#include <stddef.h>

#include "shared/physics/outline.h"

static Status check_length(const char *name, float length, Error *error) {
    if (!(length >= SHAPE_SIZE_MIN && length <= SHAPE_COORDINATE_MAX)) {
        return error_set(error, STATUS_INVALID, "%s is %g; use %g to %.0f points", name,
                         (double)length, (double)SHAPE_SIZE_MIN, (double)SHAPE_COORDINATE_MAX);
    }
    return STATUS_OK;
}

static bool is_in_range(Vec2 point) {
    return fabsf(point.x) <= SHAPE_COORDINATE_MAX && fabsf(point.y) <= SHAPE_COORDINATE_MAX;
}

static Status check_points(const Shape *shape, const char *name, uint32_t fewest, uint32_t most,
                           Error *error) {
    if (shape->point_count > most) {
        return error_set(error, STATUS_INVALID,
                         "%s has %" PRIu32 " points; use at most %" PRIu32 ", or several shapes",
                         name, shape->point_count, most);
    }
    for (uint32_t i = 0; i < shape->point_count; i++) {
        const Vec2 point = shape->points[i];
        if (!is_in_range(point)) {
            return error_set(
                error, STATUS_INVALID,
                "point %" PRIu32 " of the %s is (%g, %g); use numbers within %.0f of 0", i + 1,
                name, (double)point.x, (double)point.y, (double)SHAPE_COORDINATE_MAX);
        }
    }
    const uint32_t distinct = outline_distinct(shape, NULL);
    if (distinct < fewest) {
        return error_set(error, STATUS_INVALID,
                         "%s needs at least %" PRIu32 " different points, and has %" PRIu32, name,
                         fewest, distinct);
    }
    return STATUS_OK;
}

static bool are_on_opposite_sides(Vec2 from, Vec2 to, Vec2 a, Vec2 b) {
    const Vec2 along = vec2_subtract(to, from);
    const float side_a = vec2_cross(along, vec2_subtract(a, from));
    const float side_b = vec2_cross(along, vec2_subtract(b, from));
    return (side_a < 0 && side_b > 0) || (side_a > 0 && side_b < 0);
}

static Status check_simple(const Vec2 *points, uint32_t count, Error *error) {
    for (uint32_t i = 0; i + 2 < count; i++) {
        for (uint32_t j = i + 2; j < count; j++) {
            const Vec2 end = points[(j + 1) % count];
            if (are_on_opposite_sides(points[i], points[i + 1], points[j], end) &&
                are_on_opposite_sides(points[j], end, points[i], points[i + 1])) {
                return error_set(error, STATUS_INVALID,
                                 "polygon crosses itself, between the sides from (%g, %g) and "
                                 "(%g, %g); list its points in order around the outline",
                                 (double)points[i].x, (double)points[i].y, (double)points[j].x,
                                 (double)points[j].y);
            }
        }
    }
    return STATUS_OK;
}

static Status check_convex(const Vec2 *points, uint32_t count, float area, Error *error) {
    for (uint32_t i = 0; i < count; i++) {
        const Vec2 along = vec2_unit(vec2_subtract(points[(i + 1) % count], points[i]));
        const Vec2 inward = vec2_scale(vec2_left(along), area > 0 ? 1 : -1);
        for (uint32_t j = 0; j < count; j++) {
            if (vec2_dot(inward, vec2_subtract(points[j], points[i])) < -SHAPE_SIZE_MIN) {
                return error_set(error, STATUS_INVALID,
                                 "polygon is concave at its side from (%g, %g); give the body "
                                 "several convex shapes",
                                 (double)points[i].x, (double)points[i].y);
            }
        }
    }
    return STATUS_OK;
}

static Status check_polygon(const Shape *shape, Error *error) {
    Status status = check_points(shape, "polygon", 3, SHAPE_POLYGON_POINTS_MAX, error);
    if (status != STATUS_OK) {
        return status;
    }
    Vec2 points[SHAPE_POLYGON_POINTS_MAX];
    const uint32_t count = outline_distinct(shape, points);
    status = check_simple(points, count, error);
    if (status != STATUS_OK) {
        return status;
    }
    const float area = outline_area(points, count);
    if (fabsf(area) < SHAPE_SIZE_MIN * SHAPE_SIZE_MIN) {
        return error_set(error, STATUS_INVALID, "polygon has no area; for a line, use an edge");
    }
    return check_convex(points, count, area, error);
}

Status shape_check(const Shape *shape, Error *error) {
    if (!is_in_range(shape->center)) {
        return error_set(
            error, STATUS_INVALID, "a shape's centre is (%g, %g); use numbers within %.0f of 0",
            (double)shape->center.x, (double)shape->center.y, (double)SHAPE_COORDINATE_MAX);
    }
    switch (shape->kind) {
    case SHAPE_CIRCLE:
        return check_length("circle's radius", shape->radius, error);
    case SHAPE_RECT: {
        const Status status = check_length("rect's width", shape->size.x, error);
        return status != STATUS_OK ? status : check_length("rect's height", shape->size.y, error);
    }
    case SHAPE_POLYGON:
        return check_polygon(shape, error);
    case SHAPE_EDGE:
        return check_points(shape, "edge", 2, 2, error);
    case SHAPE_CHAIN:
        return check_points(shape, "chain", 2, SHAPE_CHAIN_POINTS_MAX, error);
    case SHAPE_LOOP:
        return check_points(shape, "loop", 3, SHAPE_CHAIN_POINTS_MAX, error);
    }
    return error_set(error, STATUS_INVALID, "there is no shape of kind %d", (int)shape->kind);
}
