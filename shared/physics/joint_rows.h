// The joints that take part in a step, and the solver's arithmetic for them.
//
// A joint has three axes: two that it locks, which a spring and a limit leave empty, and that of
// its position. Each is made independent of those before it, so that solving them in turn solves
// the joint exactly, motor and limits included. A long arm on a small body makes the axes nearly
// alike, which is why this is in double precision.
#pragma once

#include "shared/physics/joint_set.h"
#include "shared/physics/rows.h"

enum { JOINT_AXES = 3 };

typedef struct {
    double x;
    double y;
    double levers[JOINT_ENDS];
    double error; // For the last axis, the position.
    double mass;  // Zero if nothing can move along it.
} JointAxis;

typedef struct {
    uint32_t motion;
    uint32_t solver_index;
    double inverse_mass;
    double inverse_inertia;
    Vec2 arm; // From the centre of mass to the anchor, as the step begins.
} JointSide;

struct JointRow {
    Joint *joint;
    JointSide sides[JOINT_ENDS];
    Vec2 centers_apart; // From b to a. These three are as the step begins.
    Vec2 axis;
    float angle;
    JointAxis axes[JOINT_AXES];
    double shares[JOINT_AXES][JOINT_AXES - 1]; // Of each earlier axis, that was taken from each.
    double impulses[LOAD_COUNT];               // For one substep.
    double total_x;                            // Given to a, in all substeps so far.
    double total_y;
    double total_turning;
};

typedef struct {
    JointRow *rows;
    uint32_t count;
    SolverBody *bodies;
    double seconds; // Of a substep.
    Softness softness;
} JointRows;

// As in RowKernel. The rows must know their solver indexes.
void joint_rows_pack(const JointRows *rows);
void joint_rows_warm_start(const JointRows *rows);
void joint_rows_push(const JointRows *rows);
void joint_rows_relax(const JointRows *rows);
void joint_rows_unpack(const JointRows *rows, double step_seconds);

// After solving: it has a motor that is running, and is short of the limit that it runs towards.
bool joint_row_is_driving(const JointRow *row);

// joint_axes.c
// Sets the axes from where the bodies have got to, and restates the impulses along them.
void joint_axes_measure(JointRow *row, const SolverBody *bodies);
// Restates the impulses along the plain axes, which is how joint_axes_measure expects them.
void joint_axes_release(JointRow *row);

static inline double joint_last_impulse(const JointRow *row) {
    return row->impulses[LOAD_MAIN] + row->impulses[LOAD_LOWER] - row->impulses[LOAD_UPPER];
}

// Like `within`, and NaN gives the lowest.
static inline double joint_within(double value, double limit) {
    return value > limit ? limit : value >= -limit ? value : -limit;
}
