// The convex pieces that shapes are cut into. Collision knows nothing else.
#pragma once

#include "shared/base/array.h"
#include "shared/math/rotation.h"
#include "shared/physics/bounds.h"
#include "shared/physics/shape.h"

typedef enum { PIECE_CIRCLE, PIECE_BOX, PIECE_POLYGON, PIECE_EDGE } PieceKind;

// A polygon's points are its corners, counter-clockwise, then the outward normal of the side that
// each begins. An edge has four: the corner before, its two ends and the corner after. Where it
// has no neighbour, the end is repeated. The edges of a chain share their points.
typedef struct {
    uint16_t kind;
    uint16_t point_count;
    uint32_t first_point;
    Vec2 center; // Of its area, in the body's space.
    Vec2 half;   // Half a box's size; a circle's radius, twice.
} Piece;

// The pieces of many bodies, with each body's pieces and points in one run.
typedef struct {
    ARRAY(Piece) pieces;
    ARRAY(Vec2) points;
} Geometry;

// What a body needs to know of its pieces as a whole.
typedef struct {
    float area;
    float gyration; // Inertia for each unit of mass, about `center`.
    Vec2 center;
    float reach; // No surface moves faster than this times the spin. Zero for a centred circle.
    bool has_edge;
} PieceSummary;

// A piece as it lies in the world, or in any other space.
typedef struct {
    const Piece *piece;
    const Vec2 *points;
    Vec2 position; // Of the body's origin.
    Rotation rotation;
} PlacedPiece;

// Appends the pieces of a shape that passed shape_check. False when memory runs out.
MUST_USE bool piece_append_shape(Geometry *geometry, const Shape *shape);

PieceSummary piece_summarize(const Geometry *geometry, uint32_t first, uint32_t count);
uint64_t piece_hash(const Geometry *geometry, uint32_t first, uint32_t count);

static inline Vec2 piece_to_world(const PlacedPiece *placed, Vec2 point) {
    return vec2_add(placed->position, rotation_apply(placed->rotation, point));
}

static inline Vec2 piece_from_world(const PlacedPiece *placed, Vec2 point) {
    return rotation_unapply(placed->rotation, vec2_subtract(point, placed->position));
}

static inline Bounds piece_bounds(const PlacedPiece *placed) {
    const Piece *piece = placed->piece;
    if (piece->kind <= PIECE_BOX) {
        // Circles and boxes come mixed, so a select is cheaper than a branch.
        const float is_box = (float)piece->kind;
        const float along = greater(fabsf(placed->rotation.cosine), 1 - is_box);
        const float across = fabsf(placed->rotation.sine) * is_box;
        const Vec2 half = {along * piece->half.x + across * piece->half.y,
                           across * piece->half.x + along * piece->half.y};
        return bounds_around(piece_to_world(placed, piece->center), half);
    }
    const Vec2 *corners = placed->points + (piece->kind == PIECE_EDGE);
    Bounds bounds = BOUNDS_EMPTY;
    for (int i = 0; i < piece->point_count / 2; i++) {
        const Vec2 corner = piece_to_world(placed, corners[i]);
        bounds = bounds_join(bounds, (Bounds){corner, corner});
    }
    return bounds;
}
