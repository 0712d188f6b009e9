// The outlines that a body can have, as a maker describes them, in the body's own space.
#pragma once

#include <stdint.h>

#include "shared/base/error.h"
#include "shared/math/vec2.h"

// In points. Further out than this, a float32 is too coarse for things to rest on one another.
#define SHAPE_COORDINATE_MAX 1e6f
#define SHAPE_SIZE_MIN 0.01f

enum {
    SHAPE_POLYGON_POINTS_MAX = 4096,
    SHAPE_PIECE_CORNERS_MAX = 256, // A polygon is cut into convex pieces of no more than this.
    SHAPE_CHAIN_POINTS_MAX = 65536,
};

typedef enum {
    SHAPE_CIRCLE,  // `center` and `radius`.
    SHAPE_RECT,    // `center` and `size`.
    SHAPE_POLYGON, // Three or more `points` either way around an outline, concave or convex.
    SHAPE_EDGE,    // Two `points`. Edges have no area, and are solid from both sides.
    SHAPE_CHAIN,   // Edges from each of two or more `points` to the next.
    SHAPE_LOOP,    // A chain of three or more `points` that returns to the first.
} ShapeKind;

typedef struct {
    ShapeKind kind;
    Vec2 center;
    float radius;
    Vec2 size;          // The whole width and height.
    const Vec2 *points; // Borrowed for the call. A point that repeats the last one is skipped.
    uint32_t point_count;
} Shape;

// STATUS_INVALID, with the reason and the remedy, for a shape that a body would refuse.
MUST_USE Status shape_check(const Shape *shape, Error *error);
