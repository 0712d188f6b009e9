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

KERNEL_INLINE void pack_lane(const Rows *rows, Row *row, int lane, const Contact *contact) {
    const uint32_t quads = sizeof(SolverBody) / sizeof(Quad);
    const bool wall = contact->inverse_mass_a == 0 || contact->inverse_mass_b == 0;
    const Softness *softness = wall ? &rows->against_walls : &rows->between_bodies;
    row->places_a[lane] = rows->motions[contact->motion_a].solver_index * quads;
    row->places_b[lane] = rows->motions[contact->motion_b].solver_index * quads;
    row->normal_x[lane] = contact->normal.x;
    row->normal_y[lane] = contact->normal.y;
    row->inverse_mass_a[lane] = contact->inverse_mass_a;
    row->inverse_mass_b[lane] = contact->inverse_mass_b;
    row->inverse_inertia_a[lane] = contact->inverse_inertia_a;
    row->inverse_inertia_b[lane] = contact->inverse_inertia_b;
    row->friction[lane] = contact->friction;
    row->rate[lane] = softness->rate;
    row->give[lane] = softness->give;
    for (int i = 0; i < row->point_count; i++) {
        const ContactPoint *from = &contact->points[i];
        RowPoint *to = &row->points[i];
        to->normal.lever_a[lane] = from->lever_a;
        to->normal.lever_b[lane] = from->lever_b;
        to->normal.mass[lane] = (float)(i < contact->point_count);
        to->normal.impulse[lane] = from->normal_impulse;
        to->tangent.lever_a[lane] = from->tangent_lever_a;
        to->tangent.lever_b[lane] = from->tangent_lever_b;
        to->tangent.impulse[lane] = from->tangent_impulse;
        to->first_gap[lane] = from->gap;
    }
}

KERNEL_INLINE Lanes mass_along(const Row *row, const RowAxis *axis, LaneFlags used) {
    const Lanes response = row->inverse_mass_a + row->inverse_mass_b +
                           row->inverse_inertia_a * axis->lever_a * axis->lever_a +
                           row->inverse_inertia_b * axis->lever_b * axis->lever_b;
    return lanes_select(used, 1 / response, (Lanes){0});
}

KERNEL_TARGET static void pack(const Rows *rows) {
    static const Contact nothing = {0};
    Contact *const *lanes = rows->lanes;
    for (Row *row = rows->rows, *end = row + rows->row_count; row < end; row++, lanes += LANES) {
        row->point_count = lanes[0]->point_count; // Those with two points come first in a colour.
        for (int lane = 0; lane < LANES; lane++) {
            pack_lane(rows, row, lane, lanes[lane] ? lanes[lane] : &nothing);
        }
        row->total = (Lanes){0};
        for (int i = 0; i < row->point_count; i++) {
            RowPoint *point = &row->points[i];
            const LaneFlags used = point->normal.mass > 0;
            point->normal.mass = mass_along(row, &point->normal, used);
            point->tangent.mass = mass_along(row, &point->tangent, used);
            point->gap = point->first_gap;
        }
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
        for (int lane = 0; lane < LANES && lanes[lane]; lane++) {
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
