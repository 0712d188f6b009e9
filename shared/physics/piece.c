#include "shared/physics/piece.h"

#include <string.h>

#include "shared/base/hash.h"
#include "shared/physics/outline.h"
#include "shared/physics/polygon.h"

// In doubles, since a piece of a concave polygon may be a sliver.
static Vec2 polygon_center(const Vec2 *corners, uint32_t count) {
    double x = 0;
    double y = 0;
    double weight = 0;
    for (uint32_t i = 2; i < count; i++) {
        const Vec2 a = vec2_subtract(corners[i - 1], corners[0]);
        const Vec2 b = vec2_subtract(corners[i], corners[0]);
        const double twice_area = fabs((double)a.x * (double)b.y - (double)a.y * (double)b.x);
        x += twice_area * (double)(a.x + b.x);
        y += twice_area * (double)(a.y + b.y);
        weight += 3 * twice_area;
    }
    return weight > 0 ? vec2_add(corners[0], (Vec2){(float)(x / weight), (float)(y / weight)})
                      : corners[0];
}

static bool append_polygon(void *context, const Vec2 *corners, uint32_t count) {
    Geometry *geometry = context;
    const uint32_t first = geometry->points.count;
    if (!array_reserve(&geometry->points, (size_t)first + 2 * count)) {
        return false;
    }
    Vec2 *points = geometry->points.items + first;
    memcpy(points, corners, count * sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        points[count + i] = vec2_left(vec2_unit(vec2_subtract(points[i], points[(i + 1) % count])));
    }
    geometry->points.count += 2 * count;
    return array_push(&geometry->pieces, (Piece){.kind = PIECE_POLYGON,
                                                 .point_count = (uint16_t)(2 * count),
                                                 .first_point = first,
                                                 .center = polygon_center(points, count)});
}

static bool append_edges(Geometry *geometry, const Shape *shape) {
    const uint32_t first = geometry->points.count;
    if (!array_reserve(&geometry->points, (size_t)first + shape->point_count + 3)) {
        return false;
    }
    Vec2 *points = geometry->points.items + first;
    uint32_t count = outline_distinct(shape, points + 1);
    if (shape->kind == SHAPE_LOOP) {
        points[++count] = points[1];
    }
    const bool closed =
        count > 3 && points[count].x == points[1].x && points[count].y == points[1].y;
    points[0] = points[closed ? count - 1 : 1];
    points[count + 1] = points[closed ? 2 : count];
    geometry->points.count += count + 2;
    for (uint32_t i = 1; i < count; i++) {
        const Piece edge = {.kind = PIECE_EDGE,
                            .point_count = 4,
                            .first_point = first + i - 1,
                            .center = vec2_scale(vec2_add(points[i], points[i + 1]), 0.5f)};
        if (!array_push(&geometry->pieces, edge)) {
            return false;
        }
    }
    return true;
}

bool piece_append_shape(Geometry *geometry, const Shape *shape) {
    Piece piece = {.first_point = geometry->points.count, .center = shape->center};
    switch (shape->kind) {
    case SHAPE_CIRCLE:
        piece.kind = PIECE_CIRCLE;
        piece.half = (Vec2){shape->radius, shape->radius};
        return array_push(&geometry->pieces, piece);
    case SHAPE_RECT:
        piece.kind = PIECE_BOX;
        piece.half = vec2_scale(shape->size, 0.5f);
        return array_push(&geometry->pieces, piece);
    case SHAPE_POLYGON: {
        Error error;
        return polygon_split(shape, append_polygon, geometry, &error) == STATUS_OK;
    }
    default:
        return append_edges(geometry, shape);
    }
}

typedef struct {
    float area;
    float moment; // The second moment of that area, about the piece's centre.
} Spread;

static Spread spread_of(const Geometry *geometry, const Piece *piece) {
    const Vec2 half = piece->half;
    if (piece->kind == PIECE_CIRCLE) {
        const float area = (float)ELEMENTARY_PI * half.x * half.x;
        return (Spread){area, area * half.x * half.x / 2};
    }
    if (piece->kind == PIECE_BOX) {
        const float area = 4 * half.x * half.y;
        return (Spread){area, area * vec2_dot(half, half) / 3};
    }
    Spread spread = {0, 0};
    const int count = piece->kind == PIECE_POLYGON ? piece->point_count / 2 : 0;
    for (int i = 0; i < count; i++) {
        const Vec2 *corners = geometry->points.items + piece->first_point;
        const Vec2 a = vec2_subtract(corners[i], piece->center);
        const Vec2 b = vec2_subtract(corners[(i + 1) % count], piece->center);
        const float area = fabsf(vec2_cross(a, b)) / 2;
        spread.area += area;
        spread.moment += area * (vec2_dot(a, a) + vec2_dot(a, b) + vec2_dot(b, b)) / 6;
    }
    return spread;
}

static float reach_of(const Geometry *geometry, const Piece *piece, Vec2 from) {
    const float to_center = vec2_length(vec2_subtract(piece->center, from));
    if (piece->kind <= PIECE_BOX) {
        return to_center + (piece->kind == PIECE_BOX ? vec2_length(piece->half) : 0);
    }
    const Vec2 *corners = geometry->points.items + piece->first_point + (piece->kind == PIECE_EDGE);
    float reach = 0;
    for (int i = 0; i < piece->point_count / 2; i++) {
        reach = greater(reach, vec2_length(vec2_subtract(corners[i], from)));
    }
    return reach;
}

PieceSummary piece_summarize(const Geometry *geometry, uint32_t first, uint32_t count) {
    const Piece *pieces = geometry->pieces.items + first;
    PieceSummary summary = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float area = spread_of(geometry, &pieces[i]).area;
        summary.has_edge |= pieces[i].kind == PIECE_EDGE;
        summary.area += area;
        if (area > 0) {
            summary.center =
                vec2_add_scaled(summary.center, vec2_subtract(pieces[i].center, summary.center),
                                area / summary.area);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const Spread spread = spread_of(geometry, &pieces[i]);
        const Vec2 offset = vec2_subtract(pieces[i].center, summary.center);
        if (spread.area > 0) {
            summary.gyration +=
                (spread.moment + spread.area * vec2_dot(offset, offset)) / summary.area;
        }
        summary.reach = greater(summary.reach, reach_of(geometry, &pieces[i], summary.center));
    }
    return summary;
}

uint64_t piece_hash(const Geometry *geometry, uint32_t first, uint32_t count) {
    uint64_t hash = count;
    for (uint32_t i = first; i < first + count; i++) {
        const Piece *piece = &geometry->pieces.items[i];
        const Vec2 measures[] = {piece->center, piece->half};
        hash = hash_add_bytes(hash_add(hash, piece->kind), measures, sizeof measures);
        if (piece->point_count > 0) {
            hash = hash_add_bytes(hash, geometry->points.items + piece->first_point,
                                  piece->point_count * sizeof(Vec2));
        }
    }
    return hash;
}
