#include "shared/physics/seams.h"

#define LEVEL_SINE 0.015f

float seams_extent(const PlacedPiece *placed, Vec2 direction, Vec2 origin) {
    const Piece *piece = placed->piece;
    const Vec2 local = rotation_unapply(placed->rotation, direction);
    const float base = vec2_dot(direction, vec2_subtract(placed->position, origin));
    if (piece->kind == PIECE_CIRCLE) {
        return base + vec2_dot(local, piece->center) + piece->half.x;
    }
    if (piece->kind == PIECE_BOX) {
        return base + vec2_dot(local, piece->center) + fabsf(local.x) * piece->half.x +
               fabsf(local.y) * piece->half.y;
    }
    const Vec2 *corners = placed->points + (piece->kind == PIECE_EDGE);
    float furthest = -INFINITY;
    for (int i = 0; i < piece->point_count / 2; i++) {
        furthest = greater(furthest, vec2_dot(local, corners[i]));
    }
    return base + furthest;
}

static bool is_level(Vec2 a, Vec2 b) {
    return vec2_dot(a, b) > 0 && fabsf(vec2_cross(a, b)) < LEVEL_SINE;
}

bool seams_find_face(const PlacedPiece *placed, Vec2 outward, Vec2 *face) {
    const Piece *piece = placed->piece;
    const Vec2 local = rotation_unapply(placed->rotation, outward);
    Vec2 best = {0, 0};
    if (piece->kind == PIECE_BOX) {
        best = fabsf(local.x) > fabsf(local.y) ? (Vec2){copysignf(1, local.x), 0}
                                               : (Vec2){0, copysignf(1, local.y)};
    } else if (piece->kind == PIECE_EDGE) {
        best = vec2_left(vec2_unit(vec2_subtract(placed->points[2], placed->points[1])));
        best = vec2_scale(best, vec2_dot(best, local) < 0 ? -1 : 1);
    } else if (piece->kind == PIECE_POLYGON) {
        for (int i = piece->point_count / 2; i < piece->point_count; i++) {
            const Vec2 normal = placed->points[i];
            best = vec2_dot(normal, local) > vec2_dot(best, local) ? normal : best;
        }
    }
    *face = rotation_apply(placed->rotation, best);
    return is_level(best, local);
}

bool seams_covers(const Push *cover, const Push *other, bool round_visitor) {
    Vec2 face;
    if (!seams_find_face(&cover->piece, cover->outward, &face)) {
        return false;
    }
    if (is_level(face, other->outward) &&
        (!round_visitor || fabsf(vec2_cross(face, other->outward)) <=
                               fabsf(vec2_cross(face, cover->outward)) + 1e-5f)) {
        return false;
    }
    const Vec2 origin = cover->piece.position;
    return seams_extent(&other->piece, face, origin) <=
           seams_extent(&cover->piece, face, origin) + MANIFOLD_SLOP;
}
