// Pieces with corners: find the side that best separates them, then clip the other's facing side.
#include "shared/physics/manifold.h"

#define TOE (4 * MANIFOLD_SLOP)

#define FLAT (2 * MANIFOLD_PREFERENCE)
#define FLAT_COSINE 0.9999f

// A side of an outline that runs counter-clockwise.
typedef struct {
    Vec2 start;
    Vec2 end;
} Side;

typedef struct {
    int count;
    Vec2 corners[SHAPE_PIECE_CORNERS_MAX];
    Vec2 normals[SHAPE_PIECE_CORNERS_MAX];
} Hull;

typedef struct {
    int side;
    float gap;
} Axis;

static inline void add_point(Manifold *out, Vec2 point, Vec2 normal, float gap, float margin) {
    out->points[out->count] = vec2_add_scaled(point, normal, -gap / 2);
    out->gaps[out->count] = gap;
    out->count += gap <= margin;
}

// `normal` is that of `face`, which is a's unless `flipped`. Points come in order along the left
// of the manifold's normal, whichever has the face: that is how the next step recognises them.
static inline void clip(Side face, Vec2 normal, Side facing, bool flipped, float margin,
                        Manifold *out) {
    const Vec2 along = vec2_left(normal);
    const float length = vec2_dot(along, vec2_subtract(face.end, face.start));
    const float low = vec2_dot(along, vec2_subtract(facing.end, face.start));
    const float high = vec2_dot(along, vec2_subtract(facing.start, face.start));
    out->normal = flipped ? vec2_scale(normal, -1) : normal;
    out->count = 0;

    // A box that has sunk a hair into one tile must not be stopped by the side of the next.
    const float graze =
        out->gap > -MANIFOLD_SLOP ? lesser(MANIFOLD_SLOP, lesser(length, high - low) / 8) : 0;
    if (high < graze || low > length - graze) {
        out->points[0] = high < graze ? face.start : face.end;
        return;
    }
    const Vec2 span = vec2_subtract(facing.start, facing.end);
    const float scale = high - low > 1e-6f ? 1 / (high - low) : 0;
    const Vec2 lower = vec2_add_scaled(facing.end, span, greater(-low, 0) * scale);
    const Vec2 upper = vec2_add_scaled(facing.start, span, lesser(length - high, 0) * scale);
    const Vec2 first = flipped ? upper : lower;
    const Vec2 second = flipped ? lower : upper;
    add_point(out, first, normal, vec2_dot(normal, vec2_subtract(first, face.start)), margin);
    add_point(out, second, normal, vec2_dot(normal, vec2_subtract(second, face.start)), margin);
}

typedef struct {
    Vec2 center;
    Vec2 half;
    Vec2 right; // Its x axis.
} Box;

static inline Box box_of(const PlacedPiece *placed) {
    return (Box){piece_to_world(placed, placed->piece->center), placed->piece->half,
                 (Vec2){placed->rotation.cosine, placed->rotation.sine}};
}

// The side across the box's x or y axis that looks towards `direction`.
static inline Side box_side(const Box *box, bool across_x, Vec2 direction, Vec2 *normal) {
    const Vec2 axis = across_x ? box->right : vec2_left(box->right);
    *normal = vec2_scale(axis, copysignf(1, vec2_dot(axis, direction) + 0.0f));
    const Vec2 middle = vec2_add_scaled(box->center, *normal, across_x ? box->half.x : box->half.y);
    const Vec2 half = vec2_scale(vec2_left(*normal), across_x ? box->half.y : box->half.x);
    return (Side){vec2_subtract(middle, half), vec2_add(middle, half)};
}

static bool meet_boxes(const PlacedPiece *first, const PlacedPiece *second, float margin,
                       Manifold *out) {
    const Box a = box_of(first);
    const Box b = box_of(second);
    const Vec2 apart = vec2_subtract(b.center, a.center);
    const float cosine = fabsf(vec2_dot(a.right, b.right));
    const float sine = fabsf(vec2_cross(a.right, b.right));
    const Vec2 gaps_a = {
        fabsf(vec2_dot(a.right, apart)) - a.half.x - (cosine * b.half.x + sine * b.half.y),
        fabsf(vec2_cross(a.right, apart)) - a.half.y - (sine * b.half.x + cosine * b.half.y)};
    const Vec2 gaps_b = {
        fabsf(vec2_dot(b.right, apart)) - b.half.x - (cosine * a.half.x + sine * a.half.y),
        fabsf(vec2_cross(b.right, apart)) - b.half.y - (sine * a.half.x + cosine * a.half.y)};
    const float gap_a = greater(gaps_a.x, gaps_a.y);
    const float gap_b = greater(gaps_b.x, gaps_b.y);
    out->gap = greater(gap_a, gap_b);
    if (out->gap > margin) {
        return false;
    }
    const bool flipped = gap_b > gap_a + MANIFOLD_PREFERENCE;
    const Box *other = flipped ? &a : &b;
    Vec2 normal;
    Vec2 unused;
    const Side face = flipped ? box_side(&b, gaps_b.x > gaps_b.y, vec2_scale(apart, -1), &normal)
                              : box_side(&a, gaps_a.x > gaps_a.y, apart, &normal);
    const bool across_x =
        fabsf(vec2_dot(other->right, normal)) > fabsf(vec2_cross(other->right, normal));
    clip(face, normal, box_side(other, across_x, vec2_scale(normal, -1), &unused), flipped, margin,
         out);
    return true;
}

