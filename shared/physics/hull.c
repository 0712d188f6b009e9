#include "shared/physics/hull.h"

static HullPoint widen(Vec2 point) {
    return (HullPoint){(double)point.x, (double)point.y};
}

static HullPoint minus(HullPoint a, HullPoint b) {
    return (HullPoint){a.x - b.x, a.y - b.y};
}

static double dot(HullPoint a, HullPoint b) {
    return a.x * b.x + a.y * b.y;
}

static double cross(HullPoint a, HullPoint b) {
    return a.x * b.y - a.y * b.x;
}

static HullPoint corner_after(const Hull *hull, uint32_t index) {
    return hull->corners[index + 1 < hull->count ? index + 1 : 0];
}

static uint32_t side_count(const Hull *hull) {
    return hull->count > 2 ? hull->count : 1;
}

static void add_corner(Hull *hull, const PlacedPiece *placed, double x, double y) {
    const double cosine = (double)placed->rotation.cosine;
    const double sine = (double)placed->rotation.sine;
    hull->corners[hull->count++] =
        (HullPoint){(double)placed->position.x + (cosine * x - sine * y),
                    (double)placed->position.y + (sine * x + cosine * y)};
}

void hull_from_piece(Hull *hull, const PlacedPiece *placed) {
    const Piece *piece = placed->piece;
    const HullPoint center = widen(piece->center);
    const HullPoint half = widen(piece->half);
    hull->count = 0;
    hull->radius = piece->kind == PIECE_CIRCLE ? half.x : 0;
    if (piece->kind == PIECE_CIRCLE) {
        add_corner(hull, placed, center.x, center.y);
    } else if (piece->kind == PIECE_BOX) {
        add_corner(hull, placed, center.x - half.x, center.y - half.y);
        add_corner(hull, placed, center.x + half.x, center.y - half.y);
        add_corner(hull, placed, center.x + half.x, center.y + half.y);
        add_corner(hull, placed, center.x - half.x, center.y + half.y);
    } else {
        const Vec2 *corners = placed->points + (piece->kind == PIECE_EDGE);
        REQUIRE(piece->point_count >= 4 && piece->point_count <= 2 * SHAPE_PIECE_CORNERS_MAX);
        for (int i = 0; i < piece->point_count / 2; i++) {
            add_corner(hull, placed, (double)corners[i].x, (double)corners[i].y);
        }
    }
}

void hull_from_area(Hull *hull, const QueryArea *area) {
    REQUIRE(area->corner_count == 1 || area->corner_count == 4);
    hull->count = area->corner_count;
    hull->radius = (double)area->radius;
    for (uint32_t i = 0; i < area->corner_count; i++) {
        hull->corners[i] = widen(area->corners[i]);
    }
}

Bounds hull_bounds(const Hull *hull) {
    Bounds bounds = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < hull->count; i++) {
        const HullPoint at = hull->corners[i];
        const Bounds around = {{(float)(at.x - hull->radius), (float)(at.y - hull->radius)},
                               {(float)(at.x + hull->radius), (float)(at.y + hull->radius)}};
        bounds = bounds_join(bounds, around);
    }
    return bounds;
}

// Strictly inside, whichever way the corners run. An outline with no area holds nothing.
static bool surrounds(const Hull *hull, HullPoint point) {
    bool left = false;
    bool right = false;
    for (uint32_t i = 0; i < hull->count; i++) {
        const HullPoint side = minus(corner_after(hull, i), hull->corners[i]);
        const double turn = cross(side, minus(point, hull->corners[i]));
        left |= turn >= 0;
        right |= turn <= 0;
    }
    return hull->count > 2 && left != right;
}

static bool side_is_within(HullPoint start, HullPoint end, HullPoint point, double reach) {
    const HullPoint side = minus(end, start);
    const HullPoint offset = minus(point, start);
    const double along = dot(offset, side);
    if (along > 0 && along < dot(side, side)) {
        return cross(side, offset) * cross(side, offset) <= reach * reach * dot(side, side);
    }
    const HullPoint gap = along > 0 ? minus(point, end) : offset;
    return dot(gap, gap) <= reach * reach;
}

static bool touches_circle(const Hull *hull, HullPoint center, double radius) {
    for (uint32_t i = 0; i < side_count(hull); i++) {
        if (side_is_within(hull->corners[i], corner_after(hull, i), center,
                           radius + hull->radius)) {
            return true;
        }
    }
    return surrounds(hull, center);
}

