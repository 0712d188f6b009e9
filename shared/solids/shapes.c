// Turns Tiled's outlines into the engine's convex pieces.
#include <stdio.h>

#include "shared/solids/state.h"

PlacedPiece shapes_piece(const Solids *solids, uint32_t index, Vec2 position) {
    const Piece *piece = &solids->geometry.pieces.items[index];
    return (PlacedPiece){piece, solids->geometry.points.items + piece->first_point, position,
                         ROTATION_NONE};
}

static Status append(Builder *builder, const Shape *shape, uint32_t material) {
    Solids *solids = builder->solids;
    if (!piece_append_shape(&solids->geometry, shape)) {
        return builder_no_memory(builder);
    }
    if (solids->geometry.pieces.count > SOLIDS_PIECES_MAX) {
        return error_set(builder->error, STATUS_FULL,
                         "%s: its collision shapes make over %d convex pieces; simplify them",
                         builder->map->path, SOLIDS_PIECES_MAX);
    }
    while (solids->facts.count < solids->geometry.pieces.count) {
        const PlacedPiece placed = shapes_piece(solids, solids->facts.count, (Vec2){0, 0});
        if (!array_push(&solids->facts, (PieceFacts){piece_bounds(&placed), material})) {
            return builder_no_memory(builder);
        }
    }
    return STATUS_OK;
}

// A polygon that crosses itself has no inside, but its outline can still be a wall.
static Status add(Builder *builder, Subject subject, Shape shape, uint32_t material) {
    Error why;
    const Status status = shape_check(&shape, &why);
    if (status == STATUS_OK) {
        return append(builder, &shape, material);
    }
    if (status == STATUS_NO_MEMORY) {
        return builder_no_memory(builder);
    }
    Error ignored;
    const bool was_polygon = shape.kind == SHAPE_POLYGON;
    shape.kind = SHAPE_LOOP;
    const bool as_loop = was_polygon && shape_check(&shape, &ignored) == STATUS_OK;
    char problem[sizeof why.message + 64];
    (void)snprintf(problem, sizeof problem, "%s: %s",
                   as_loop ? "only a shape's outline is solid" : "a shape is not solid",
                   why.message);
    builder_warn(builder, subject, problem);
    return as_loop ? append(builder, &shape, material) : STATUS_OK;
}

static bool is_upright(Transform place) {
    return (place.x_axis.y == 0 && place.y_axis.x == 0) ||
           (place.x_axis.x == 0 && place.y_axis.y == 0);
}

static bool is_circle(const MapObject *object, Transform place) {
    const Vec2 across = vec2_scale(place.x_axis, (float)object->width);
    const Vec2 down = vec2_scale(place.y_axis, (float)object->height);
    const float tolerance = 1e-4f * vec2_dot(across, across);
    return (object->kind == MAP_OBJECT_ELLIPSE ||
            (object->kind == MAP_OBJECT_CAPSULE && object->width == object->height)) &&
           fabsf(vec2_dot(across, across) - vec2_dot(down, down)) <= tolerance &&
           fabsf(vec2_dot(across, down)) <= tolerance;
}

Status shapes_add_object(Builder *builder, Subject subject, const MapObject *object,
                         Transform place, uint32_t material) {
    builder->solids->corner_count += placement_outline_count(object);
    if (builder->solids->corner_count > SOLIDS_CORNERS_MAX) {
        return error_set(builder->error, STATUS_FULL,
                         "%s: its collision shapes have over %d corners, counting each use and "
                         "each flip of a tile; simplify them",
                         builder->map->path, SOLIDS_CORNERS_MAX);
    }
    const bool has_points =
        object->kind == MAP_OBJECT_POLYGON || object->kind == MAP_OBJECT_POLYLINE;
    const Vec2 size = {(float)object->width, (float)object->height};
    if (object->kind == MAP_OBJECT_POINT || (!has_points && size.x == 0 && size.y == 0)) {
        return STATUS_OK;
    }
    const Vec2 center = transform_point(place, vec2_scale(size, 0.5f));
    if (!has_points && (size.x == 0 || size.y == 0)) {
        const Vec2 ends[] = {place.origin, transform_point(place, size)};
        return add(builder, subject, (Shape){.kind = SHAPE_EDGE, .points = ends, .point_count = 2},
                   material);
    }
    if (is_circle(object, place)) {
        const float radius = vec2_length(place.x_axis) * fabsf(size.x) / 2;
        return add(builder, subject,
                   (Shape){.kind = SHAPE_CIRCLE, .center = center, .radius = radius}, material);
    }
    const uint32_t count = placement_outline_count(object);
    if (!has_points && count == 4 && is_upright(place)) {
        const Vec2 span = transform_vector(place, size);
        const Shape rect = {SHAPE_RECT, center, .size = {fabsf(span.x), fabsf(span.y)}};
        return add(builder, subject, rect, material);
    }
    if (!array_reserve(&builder->corners, (size_t)count + 1)) {
        return builder_no_memory(builder);
    }
    for (uint32_t i = 0; i < count; i++) {
        builder->corners.items[i] = transform_point(place, placement_outline_corner(object, i));
    }
    const Shape outline = {object->kind == MAP_OBJECT_POLYLINE ? SHAPE_CHAIN : SHAPE_POLYGON,
                           .points = builder->corners.items, .point_count = count};
    return add(builder, subject, outline, material);
}

Status shapes_add_cell(Builder *builder, uint32_t material) {
    const Placement *placement = &builder->solids->placement;
    const Vec2 size = placement->cell_size;
    Vec2 corners[6];
    Shape shape = {builder->map->orientation == MAP_ORTHOGONAL ? SHAPE_RECT : SHAPE_POLYGON,
                   {size.x / 2, -size.y / 2},
                   .size = size,
                   .points = corners,
                   .point_count = placement_cell_outline(placement, corners)};
    for (uint32_t i = 0; i < shape.point_count; i++) {
        corners[i].y = -corners[i].y;
    }
    Error ignored;
    return shape_check(&shape, &ignored) == STATUS_OK ? append(builder, &shape, material)
                                                      : STATUS_OK;
}
