#include "shared/physics/shape.h"

#include <inttypes.h>
#include <stddef.h>

#include "shared/physics/outline.h"
#include "shared/physics/polygon.h"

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

static Status check_polygon(const Shape *shape, Error *error) {
    const Status status = check_points(shape, "polygon", 3, SHAPE_POLYGON_POINTS_MAX, error);
    return status != STATUS_OK ? status : polygon_split(shape, NULL, NULL, error);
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