static void hull_of(const PlacedPiece *placed, Hull *hull) {
    if (placed->piece->kind == PIECE_BOX) {
        const Box box = box_of(placed);
        const Vec2 up = vec2_left(box.right);
        hull->count = 4;
        for (int i = 0; i < 4; i++) {
            const float sign = i < 2 ? 1.0f : -1.0f;
            const Vec2 middle = vec2_add_scaled(box.center, box.right, sign * box.half.x);
            hull->corners[i] = vec2_add_scaled(middle, up, (i & 1 ? sign : -sign) * box.half.y);
            hull->normals[i] = vec2_scale(i & 1 ? up : box.right, sign);
        }
        return;
    }
    hull->count = placed->piece->point_count / 2;
    REQUIRE(hull->count >= 3);
    for (int i = 0; i < hull->count; i++) {
        hull->corners[i] = piece_to_world(placed, placed->points[i]);
        hull->normals[i] = rotation_apply(placed->rotation, placed->points[hull->count + i]);
    }
}

// One end of a side, carried on in line for as long as the outline stays within FLAT of that line.
// Of sides that are all but in line, rounding may pick one that the other piece is nowhere near.
static Vec2 hull_side_end(const Hull *hull, int side, bool ahead) {
    const int count = hull->count;
    const Vec2 normal = hull->normals[side];
    const Vec2 end = hull->corners[ahead && side + 1 == count ? 0 : side + ahead];
    float reach = 0;
    float drop = 0;
    for (int i = 1; i < count && drop < FLAT; i++) {
        const int next = (side + (ahead ? i : count - i)) % count;
        if (vec2_dot(hull->normals[next], normal) < FLAT_COSINE) {
            break;
        }
        const Vec2 offset = vec2_subtract(hull->corners[(next + ahead) % count], end);
        const float next_drop = -vec2_dot(normal, offset);
        const float part = next_drop > FLAT ? (FLAT - drop) / (next_drop - drop) : 1;
        reach += part * (vec2_cross(normal, offset) - reach);
        drop = next_drop;
    }
    return vec2_add_scaled(end, vec2_left(normal), reach);
}

static Side hull_side(const Hull *hull, int side) {
    return (Side){hull_side_end(hull, side, false), hull_side_end(hull, side, true)};
}

static Side hull_side_against(const Hull *hull, Vec2 normal) {
    int best = 0;
    float least = INFINITY;
    for (int i = 0; i < hull->count; i++) {
        // Unlike their dot product, this tells apart normals that differ by a hair.
        const Vec2 sum = vec2_add(hull->normals[i], normal);
        best = vec2_dot(sum, sum) < least ? i : best;
        least = lesser(least, vec2_dot(sum, sum));
    }
    return hull_side(hull, best);
}

static float gap_beyond(Vec2 origin, Vec2 normal, const Vec2 *points, int count) {
    float gap = INFINITY;
    for (int i = 0; i < count; i++) {
        gap = lesser(gap, vec2_dot(normal, vec2_subtract(points[i], origin)));
    }
    return gap;
}

static Axis best_axis(const Hull *hull, const Vec2 *points, int count) {
    Axis best = {0, -INFINITY};
    for (int i = 0; i < hull->count; i++) {
        const float gap = gap_beyond(hull->corners[i], hull->normals[i], points, count);
        best = gap > best.gap ? (Axis){i, gap} : best;
    }
    return best;
}

// A corner that reaches the very end of a slanted face, as a box does the toe of a ramp, rides up
// that face. Clipping would find no overlap there, or have the toe stop the box dead.
static bool meet_toe(const Hull *hull, Side face, Vec2 normal, Manifold *out) {
    const Side facing = hull_side_against(hull, normal);
    const Vec2 span = vec2_subtract(facing.end, facing.start);
    const float slant = vec2_dot(normal, span);
    const Vec2 corner = slant > 0 ? facing.start : facing.end;
    const Vec2 from_start = vec2_subtract(corner, face.start);
    const Vec2 from_end = vec2_subtract(corner, face.end);
    const float gap = vec2_dot(normal, from_start);
    if (fabsf(gap) > MANIFOLD_SLOP || fabsf(slant) < 2 * MANIFOLD_SLOP ||
        lesser(vec2_dot(from_start, from_start), vec2_dot(from_end, from_end)) > TOE * TOE) {
        return false;
    }
    *out = (Manifold){vec2_scale(normal, -1), gap, 1, {corner}, {gap}};
    return true;
}

