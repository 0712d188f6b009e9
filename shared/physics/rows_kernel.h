// The solver's arithmetic, for a row of contacts at a time. See lanes.h.
#pragma once

#include "shared/physics/lanes.h"

// Overlap is undone no faster than this, in points a second, so that nothing shoots out.
#define PUSH_SPEED_MAX 96.0f

// A direction at a point, in which an impulse is given.
typedef struct {
    Lanes lever_a;
    Lanes lever_b;
    Lanes mass; // Zero in a lane that has no such point.
    Lanes impulse;
} RowAxis;

typedef struct {
    RowAxis normal;
    RowAxis tangent;
    Lanes first_gap;
    Lanes gap;
} RowPoint;

typedef struct {
    uint32_t places_a[LANES];
    uint32_t places_b[LANES];
    Lanes normal_x;
    Lanes normal_y;
    Lanes inverse_mass_a;
    Lanes inverse_mass_b;
    Lanes inverse_inertia_a;
    Lanes inverse_inertia_b;
    Lanes friction;
    Lanes rate;
    Lanes give;
    Lanes total;
    int point_count; // The most in any lane.
    RowPoint points[2];
} Row;

LANE_FIELDS(ContactBearings, normal_x, normal_y, inverse_mass_a, inverse_mass_b);
LANE_FIELDS(ContactTraits, inverse_inertia_a, inverse_inertia_b, friction, restitution);
LANE_FIELDS(PointLevers, a, b, tangent_a, tangent_b);
LANE_FIELDS(PointLoads, gap, normal_impulse, tangent_impulse, unused);

#define IN_CONTACT(lane) ((const char *)contacts[lane] + offset)

KERNEL_INLINE Fields load_contacts(Contact *const *contacts, size_t offset) {
    return LOAD_FIELDS(IN_CONTACT);
}

KERNEL_INLINE Lanes mass_along(const Row *row, const RowAxis *axis, LaneFlags used) {
    const Lanes response = row->inverse_mass_a + row->inverse_mass_b +
                           row->inverse_inertia_a * axis->lever_a * axis->lever_a +
                           row->inverse_inertia_b * axis->lever_b * axis->lever_b;
    return lanes_select(used, 1 / response, (Lanes){0});
}

KERNEL_INLINE void pack_point(Row *row, int index, Contact *const *contacts, LaneFlags used) {
    const size_t offset = offsetof(Contact, points) + (size_t)index * sizeof(ContactPoint);
    const PointLevers levers = {.all = load_contacts(contacts, offset)};
    const PointLoads loads = {.all = load_contacts(contacts, offset + offsetof(ContactPoint, gap))};
    RowPoint *point = &row->points[index];
    point->normal.lever_a = levers.a;
    point->normal.lever_b = levers.b;
    point->normal.mass = mass_along(row, &point->normal, used);
    point->normal.impulse = loads.normal_impulse;
    point->tangent.lever_a = levers.tangent_a;
    point->tangent.lever_b = levers.tangent_b;
    point->tangent.mass = mass_along(row, &point->tangent, used);
    point->tangent.impulse = loads.tangent_impulse;
    point->gap = point->first_gap = loads.gap;
}

KERNEL_INLINE void pack_row(const Rows *rows, Row *row, Contact *const *contacts) {
    const uint32_t quads = sizeof(SolverBody) / sizeof(Quad);
    LaneFlags point_counts = {0};
    for (int lane = 0; lane < LANES; lane++) {
        row->places_a[lane] = rows->motions[contacts[lane]->motion_a].solver_index * quads;
        row->places_b[lane] = rows->motions[contacts[lane]->motion_b].solver_index * quads;
        point_counts[lane] = contacts[lane]->point_count;
    }
    const ContactBearings bearings = {.all = load_contacts(contacts, offsetof(Contact, normal))};
    const ContactTraits traits = {
        .all = load_contacts(contacts, offsetof(Contact, inverse_inertia_a))};
    row->normal_x = bearings.normal_x;
    row->normal_y = bearings.normal_y;
    row->inverse_mass_a = bearings.inverse_mass_a;
    row->inverse_mass_b = bearings.inverse_mass_b;
    row->inverse_inertia_a = traits.inverse_inertia_a;
    row->inverse_inertia_b = traits.inverse_inertia_b;
    row->friction = traits.friction;
    const LaneFlags wall = (row->inverse_mass_a == 0) | (row->inverse_mass_b == 0);
    row->rate = lanes_select(wall, lanes_all(rows->against_walls.rate),
                             lanes_all(rows->between_bodies.rate));
    row->give = lanes_select(wall, lanes_all(rows->against_walls.give),
                             lanes_all(rows->between_bodies.give));
    row->total = (Lanes){0};
    row->point_count = contacts[0]->point_count; // Those with two points come first in a colour.
    for (int i = 0; i < row->point_count; i++) {
        pack_point(row, i, contacts, point_counts > i);
    }
}

