// The manifolds of manifold.c and manifold_corners.c, with the same bits, for simple bodies in
// lanes. Piece a is at the origin. See lanes.h.
#pragma once

#include "shared/physics/lanes.h"

typedef struct {
    Lanes x;
    Lanes y;
} Vecs;

typedef struct {
    Vecs center;
    Vecs half;
    Vecs right; // Its x axis.
    LaneFlags round;
} Simples;

typedef struct {
    Vecs normal;
    Lanes gap;
    LaneFlags has[2]; // Which of the points there are.
    Vecs points[2];
    Lanes gaps[2];
} Manifolds;

typedef struct {
    Vecs start;
    Vecs end;
} BoxSides;

KERNEL_INLINE Vecs vecs_add(Vecs a, Vecs b) {
    return (Vecs){a.x + b.x, a.y + b.y};
}

KERNEL_INLINE Vecs vecs_subtract(Vecs a, Vecs b) {
    return (Vecs){a.x - b.x, a.y - b.y};
}

KERNEL_INLINE Vecs vecs_scale(Vecs a, Lanes factor) {
    return (Vecs){a.x * factor, a.y * factor};
}

KERNEL_INLINE Vecs vecs_left(Vecs a) {
    return (Vecs){-a.y, a.x};
}

KERNEL_INLINE Lanes vecs_dot(Vecs a, Vecs b) {
    return a.x * b.x + a.y * b.y;
}

KERNEL_INLINE Lanes vecs_cross(Vecs a, Vecs b) {
    return a.x * b.y - a.y * b.x;
}

KERNEL_INLINE Vecs vecs_select(LaneFlags flags, Vecs yes, Vecs no) {
    return (Vecs){lanes_select(flags, yes.x, no.x), lanes_select(flags, yes.y, no.y)};
}

KERNEL_INLINE Vecs vecs_reverse_if(LaneFlags flags, Vecs a) {
    return (Vecs){(Lanes)((LaneFlags)a.x ^ (flags & INT32_MIN)),
                  (Lanes)((LaneFlags)a.y ^ (flags & INT32_MIN))};
}

KERNEL_INLINE Vecs vecs_rotate(Vecs right, Vecs a) {
    return (Vecs){right.x * a.x - right.y * a.y, right.y * a.x + right.x * a.y};
}

KERNEL_INLINE Simples simples_select(LaneFlags flags, const Simples *yes, const Simples *no) {
    return (Simples){
        vecs_select(flags, yes->center, no->center), vecs_select(flags, yes->half, no->half),
        vecs_select(flags, yes->right, no->right), (flags & yes->round) | (~flags & no->round)};
}

// How far the point is from the piece, in whose space it is.
KERNEL_INLINE Lanes distances_to(const Simples *piece, Vecs point, Vecs *outward) {
    const Lanes zero = {0};
    const Lanes one = lanes_all(1);
    const Vecs beyond = {lanes_size(point.x) - piece->half.x, lanes_size(point.y) - piece->half.y};
    const Vecs sign = {lanes_select(point.x < 0, -one, one),
                       lanes_select((point.y < 0) | piece->round, -one, one)};
    const Vecs corner = {sign.x * piece->half.x, sign.y * piece->half.y};
    const Vecs apart = vecs_select(piece->round, point, vecs_subtract(point, corner));
    const Lanes distance = lanes_root(vecs_dot(apart, apart));
    const LaneFlags by_point = piece->round | ((beyond.x > 0) & (beyond.y > 0));
    const LaneFlags by_x = ~by_point & (beyond.x > beyond.y);
    *outward =
        vecs_select(by_point & (distance > 1e-6f), (Vecs){apart.x / distance, apart.y / distance},
                    vecs_select(by_x, (Vecs){sign.x, zero}, (Vecs){zero, sign.y}));
    return lanes_select(by_point, distance - lanes_select(piece->round, piece->half.x, zero),
                        lanes_greater(beyond.x, beyond.y));
}

// Replaces the manifolds in the lanes where either piece is a circle.
KERNEL_INLINE void manifolds_of_circles(const Simples *a, const Simples *b, Manifolds *out) {
    const LaneFlags lanes = a->round | b->round;
    const Simples circle = simples_select(a->round, a, b);
    const Simples other = simples_select(a->round, b, a);
    const Vecs point = vecs_rotate((Vecs){other.right.x, -other.right.y},
                                   vecs_subtract(circle.center, other.center));
    Vecs outward;
    const Lanes gap = distances_to(&other, point, &outward) - circle.half.x;
    const Vecs normal = vecs_reverse_if(lanes, vecs_rotate(other.right, outward));
    out->normal = vecs_select(lanes, vecs_reverse_if(~a->round, normal), out->normal);
    out->gap = lanes_select(lanes, gap, out->gap);
    out->has[0] |= lanes;
    out->has[1] &= ~lanes;
    out->points[0] =
        vecs_select(lanes, vecs_add(circle.center, vecs_scale(normal, circle.half.x + gap / 2)),
                    out->points[0]);
    out->gaps[0] = lanes_select(lanes, gap, out->gaps[0]);
}

