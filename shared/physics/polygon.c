// One sweep from left to right finds any crossing, and the first diagonals to cut along.
#include <stdlib.h>
#include <string.h>

#include "shared/physics/outline.h"
#include "shared/physics/polygon_parts.h"

#define REMEDY "list its points once around the outline, and use several shapes to leave a hole"

typedef struct {
    ExactPoint at;
    uint32_t corner;
} Stop;

// A side that the sweep's line cuts.
typedef struct {
    uint16_t left;
    uint16_t right;
    uint16_t latest; // The last corner seen in the gap between this side and the next above.
} Span;

typedef struct {
    Polygon *polygon;
    Stop *stops;
    Span *spans; // From the bottom up, so the inside lies above each even one.
    uint32_t span_count;
} Sweep;

static uint32_t after(const Polygon *polygon, uint32_t corner) {
    return corner + 1 < polygon->count ? corner + 1 : 0;
}

static uint32_t before(const Polygon *polygon, uint32_t corner) {
    return (corner > 0 ? corner : polygon->count) - 1;
}

static int turn_at(const Polygon *polygon, uint32_t corner) {
    return polygon_turn(polygon, before(polygon, corner), corner, after(polygon, corner));
}

static bool is_extreme(const Polygon *polygon, uint32_t corner) {
    return polygon_precedes(polygon, before(polygon, corner), corner) !=
           polygon_precedes(polygon, corner, after(polygon, corner));
}

static void make_exact(Polygon *polygon) {
    for (uint32_t i = 0; i < polygon->count; i++) {
        const Vec2 point = polygon->points[i];
        polygon->exact[i] =
            (ExactPoint){(int64_t)(point.x * 0x1p40f), (int64_t)(point.y * 0x1p40f)};
    }
}

static void drop_straight_corners(Polygon *polygon) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        if (turn_at(polygon, i) != 0 || is_extreme(polygon, i)) {
            polygon->points[kept++] = polygon->points[i];
        }
    }
    polygon->count = kept;
    make_exact(polygon);
}

// Whether it turns left at its leftmost corner, as an outline that runs counter-clockwise does.
static bool runs_counter_clockwise(const Polygon *polygon) {
    uint32_t first = 0;
    for (uint32_t i = 1; i < polygon->count; i++) {
        first = polygon_precedes(polygon, i, first) ? i : first;
    }
    return turn_at(polygon, first) >= 0;
}

static void reverse(Polygon *polygon) {
    for (uint32_t low = 0, high = polygon->count - 1; low < high; low++, high--) {
        const Vec2 point = polygon->points[low];
        polygon->points[low] = polygon->points[high];
        polygon->points[high] = point;
    }
    make_exact(polygon);
}

// A pentagram also turns left at every corner, but goes around twice.
static bool is_convex(const Polygon *polygon) {
    uint32_t extremes = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        if (turn_at(polygon, i) <= 0) {
            return false;
        }
        extremes += is_extreme(polygon, i);
    }
    return extremes == 2;
}

static bool is_a_line(const Polygon *polygon) {
    for (uint32_t i = 0; i < polygon->count; i++) {
        if (turn_at(polygon, i) != 0) {
            return false;
        }
    }
    return true;
}

static Status refuse_flat(const Polygon *polygon, Error *error) {
    const Vec2 *at = polygon->points;
    return error_set(error, STATUS_INVALID,
                     "polygon through (%g, %g) and (%g, %g) has no area; for a line, use an edge",
                     (double)at[0].x, (double)at[0].y, (double)at[1].x, (double)at[1].y);
}

static Status refuse_touch(const Polygon *polygon, uint32_t corner, Error *error) {
    return error_set(error, STATUS_INVALID, "polygon touches itself at (%g, %g); " REMEDY,
                     (double)polygon->points[corner].x, (double)polygon->points[corner].y);
}

static int side_of(const Sweep *sweep, Span span, uint32_t corner) {
    return polygon_turn(sweep->polygon, span.left, span.right, corner);
}

// Sides that cross are neighbours at some time before the sweep reaches the crossing.
static Status check_gap(const Sweep *sweep, uint32_t gap, Error *error) {
    if (gap == 0 || gap >= sweep->span_count) {
        return STATUS_OK;
    }
    const Span a = sweep->spans[gap - 1];
    const Span b = sweep->spans[gap];
    if (side_of(sweep, a, b.left) * side_of(sweep, a, b.right) >= 0 ||
        side_of(sweep, b, a.left) * side_of(sweep, b, a.right) >= 0) {
        return STATUS_OK;
    }
    const Vec2 *at = sweep->polygon->points;
    return error_set(error, STATUS_INVALID,
                     "polygon crosses itself: the side from (%g, %g) to (%g, %g) crosses that "
                     "from (%g, %g) to (%g, %g); list its points in order around the outline",
                     (double)at[a.left].x, (double)at[a.left].y, (double)at[a.right].x,
                     (double)at[a.right].y, (double)at[b.left].x, (double)at[b.left].y,
                     (double)at[b.right].x, (double)at[b.right].y);
}