enum { ROWS_AHEAD = 4, CACHED_ROWS_MAX = (1 << 20) / sizeof(Row) };

KERNEL_INLINE void prefetch_row(const Rows *rows, const Row *row) {
    if (rows->row_count > CACHED_ROWS_MAX &&
        row + ROWS_AHEAD < (const Row *)rows->rows + rows->row_count) {
        prefetch_bytes(row + ROWS_AHEAD, offsetof(Row, points[1]));
        if (row->point_count == 2) {
            prefetch_record(&row[ROWS_AHEAD].points[1]);
        }
    }
}

KERNEL_INLINE void prefetch_lanes(const Rows *rows, const Row *row, Contact *const *lanes) {
    prefetch_row(rows, row);
    if (rows->row_count > CACHED_ROWS_MAX &&
        row + ROWS_AHEAD < (const Row *)rows->rows + rows->row_count) {
        for (int lane = 0; lane < LANES; lane++) {
            prefetch_record(lanes[ROWS_AHEAD * LANES + lane]);
        }
    }
}

KERNEL_TARGET static void pack(const Rows *rows) {
    for (size_t i = 0; i < rows->row_count; i++) {
        pack_row(rows, (Row *)rows->rows + i, rows->lanes + i * LANES);
        prefetch_lanes(rows, (Row *)rows->rows + i, rows->lanes + i * LANES);
    }
}

// The velocities, or the travels, of a row's bodies on one side.
typedef struct {
    Lanes x;
    Lanes y;
    Lanes angular;
} Movement;

KERNEL_INLINE Movement gather_side(const Quad *quads, const uint32_t *places) {
    const Fields fields = lanes_gather(quads, places);
    return (Movement){fields.field[0], fields.field[1], fields.field[2]};
}

// The two bodies of each lane.
typedef struct {
    Movement a;
    Movement b;
} Sides;

KERNEL_INLINE Sides gather_sides(const Quad *quads, const Row *row) {
    return (Sides){gather_side(quads, row->places_a), gather_side(quads, row->places_b)};
}

KERNEL_INLINE void scatter_sides(Quad *quads, const Row *row, const Sides *sides) {
    lanes_scatter_three(quads, row->places_a, sides->a.x, sides->a.y, sides->a.angular);
    lanes_scatter_three(quads, row->places_b, sides->b.x, sides->b.y, sides->b.angular);
}

KERNEL_INLINE Lanes opening(const Sides *sides, const RowAxis *axis, Lanes x, Lanes y) {
    return ((sides->b.x - sides->a.x) * x + (sides->b.y - sides->a.y) * y) +
           (sides->b.angular * axis->lever_b - sides->a.angular * axis->lever_a);
}

KERNEL_INLINE void apply(Sides *sides, const Row *row, const RowAxis *axis, Lanes x, Lanes y,
                         Lanes impulse) {
    const Lanes to_a = impulse * row->inverse_mass_a;
    const Lanes to_b = impulse * row->inverse_mass_b;
    sides->a.x -= to_a * x;
    sides->a.y -= to_a * y;
    sides->a.angular -= impulse * (row->inverse_inertia_a * axis->lever_a);
    sides->b.x += to_b * x;
    sides->b.y += to_b * y;
    sides->b.angular += impulse * (row->inverse_inertia_b * axis->lever_b);
}

KERNEL_INLINE void change_impulse(Sides *sides, const Row *row, RowAxis *axis, Lanes x, Lanes y,
                                  Lanes impulse) {
    apply(sides, row, axis, x, y, impulse - axis->impulse);
    axis->impulse = impulse;
}