static bool meet_hulls(const Hull *a, const Hull *b, float margin, Manifold *out) {
    const Axis of_a = best_axis(a, b->corners, b->count);
    const Axis of_b = best_axis(b, a->corners, a->count);
    out->gap = greater(of_a.gap, of_b.gap);
    if (out->gap > margin) {
        return false;
    }
    if (out->gap < TOE && of_a.gap > -TOE &&
        meet_toe(a, hull_side(b, of_b.side), b->normals[of_b.side], out)) {
        return true;
    }
    const bool flipped = of_b.gap > of_a.gap + MANIFOLD_PREFERENCE;
    const Hull *owner = flipped ? b : a;
    const int side = flipped ? of_b.side : of_a.side;
    const Vec2 normal = owner->normals[side];
    clip(hull_side(owner, side), normal, hull_side_against(flipped ? a : b, normal), flipped,
         margin, out);
    return true;
}

typedef enum { CORNER_PUSHES, CORNER_IS_HOLLOW, CORNER_IS_NEIGHBOURS } CornerRole;

// Whether an end of an edge may push in `direction`: only between the normals of the two edges
// that meet there. `outward` runs along the edge to that end, and `onward` along the neighbour.
static CornerRole corner_role(Vec2 normal, Vec2 outward, Vec2 onward, Vec2 direction) {
    if (onward.x == 0 && onward.y == 0) {
        return CORNER_PUSHES;
    }
    onward = vec2_unit(onward);
    const float rise = vec2_dot(onward, normal);
    if (rise > 1e-3f || (rise > -1e-3f && vec2_dot(onward, outward) > 0)) {
        return CORNER_IS_HOLLOW;
    }
    return vec2_dot(direction, onward) > 0.01f ? CORNER_IS_NEIGHBOURS : CORNER_PUSHES;
}

static bool meet_edge(const Hull *hull, Vec2 center, const PlacedPiece *edge, float margin,
                      Manifold *out) {
    // Run the edge so that the hull is on its right, as if it were the side of an outline.
    const Vec2 *points = edge->points;
    const bool reverse = vec2_cross(vec2_subtract(points[2], points[1]),
                                    vec2_subtract(piece_from_world(edge, center), points[1])) > 0;
    Vec2 run[4];
    for (int i = 0; i < 4; i++) {
        run[i] = piece_to_world(edge, points[reverse ? 3 - i : i]);
    }
    const Vec2 along = rotation_apply(
        edge->rotation, vec2_unit(vec2_subtract(points[reverse ? 1 : 2], points[reverse ? 2 : 1])));
    const Vec2 normal = {along.y, -along.x};
    const float gap = gap_beyond(run[1], normal, hull->corners, hull->count);
    const Axis axis = best_axis(hull, run + 1, 2);
    out->gap = greater(gap, axis.gap);
    if (out->gap > margin) {
        return false;
    }
    if (out->gap < TOE && axis.gap > -TOE && meet_toe(hull, (Side){run[1], run[2]}, normal, out)) {
        return true;
    }
    if (axis.gap > gap + MANIFOLD_PREFERENCE) {
        const Vec2 face_normal = hull->normals[axis.side];
        const Vec2 direction = vec2_scale(face_normal, -1);
        const bool at_end = vec2_dot(direction, along) > 0;
        const Vec2 corner = run[at_end ? 2 : 1];
        const CornerRole role = corner_role(normal, vec2_scale(along, at_end ? 1 : -1),
                                            vec2_subtract(run[at_end ? 3 : 0], corner), direction);
        if (role == CORNER_PUSHES) {
            const bool ahead = vec2_dot(vec2_left(face_normal), along) < 0;
            const Side facing = {run[ahead ? 1 : 2], run[ahead ? 2 : 1]};
            clip(hull_side(hull, axis.side), face_normal, facing, false, margin, out);
            return true;
        }
        if (role == CORNER_IS_NEIGHBOURS || axis.gap > 0) {
            *out = (Manifold){.normal = face_normal, .gap = out->gap, .points = {corner}};
            return true;
        }
    }
    clip((Side){run[1], run[2]}, normal, hull_side_against(hull, normal), true, margin, out);
    return true;
}

bool manifold_of_corners(const PlacedPiece *a, const PlacedPiece *b, float margin, Manifold *out) {
    if (b->piece->kind == PIECE_BOX) {
        return meet_boxes(a, b, margin, out);
    }
    Hull first;
    hull_of(a, &first);
    if (b->piece->kind == PIECE_EDGE) {
        return meet_edge(&first, piece_to_world(a, a->piece->center), b, margin, out);
    }
    Hull second;
    hull_of(b, &second);
    return meet_hulls(&first, &second, margin, out);
}
