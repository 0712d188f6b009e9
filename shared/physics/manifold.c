// Circles, which have closed forms. Each works in the other piece's space.
#include "shared/physics/manifold.h"

// How a point lies to a piece.
typedef struct {
    Vec2 outward;
    float distance; // Negative inside.
    bool pushes;
} Nearest;

static Nearest nearest_to_point(Vec2 point, Vec2 corner, Vec2 fallback) {
    const Vec2 apart = vec2_subtract(point, corner);
    const float distance = vec2_length(apart);
    const Vec2 outward =
        distance > 1e-6f ? (Vec2){apart.x / distance, apart.y / distance} : fallback;
    return (Nearest){outward, distance, true};
}

static Nearest nearest_to_box(Vec2 point, const Piece *box) {
    const Vec2 local = vec2_subtract(point, box->center);
    const Vec2 beyond = {fabsf(local.x) - box->half.x, fabsf(local.y) - box->half.y};
    const Vec2 sign = {local.x < 0 ? -1.0f : 1.0f, local.y < 0 ? -1.0f : 1.0f};
    if (beyond.x > 0 && beyond.y > 0) {
        return nearest_to_point(local, (Vec2){sign.x * box->half.x, sign.y * box->half.y},
                                (Vec2){0, sign.y});
    }
    return beyond.x > beyond.y ? (Nearest){{sign.x, 0}, beyond.x, true}
                               : (Nearest){{0, sign.y}, beyond.y, true};
}

static Nearest nearest_to_polygon(Vec2 point, const Vec2 *corners, int count) {
    const Vec2 *normals = corners + count;
    int side = 0;
    float distance = -INFINITY;
    for (int i = 0; i < count; i++) {
        const float beyond = vec2_dot(normals[i], vec2_subtract(point, corners[i]));
        if (beyond > distance) {
            distance = beyond;
            side = i;
        }
    }
    Nearest nearest = {normals[side], distance, true};
    if (distance <= 0) {
        return nearest;
    }
    // Several sides may lie in one line, so the furthest plane need not be the nearest side.
    nearest.distance = INFINITY;
    for (int i = 0; i < count; i++) {
        const Vec2 from_start = vec2_subtract(point, corners[i]);
        const Vec2 end = corners[i + 1 < count ? i + 1 : 0];
        Nearest here = {normals[i], vec2_dot(normals[i], from_start), true};
        if (here.distance <= 0) {
            continue;
        }
        if (vec2_cross(normals[i], from_start) < 0) {
            here = nearest_to_point(point, corners[i], normals[i]);
        } else if (vec2_cross(normals[i], vec2_subtract(point, end)) > 0) {
            here = nearest_to_point(point, end, normals[i]);
        }
        nearest = here.distance < nearest.distance ? here : nearest;
    }
    return nearest;
}

// A shared corner belongs to the edge that starts there, and only while the point is past the
// end of the edge before. So a ball never feels the join between two edges in line.
static Nearest nearest_to_edge(Vec2 point, const Vec2 *points) {
    const Vec2 along = vec2_subtract(points[2], points[1]);
    const Vec2 from_start = vec2_subtract(point, points[1]);
    const Vec2 left = vec2_left(vec2_unit(along));
    const float side = vec2_dot(left, from_start);
    const Vec2 outward = side < 0 ? vec2_scale(left, -1) : left;
    Nearest nearest = {outward, fabsf(side), true};
    if (vec2_dot(along, from_start) < 0) {
        nearest = nearest_to_point(point, points[1], outward);
        nearest.pushes = vec2_dot(vec2_subtract(points[1], points[0]), from_start) >= 0;
    } else if (vec2_dot(along, vec2_subtract(point, points[2])) > 0) {
        nearest = nearest_to_point(point, points[2], outward);
        nearest.pushes = points[3].x == points[2].x && points[3].y == points[2].y;
    }
    return nearest;
}

bool manifold_of_circle(const PlacedPiece *a, const PlacedPiece *b, float margin, Manifold *out) {
    const Vec2 center = piece_to_world(a, a->piece->center);
    const Vec2 point = piece_from_world(b, center);
    Nearest nearest;
    switch (b->piece->kind) {
    case PIECE_CIRCLE:
        nearest = nearest_to_point(point, b->piece->center, (Vec2){0, -1});
        nearest.distance -= b->piece->half.x;
        break;
    case PIECE_BOX:
        nearest = nearest_to_box(point, b->piece);
        break;
    case PIECE_POLYGON:
        nearest = nearest_to_polygon(point, b->points, b->piece->point_count / 2);
        break;
    default:
        nearest = nearest_to_edge(point, b->points);
        break;
    }
    const float radius = a->piece->half.x;
    const float gap = nearest.distance - radius;
    if (gap > margin) {
        return false;
    }
    out->normal = vec2_scale(rotation_apply(b->rotation, nearest.outward), -1);
    out->gap = out->gaps[0] = gap;
    out->count = nearest.pushes;
    out->points[0] = vec2_add_scaled(center, out->normal, radius + gap / 2);
    return true;
}

bool manifold_between(const PlacedPiece *a, const PlacedPiece *b, float margin, Manifold *out) {
    const bool swapped = a->piece->kind > b->piece->kind;
    const PlacedPiece *first = swapped ? b : a;
    const PlacedPiece *second = swapped ? a : b;
    const bool near = first->piece->kind == PIECE_CIRCLE
                          ? manifold_of_circle(first, second, margin, out)
                          : manifold_of_corners(first, second, margin, out);
    if (near && swapped) {
        out->normal = vec2_scale(out->normal, -1);
    }
    return near;
}
