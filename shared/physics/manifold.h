// Where and how two convex pieces meet. manifold_lanes.h must agree, for circles and boxes.
#pragma once

#include "shared/physics/piece.h"

// Half a centimetre, in points: an overlap too small to see or to correct in a hurry.
#define MANIFOLD_SLOP 0.16f

// A side of b must beat one of a by this much, so that rounding does not swap them on every step.
#define MANIFOLD_PREFERENCE (0.1f * MANIFOLD_SLOP)

typedef struct {
    Vec2 normal; // From a towards b.
    float gap;   // Along the normal, and never more than the distance. Negative for an overlap.
    // Points at which to push. There are none where the pieces pass corner to corner, or where
    // the neighbour of an edge should push instead; points[0] is then still near both.
    uint32_t count;
    Vec2 points[2]; // Midway between the surfaces.
    float gaps[2];
} Manifold;

// False if the gap is over `margin`. The pieces must not both be edges.
bool manifold_between(const PlacedPiece *a, const PlacedPiece *b, float margin, Manifold *out);

// Its two halves, for a.kind <= b.kind: where `a` is a circle, and where it has corners.
bool manifold_of_circle(const PlacedPiece *a, const PlacedPiece *b, float margin, Manifold *out);
bool manifold_of_corners(const PlacedPiece *a, const PlacedPiece *b, float margin, Manifold *out);

// The middle of the points, or the nearer of two that are far from level.
static inline Vec2 manifold_focus(const Manifold *manifold) {
    const uint32_t last = manifold->count == 2;
    const float tilt = last ? manifold->gaps[1] - manifold->gaps[0] : 0;
    if (fabsf(tilt) > MANIFOLD_SLOP) {
        return manifold->points[tilt > 0 ? 0 : last];
    }
    return vec2_scale(vec2_add(manifold->points[0], manifold->points[last]), 0.5f);
}