typedef struct {
    double low;
    double high;
} Shadow;

static Shadow shadow_of(const Hull *hull, HullPoint origin, HullPoint axis) {
    Shadow shadow = {HUGE_VAL, -HUGE_VAL};
    for (uint32_t i = 0; i < hull->count; i++) {
        const double at = dot(minus(hull->corners[i], origin), axis);
        shadow.low = at < shadow.low ? at : shadow.low;
        shadow.high = at > shadow.high ? at : shadow.high;
    }
    return shadow;
}

static bool axis_parts(const Hull *a, const Hull *b, HullPoint origin, HullPoint axis) {
    const Shadow first = shadow_of(a, origin, axis);
    const Shadow second = shadow_of(b, origin, axis);
    return first.high < second.low || second.high < first.low;
}

static bool a_side_parts(const Hull *a, const Hull *b) {
    for (uint32_t i = 0; i < side_count(a); i++) {
        const HullPoint side = minus(corner_after(a, i), a->corners[i]);
        if (axis_parts(a, b, a->corners[i], (HullPoint){side.y, -side.x})) {
            return true;
        }
    }
    return false;
}

bool hull_touches(const Hull *a, const Hull *b) {
    if (a->count == 1) {
        return touches_circle(b, a->corners[0], a->radius);
    }
    if (b->count == 1) {
        return touches_circle(a, b->corners[0], b->radius);
    }
    // The upright axes part outlines that lie along one line, which no side's normal does.
    const HullPoint origin = {0, 0};
    return !axis_parts(a, b, origin, (HullPoint){1, 0}) &&
           !axis_parts(a, b, origin, (HullPoint){0, 1}) && !a_side_parts(a, b) &&
           !a_side_parts(b, a);
}

HullRay hull_ray(Vec2 from, Vec2 to) {
    const HullPoint way = minus(widen(to), widen(from));
    const double length = sqrt(dot(way, way));
    return (HullRay){widen(from),
                     length > 0 ? (HullPoint){way.x / length, way.y / length} : (HullPoint){0, 0},
                     length};
}

static void cast_at_circle(const Hull *hull, const HullRay *ray, HullHit *best) {
    const HullPoint way = ray->direction;
    const HullPoint offset = minus(hull->corners[0], ray->from);
    const double aside = cross(way, offset);
    const double squared = hull->radius * hull->radius - aside * aside;
    if (squared >= 0 && dot(offset, way) > 0) {
        const double depth = sqrt(squared);
        best->distance = dot(offset, way) > depth ? dot(offset, way) - depth : 0;
        best->normal = (HullPoint){(aside * way.y - depth * way.x) / hull->radius,
                                   (-aside * way.x - depth * way.y) / hull->radius};
    }
}

// Two sides judge the corner that they share by the same sum, so no ray slips between them.
static void cast_at_side(HullPoint start, HullPoint end, const HullRay *ray, HullHit *best) {
    const double start_aside = cross(ray->direction, minus(start, ray->from));
    const double end_aside = cross(ray->direction, minus(end, ray->from));
    if ((start_aside > 0 && end_aside > 0) || (start_aside < 0 && end_aside < 0)) {
        return;
    }
    const double near = dot(ray->direction, minus(start, ray->from));
    const double far = dot(ray->direction, minus(end, ray->from));
    HullHit hit = {near < far ? near : far, {-ray->direction.x, -ray->direction.y}};
    if (start_aside != end_aside) {
        const HullPoint side = minus(end, start);
        const double length = sqrt(dot(side, side)) * (end_aside > start_aside ? 1 : -1);
        hit.distance = near + (far - near) * (start_aside / (start_aside - end_aside));
        hit.normal = (HullPoint){-side.y / length, side.x / length};
    }
    if (hit.distance >= 0 && hit.distance < best->distance) {
        *best = hit;
    }
}

bool hull_cast(const Hull *hull, const HullRay *ray, HullHit *out) {
    if (touches_circle(hull, ray->from, 0)) {
        *out = (HullHit){0, {-ray->direction.x, -ray->direction.y}};
        return true;
    }
    *out = (HullHit){.distance = HUGE_VAL};
    if (hull->count == 1) {
        cast_at_circle(hull, ray, out);
    }
    for (uint32_t i = 0; hull->count > 1 && i < side_count(hull); i++) {
        cast_at_side(hull->corners[i], corner_after(hull, i), ray, out);
    }
    return ray->length > 0 && out->distance <= ray->length;
}
