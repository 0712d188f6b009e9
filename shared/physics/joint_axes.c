// The geometry of joints: which take part in a step, and the axes along which each acts.
#include "shared/physics/joint_rows.h"

// A joint that is further out of place than this, in points and radians, mends no faster.
#define STRETCH_MAX 32.0f
#define TWIST_MAX 0.5

// The motion of a jointed body, or zero. Entries that this step did not write fail the test.
static uint32_t motion_of(const WorldScratch *scratch, BodyId id) {
    const uint32_t index = id ? scratch->jointed_motions.items[id - 1] : 0;
    return index != 0 && index < scratch->motions.count &&
                   scratch->motions.items[index].slot == id - 1
               ? index
               : 0;
}

static JointSide enter_side(Step *step, const Joint *joint, JointEnd end) {
    const Body *body = joint_body(step->world, joint->bodies[end]);
    JointSide side = {.motion = motion_of(step->scratch, joint->bodies[end]),
                      .arm = vec2_subtract(joint->anchors[end], body->local_center)};
    if (side.arm.x != 0 || side.arm.y != 0) {
        side.arm = rotation_apply(rotation_from_angle(body->angle), side.arm);
    }
    Motion *motion = &step->scratch->motions.items[side.motion];
    if (motion->movable) {
        side.inverse_mass = (double)body_inverse_mass(body);
        side.inverse_inertia = body->flags & BODY_TURNED ? 0 : (double)body_inverse_inertia(body);
        motion->needs_solver = true;
        motion->contact_count++; // A bounce must not take the body to be alone.
    }
    return side;
}

static void enter_joint(Step *step, Joint *joint) {
    WorldScratch *scratch = step->scratch;
    const Body *a = joint_body(step->world, joint->bodies[JOINT_A]);
    const Body *b = joint_body(step->world, joint->bodies[JOINT_B]);
    if (!((a->flags | b->flags) & BODY_DYNAMIC)) {
        memset(joint->loads, 0, sizeof joint->loads);
        joint->force = (Vec2){0, 0};
        joint->torque = 0;
    }
    if (!scratch->motions.items[motion_of(scratch, joint->bodies[JOINT_A])].movable &&
        !scratch->motions.items[motion_of(scratch, joint->bodies[JOINT_B])].movable) {
        return;
    }
    JointRow *row = &scratch->joint_rows.items[scratch->joint_rows.count++];
    *row = (JointRow){.joint = joint,
                      .sides = {enter_side(step, joint, JOINT_A), enter_side(step, joint, JOINT_B)},
                      .centers_apart =
                          vec2_add(vec2_subtract(a->position, b->position),
                                   vec2_subtract(body_center_offset(a), body_center_offset(b))),
                      .angle = a->angle - b->angle - joint->rest_angle};
    if (joint->kind == JOINT_SLIDE) {
        row->axis = rotation_apply(rotation_from_angle(b->angle), joint->axis);
    }
}

bool joints_find(Step *step) {
    const World *world = step->world;
    WorldScratch *scratch = step->scratch;
    JointSet *set = world->joints;
    scratch->joint_rows.count = 0;
    if (!set || set->count == 0) {
        return true;
    }
    if (!array_reserve(&scratch->joint_rows, set->count) ||
        !array_reserve(&scratch->jointed_motions, world->bodies.count)) {
        return false;
    }
    for (uint32_t i = 1; i < scratch->motions.count; i++) {
        scratch->jointed_motions.items[scratch->motions.items[i].slot] = i;
    }
    joint_set_tidy(set);
    for (uint32_t i = 0; i < set->count; i++) {
        enter_joint(step, &set->all.items[i]);
    }
    return true;
}

static Vec2 turned(Vec2 vector, float angle) {
    return angle == 0 || (vector.x == 0 && vector.y == 0)
               ? vector
               : rotation_apply(rotation_from_angle(angle), vector);
}

static JointAxis linear_axis(Vec2 along, Vec2 arm_a, Vec2 arm_b, float error) {
    return (JointAxis){
        .x = (double)along.x,
        .y = (double)along.y,
        .levers = {(double)vec2_cross(arm_a, along), (double)vec2_cross(arm_b, along)},
        .error = (double)error};
}

// Whole turns, which come of assigning a rotation, are nothing for a lock to undo.
static JointAxis angular_lock(double angle) {
    const double turn = 2 * ELEMENTARY_PI;
    const double nearest = angle - turn * floor(angle / turn + 0.5);
    return (JointAxis){.levers = {1, 1}, .error = joint_within(nearest, TWIST_MAX)};
}