static uint32_t count_spans_below(const Sweep *sweep, uint32_t corner) {
    uint32_t low = 0;
    for (uint32_t high = sweep->span_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (side_of(sweep, sweep->spans[middle], corner) > 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Joins `corner` to the last one seen in a gap, if that gap is inside the polygon.
static void close_gap(Sweep *sweep, uint32_t gap, uint32_t corner) {
    if (gap % 2 == 0) {
        return;
    }
    Polygon *polygon = sweep->polygon;
    const uint32_t latest = sweep->spans[gap - 1].latest;
    if (latest != before(polygon, corner) && latest != after(polygon, corner)) {
        polygon->diagonals[polygon->diagonal_count++] = (Diagonal){latest, corner};
    }
    sweep->spans[gap - 1].latest = (uint16_t)corner;
}

// The sides that leave `corner` to the right, the lower first. Returns how many.
static uint32_t find_leaving(const Sweep *sweep, uint32_t corner, Span leaving[2]) {
    const Polygon *polygon = sweep->polygon;
    const uint32_t ends[] = {after(polygon, corner), before(polygon, corner)};
    const uint32_t lower = polygon_turn(polygon, corner, ends[0], ends[1]) < 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t end = ends[i ^ lower];
        if (polygon_precedes(polygon, corner, end)) {
            leaving[count++] = (Span){(uint16_t)corner, (uint16_t)end, (uint16_t)corner};
        }
    }
    return count;
}

static Status pass_corner(Sweep *sweep, uint32_t corner, Error *error) {
    const uint32_t first = count_spans_below(sweep, corner);
    uint32_t end = first;
    for (; end < sweep->span_count && side_of(sweep, sweep->spans[end], corner) == 0; end++) {
        if (sweep->spans[end].right != corner) {
            return refuse_touch(sweep->polygon, corner, error);
        }
    }
    Span leaving[2];
    const uint32_t count = find_leaving(sweep, corner, leaving);
    if (turn_at(sweep->polygon, corner) == 0 && is_extreme(sweep->polygon, corner)) {
        return refuse_touch(sweep->polygon, corner, error); // It doubles back.
    }
    REQUIRE(end - first + count == 2);
    for (uint32_t gap = first; gap <= end; gap++) {
        close_gap(sweep, gap, corner);
    }
    Span *spans = sweep->spans;
    memmove(spans + first + count, spans + end, (sweep->span_count - end) * sizeof *spans);
    memcpy(spans + first, leaving, count * sizeof *spans);
    sweep->span_count = sweep->span_count - (end - first) + count;
    const Status status = check_gap(sweep, first, error);
    return status != STATUS_OK ? status : check_gap(sweep, first + count, error);
}

static int compare_stops(const void *first, const void *second) {
    const ExactPoint a = ((const Stop *)first)->at;
    const ExactPoint b = ((const Stop *)second)->at;
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static Status run_sweep(Sweep *sweep, Error *error) {
    const Polygon *polygon = sweep->polygon;
    for (uint32_t i = 0; i < polygon->count; i++) {
        sweep->stops[i] = (Stop){polygon->exact[i], i};
    }
    qsort(sweep->stops, polygon->count, sizeof *sweep->stops, compare_stops);
    for (uint32_t i = 1; i < polygon->count; i++) {
        if (compare_stops(&sweep->stops[i - 1], &sweep->stops[i]) == 0) {
            return refuse_touch(polygon, sweep->stops[i].corner, error);
        }
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < polygon->count && status == STATUS_OK; i++) {
        status = pass_corner(sweep, sweep->stops[i].corner, error);
    }
    return status;
}

static Status refuse_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for a polygon");
}

static Status split(Sweep *sweep, PolygonSink sink, void *context, Error *error) {
    Polygon *polygon = sweep->polygon;
    make_exact(polygon);
    if (is_a_line(polygon)) {
        return refuse_flat(polygon, error);
    }
    drop_straight_corners(polygon);
    if (!runs_counter_clockwise(polygon)) {
        reverse(polygon);
    }
    const bool is_whole = polygon->count <= SHAPE_PIECE_CORNERS_MAX && is_convex(polygon);
    const Status status = is_whole ? STATUS_OK : run_sweep(sweep, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (outline_area(polygon->points, polygon->count) < SHAPE_SIZE_MIN * SHAPE_SIZE_MIN) {
        return refuse_flat(polygon, error);
    }
    if (sink && !(is_whole ? sink(context, polygon->points, polygon->count)
                           : polygon_mesh_cut(polygon, sink, context))) {
        return refuse_memory(error);
    }
    return STATUS_OK;
}

Status polygon_split(const Shape *shape, PolygonSink sink, void *context, Error *error) {
    const size_t room = shape->point_count;
    REQUIRE(room >= 3 && room <= SHAPE_POLYGON_POINTS_MAX);
    Polygon polygon = {.points = calloc(room, sizeof(Vec2)),
                       .exact = calloc(room, sizeof(ExactPoint)),
                       .diagonals = calloc(2 * room, sizeof(Diagonal))};
    Sweep sweep = {.polygon = &polygon,
                   .stops = calloc(room, sizeof(Stop)),
                   .spans = calloc(room, sizeof(Span))};
    Status status = STATUS_OK;
    if (polygon.points && polygon.exact && polygon.diagonals && sweep.stops && sweep.spans) {
        polygon.count = outline_distinct(shape, polygon.points);
        status = split(&sweep, sink, context, error);
    } else {
        status = refuse_memory(error);
    }
    free(sweep.spans);
    free(sweep.stops);
    free(polygon.diagonals);
    free(polygon.exact);
    free(polygon.points);
    return status;
}
