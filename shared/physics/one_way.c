#include "shared/physics/one_way.h"

#include "shared/physics/seams.h"

// Beyond this many, each piece of a body lands by itself.
enum { VISITOR_PIECES_MAX = 64 };

void one_way_set(Body *body, Vec2 direction) {
    const float larger = greater(fabsf(direction.x), fabsf(direction.y));
    const float divisor = larger > 0 ? larger : 1;
    body->one_way[0] = (int16_t)(direction.x / divisor * ONE_WAY_SCALE);
    body->one_way[1] = (int16_t)(direction.y / divisor * ONE_WAY_SCALE);
    body->flags = (body->flags & ~(uint32_t)BODY_ONE_WAY) | (larger > 0 ? BODY_ONE_WAY : 0U);
}

// So that a figure of several shapes is not caught by its head while its feet are still below.
static bool is_wholly_above(const World *world, const Arrival *arrival, float surface) {
    const Body *visitor = arrival->visitor;
    const Vec2 inward = vec2_scale(arrival->outward, -1);
    for (uint32_t i = 0; i < visitor->piece_count; i++) {
        const PlacedPiece piece = body_piece(world, visitor, i);
        if (-seams_extent(&piece, inward, visitor->position) < surface - ONE_WAY_DEPTH) {
            return false;
        }
    }
    return true;
}

bool one_way_catches(const World *world, const Arrival *arrival) {
    const bool leaving = vec2_dot(arrival->travel, arrival->outward) > MANIFOLD_SLOP / 8;
    if (arrival->gap < -ONE_WAY_DEPTH || (arrival->gap < 0 && leaving)) {
        return false;
    }
    const Body *visitor = arrival->visitor;
    const PlacedPiece piece = body_piece(world, arrival->platform, arrival->platform_piece);
    if (visitor->piece_count > 1 && visitor->piece_count <= VISITOR_PIECES_MAX &&
        !is_wholly_above(world, arrival,
                         seams_extent(&piece, arrival->outward, visitor->position))) {
        return false;
    }
    Vec2 face;
    if (piece.piece->kind == PIECE_CIRCLE || seams_find_face(&piece, arrival->outward, &face)) {
        return true;
    }
    // A corner holds what comes down on it, but must not trip what comes from the side.
    const Vec2 up = one_way_direction(arrival->platform);
    return vec2_dot(arrival->outward, up) > 0.99f ||
           -vec2_dot(arrival->travel, up) >= fabsf(vec2_cross(arrival->travel, up));
}