KERNEL_TARGET static void warm_start(const Rows *rows) {
    Quad *velocities = &rows->bodies->velocity;
    for (Row *row = rows->rows, *end = row + rows->row_count; row < end; row++) {
        prefetch_row(rows, row);
        Sides sides = gather_sides(velocities, row);
        for (int i = 0; i < row->point_count; i++) {
            const RowPoint *point = &row->points[i];
            apply(&sides, row, &point->normal, row->normal_x, row->normal_y, point->normal.impulse);
            apply(&sides, row, &point->tangent, -row->normal_y, row->normal_x,
                  point->tangent.impulse);
        }
        scatter_sides(velocities, row, &sides);
    }
}

KERNEL_TARGET static void push(const Rows *rows) {
    Quad *velocities = &rows->bodies->velocity;
    const float per_second = rows->substeps_per_second;
    const Lanes zero = {0};
    for (Row *row = rows->rows, *end = row + rows->row_count; row < end; row++) {
        prefetch_row(rows, row);
        Sides sides = gather_sides(velocities, row);
        for (int i = 0; i < row->point_count; i++) {
            RowAxis *axis = &row->points[i].normal;
            const Lanes gap = row->points[i].gap;
            const LaneFlags apart = gap > 0;
            const Lanes allowed = lanes_select(
                apart, gap * per_second, lanes_greater(gap * row->rate, zero - PUSH_SPEED_MAX));
            const Lanes firmness = 1 - lanes_select(apart, zero, row->give);
            const Lanes speed = opening(&sides, axis, row->normal_x, row->normal_y);
            const Lanes impulse = firmness * (axis->impulse - axis->mass * (speed + allowed));
            change_impulse(&sides, row, axis, row->normal_x, row->normal_y,
                           lanes_greater(impulse, zero));
        }
        scatter_sides(velocities, row, &sides);
    }
}

// Nothing moves between this and the next push, so the gaps found here serve that too.
KERNEL_TARGET static void relax(const Rows *rows) {
    Quad *velocities = &rows->bodies->velocity;
    const float per_second = rows->substeps_per_second;
    const Lanes zero = {0};
    for (Row *row = rows->rows, *end = row + rows->row_count; row < end; row++) {
        prefetch_row(rows, row);
        const Lanes x = row->normal_x;
        const Lanes y = row->normal_y;
        const Sides travels = gather_sides(&rows->bodies->travel, row);
        for (int i = 0; i < row->point_count; i++) {
            RowPoint *point = &row->points[i];
            point->gap = point->first_gap + opening(&travels, &point->normal, x, y);
        }
        Sides sides = gather_sides(velocities, row);
        for (int i = 0; i < row->point_count; i++) {
            RowAxis *axis = &row->points[i].normal;
            const Lanes allowed = lanes_greater(row->points[i].gap, zero) * per_second;
            const Lanes impulse =
                axis->impulse - axis->mass * (opening(&sides, axis, x, y) + allowed);
            change_impulse(&sides, row, axis, x, y, lanes_greater(impulse, zero));
            row->total += axis->impulse;
        }
        for (int i = 0; i < row->point_count; i++) {
            RowAxis *axis = &row->points[i].tangent;
            const Lanes most = row->friction * row->points[i].normal.impulse;
            const Lanes impulse = axis->impulse - axis->mass * opening(&sides, axis, -y, x);
            change_impulse(&sides, row, axis, -y, x,
                           lanes_lesser(lanes_greater(impulse, -most), most));
        }
        scatter_sides(velocities, row, &sides);
    }
}

KERNEL_TARGET static void unpack(const Rows *rows) {
    Contact *const *lanes = rows->lanes;
    for (Row *row = rows->rows, *end = row + rows->row_count; row < end; row++, lanes += LANES) {
        prefetch_lanes(rows, row, lanes);
        for (int lane = 0; lane < LANES; lane++) {
            Contact *contact = lanes[lane];
            contact->impulse += row->total[lane];
            for (int i = 0; i < row->point_count; i++) {
                contact->points[i].normal_impulse = row->points[i].normal.impulse[lane];
                contact->points[i].tangent_impulse = row->points[i].tangent.impulse[lane];
            }
        }
    }
}

static const RowKernel ROW_KERNEL = {LANES, sizeof(Row), pack, warm_start, push, relax, unpack};