KERNEL_INLINE BoxSides sides_towards(const Simples *box, LaneFlags across_x, Vecs direction,
                                     Vecs *normal) {
    const Vecs axis = vecs_select(across_x, box->right, vecs_left(box->right));
    *normal = vecs_reverse_if(vecs_dot(axis, direction) < 0, axis);
    const Vecs middle = vecs_add(
        box->center, vecs_scale(*normal, lanes_select(across_x, box->half.x, box->half.y)));
    const Vecs half =
        vecs_scale(vecs_left(*normal), lanes_select(across_x, box->half.y, box->half.x));
    return (BoxSides){vecs_subtract(middle, half), vecs_add(middle, half)};
}

KERNEL_INLINE void clip_sides(BoxSides face, Vecs normal, BoxSides facing, LaneFlags flipped,
                              Lanes margin, Manifolds *out) {
    const Lanes zero = {0};
    const Vecs along = vecs_left(normal);
    const Lanes length = vecs_dot(along, vecs_subtract(face.end, face.start));
    const Lanes low = vecs_dot(along, vecs_subtract(facing.end, face.start));
    const Lanes high = vecs_dot(along, vecs_subtract(facing.start, face.start));
    const Lanes graze = lanes_select(
        out->gap > -MANIFOLD_SLOP,
        lanes_lesser(lanes_all(MANIFOLD_SLOP), lanes_lesser(length, high - low) / 8), zero);
    const LaneFlags abreast = ~((high < graze) | (low > length - graze));
    const Vecs span = vecs_subtract(facing.start, facing.end);
    const Lanes scale = lanes_select(high - low > 1e-6f, 1 / (high - low), zero);
    const Vecs lower = vecs_add(facing.end, vecs_scale(span, lanes_greater(-low, zero) * scale));
    const Vecs upper =
        vecs_add(facing.start, vecs_scale(span, lanes_lesser(length - high, zero) * scale));
    for (int i = 0; i < 2; i++) {
        const Vecs point = vecs_select(i == 0 ? flipped : ~flipped, upper, lower);
        out->gaps[i] = vecs_dot(normal, vecs_subtract(point, face.start));
        out->points[i] = vecs_add(point, vecs_scale(normal, -out->gaps[i] / 2));
        out->has[i] = abreast & (out->gaps[i] <= margin);
    }
    // A second point with no first takes its place.
    const LaneFlags first = out->has[0];
    out->points[0] = vecs_select(first, out->points[0], out->points[1]);
    out->gaps[0] = lanes_select(first, out->gaps[0], out->gaps[1]);
    out->has[0] |= out->has[1];
    out->has[1] &= first;
    out->normal = vecs_reverse_if(flipped, normal);
}

// Along the box's own two axes.
KERNEL_INLINE Vecs gaps_from(const Simples *box, const Simples *other, Vecs apart, Lanes cosine,
                             Lanes sine) {
    return (Vecs){lanes_size(vecs_dot(box->right, apart)) - box->half.x -
                      (cosine * other->half.x + sine * other->half.y),
                  lanes_size(vecs_cross(box->right, apart)) - box->half.y -
                      (sine * other->half.x + cosine * other->half.y)};
}

KERNEL_INLINE void manifolds_of_boxes(const Simples *a, const Simples *b, Lanes margin,
                                      Manifolds *out) {
    const Lanes cosine = lanes_size(vecs_dot(a->right, b->right));
    const Lanes sine = lanes_size(vecs_cross(a->right, b->right));
    const Vecs gaps_a = gaps_from(a, b, b->center, cosine, sine);
    const Vecs gaps_b = gaps_from(b, a, b->center, cosine, sine);
    const Lanes gap_a = lanes_greater(gaps_a.x, gaps_a.y);
    const Lanes gap_b = lanes_greater(gaps_b.x, gaps_b.y);
    out->gap = lanes_greater(gap_a, gap_b);
    const LaneFlags flipped = gap_b > gap_a + MANIFOLD_PREFERENCE;
    const Simples owner = simples_select(flipped, b, a);
    const Simples other = simples_select(flipped, a, b);
    const Vecs gaps = vecs_select(flipped, gaps_b, gaps_a);
    Vecs normal;
    Vecs unused;
    const BoxSides face =
        sides_towards(&owner, gaps.x > gaps.y, vecs_reverse_if(flipped, b->center), &normal);
    const LaneFlags across_x =
        lanes_size(vecs_dot(other.right, normal)) > lanes_size(vecs_cross(other.right, normal));
    const BoxSides facing = sides_towards(&other, across_x, (Vecs){-normal.x, -normal.y}, &unused);
    clip_sides(face, normal, facing, flipped, margin, out);
}
