// A body's shapes as collision has them, to be shown to a maker. Nothing here changes the world.
#pragma once

#include "shared/physics/world.h"

// A circle, one edge, or a convex polygon, in the body's space.
typedef struct {
    uint32_t side_count; // One for an edge, and for a circle, whose centre is its one corner.
    float radius;        // Zero but for a circle.
    Vec2 corners[SHAPE_PIECE_CORNERS_MAX + 1]; // Side i runs from corner i to the next.
} InspectedPiece;

// False past the body's last piece.
bool inspect_piece(const World *world, BodyId id, uint32_t index, InspectedPiece *out);