static void set_plain_axes(JointRow *row, const SolverBody *bodies) {
    const Quad travel_a = bodies[row->sides[JOINT_A].solver_index].travel;
    const Quad travel_b = bodies[row->sides[JOINT_B].solver_index].travel;
    const Quad travel = travel_a - travel_b;
    const Vec2 arm_a = turned(row->sides[JOINT_A].arm, travel_a[2]);
    const Vec2 arm_b = turned(row->sides[JOINT_B].arm, travel_b[2]);
    const Vec2 apart = vec2_add(vec2_add(row->centers_apart, vec2_subtract(arm_a, arm_b)),
                                (Vec2){travel[0], travel[1]});
    const double angle = (double)row->angle + (double)travel[2];
    JointAxis *axes = row->axes;
    const JointKind kind = row->joint->kind;
    if (kind == JOINT_PIN || kind == JOINT_FIXED) {
        const Vec2 error = vec2_limit(apart, STRETCH_MAX);
        axes[0] = linear_axis((Vec2){1, 0}, arm_a, arm_b, error.x);
        axes[1] = linear_axis((Vec2){0, 1}, arm_a, arm_b, error.y);
        axes[2] =
            kind == JOINT_PIN ? (JointAxis){.levers = {1, 1}, .error = angle} : angular_lock(angle);
    } else if (kind == JOINT_SLIDE) {
        const Vec2 along = turned(row->axis, travel_b[2]);
        const Vec2 across = vec2_left(along);
        const Vec2 reach = vec2_add(arm_b, apart);
        axes[0] = angular_lock(angle);
        axes[1] = linear_axis(across, arm_a, reach, within(vec2_dot(across, apart), STRETCH_MAX));
        axes[2] = linear_axis(along, arm_a, reach, vec2_dot(along, apart));
    } else {
        const float length = vec2_length(apart);
        const Vec2 along = length > 1e-6f ? vec2_scale(apart, 1 / length) : (Vec2){0, -1};
        axes[2] = linear_axis(along, arm_a, arm_b, length);
    }
}

// The speed along one axis that a unit of impulse along another gives.
static inline double response(const JointRow *row, const JointAxis *one, const JointAxis *other) {
    const JointSide *a = &row->sides[JOINT_A];
    const JointSide *b = &row->sides[JOINT_B];
    return (a->inverse_mass + b->inverse_mass) * (one->x * other->x + one->y * other->y) +
           a->inverse_inertia * one->levers[JOINT_A] * other->levers[JOINT_A] +
           b->inverse_inertia * one->levers[JOINT_B] * other->levers[JOINT_B];
}

static void separate_axis(JointRow *row, int index) {
    JointAxis *axis = &row->axes[index];
    const double whole = response(row, axis, axis);
    for (int i = 0; i < index; i++) {
        const JointAxis *earlier = &row->axes[i];
        const double share = row->shares[index][i] = response(row, axis, earlier) * earlier->mass;
        axis->x -= share * earlier->x;
        axis->y -= share * earlier->y;
        axis->levers[JOINT_A] -= share * earlier->levers[JOINT_A];
        axis->levers[JOINT_B] -= share * earlier->levers[JOINT_B];
        axis->error -= share * earlier->error;
    }
    const double own = response(row, axis, axis);
    axis->mass = own > 1e-12 * whole ? 1 / own : 0;
}

void joint_axes_measure(JointRow *row, const SolverBody *bodies) {
    set_plain_axes(row, bodies);
    double *impulses = row->impulses;
    for (int i = 0; i < JOINT_AXES; i++) {
        separate_axis(row, i);
    }
    for (int i = 0; i < LOAD_COUNT; i++) {
        impulses[i] = row->axes[i < LOAD_MAIN ? i : LOAD_MAIN].mass > 0 ? impulses[i] : 0;
    }
    const double last = joint_last_impulse(row);
    impulses[LOAD_FIRST] += row->shares[1][0] * impulses[LOAD_SECOND] + row->shares[2][0] * last;
    impulses[LOAD_SECOND] += row->shares[2][1] * last;
}

void joint_axes_release(JointRow *row) {
    double *impulses = row->impulses;
    const double last = joint_last_impulse(row);
    impulses[LOAD_SECOND] -= row->shares[2][1] * last;
    impulses[LOAD_FIRST] -= row->shares[1][0] * impulses[LOAD_SECOND] + row->shares[2][0] * last;
}
