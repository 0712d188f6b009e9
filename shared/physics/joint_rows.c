#include "shared/physics/joint_rows.h"

// A limit that is further overshot than this, in points and radians, mends no faster.
#define OVERSHOOT_MAX 32.0
#define ANGULAR_OVERSHOOT_MAX 0.5

// A motor this near its limit, in points or radians, has finished.
#define ARRIVED 0.002

typedef struct {
    double x;
    double y;
    double spin;
} Velocity;

// One joint while it is being solved.
typedef struct {
    JointRow *row;
    Velocity a;
    Velocity b;
    double seconds;
    double rate; // Both are zero when relaxing.
    double give;
} Visit;

static inline Velocity load_velocity(const SolverBody *body) {
    return (Velocity){(double)body->velocity[0], (double)body->velocity[1],
                      (double)body->velocity[2]};
}

static inline void store_velocity(SolverBody *bodies, const JointSide *side, Velocity velocity) {
    if (side->inverse_mass > 0) {
        bodies[side->solver_index].velocity =
            (Quad){(float)joint_within(velocity.x, (double)WORLD_SPEED_MAX),
                   (float)joint_within(velocity.y, (double)WORLD_SPEED_MAX),
                   (float)joint_within(velocity.spin, (double)WORLD_SPIN_MAX), 0};
    }
}

static inline Visit begin_visit(const JointRows *rows, JointRow *row) {
    return (Visit){.row = row,
                   .a = load_velocity(&rows->bodies[row->sides[JOINT_A].solver_index]),
                   .b = load_velocity(&rows->bodies[row->sides[JOINT_B].solver_index]),
                   .seconds = rows->seconds};
}

static inline void end_visit(const JointRows *rows, const Visit *visit) {
    store_velocity(rows->bodies, &visit->row->sides[JOINT_A], visit->a);
    store_velocity(rows->bodies, &visit->row->sides[JOINT_B], visit->b);
}

static inline double speed_along(const Visit *visit, const JointAxis *axis) {
    return (visit->a.x - visit->b.x) * axis->x + (visit->a.y - visit->b.y) * axis->y +
           (visit->a.spin * axis->levers[JOINT_A] - visit->b.spin * axis->levers[JOINT_B]);
}

static inline void apply(Visit *visit, const JointAxis *axis, double impulse) {
    const JointSide *a = &visit->row->sides[JOINT_A];
    const JointSide *b = &visit->row->sides[JOINT_B];
    visit->a.x += impulse * a->inverse_mass * axis->x;
    visit->a.y += impulse * a->inverse_mass * axis->y;
    visit->a.spin += impulse * a->inverse_inertia * axis->levers[JOINT_A];
    visit->b.x -= impulse * b->inverse_mass * axis->x;
    visit->b.y -= impulse * b->inverse_mass * axis->y;
    visit->b.spin -= impulse * b->inverse_inertia * axis->levers[JOINT_B];
}

static inline void change_impulse(Visit *visit, int index, double impulse) {
    apply(visit, &visit->row->axes[index], impulse - visit->row->impulses[index]);
    visit->row->impulses[index] = impulse;
}

static inline void solve_lock(Visit *visit, int index) {
    const JointAxis *axis = &visit->row->axes[index];
    const double excess = speed_along(visit, axis) + visit->rate * axis->error;
    change_impulse(visit, index,
                   (1 - visit->give) * (visit->row->impulses[index] - axis->mass * excess));
}

static void solve_motor(Visit *visit, const JointSettings *settings) {
    const JointAxis *axis = &visit->row->axes[LOAD_MAIN];
    // Asking for no more than the limits allow keeps a strong motor from forcing them.
    const double least = ((double)settings->min - axis->error) / visit->seconds;
    const double most = ((double)settings->max - axis->error) / visit->seconds;
    double wanted = (double)settings->motor_speed;
    if (wanted > 0 && wanted > most) {
        wanted = most > 0 ? most : 0;
    } else if (wanted < 0 && wanted < least) {
        wanted = least < 0 ? least : 0;
    }
    const double impulse =
        visit->row->impulses[LOAD_MAIN] - axis->mass * (speed_along(visit, axis) - wanted);
    change_impulse(visit, LOAD_MAIN,
                   joint_within(impulse, (double)settings->motor_strength * visit->seconds));
}

// Looking a whole substep ahead is always stable, but drains a spring that has no damping. So it
// looks ahead only as far as its stiffness calls for.
static void solve_spring(Visit *visit, const JointSettings *settings) {
    const JointRow *row = visit->row;
    const JointAxis *axis = &row->axes[LOAD_MAIN];
    const double mass = 1 / (row->sides[JOINT_A].inverse_mass + row->sides[JOINT_B].inverse_mass);
    const double leverage = mass / axis->mass;
    const double phase = 2 * ELEMENTARY_PI * (double)settings->frequency * visit->seconds;
    const double ahead = joint_within(2 * phase * sqrt(leverage), 1);
    const double drag = phase * (2 * (double)settings->damping + ahead * phase);
    const double pull = phase * phase * (axis->error - (double)settings->length) / visit->seconds;
    change_impulse(visit, LOAD_MAIN,
                   (drag * leverage * row->impulses[LOAD_MAIN] -
                    mass * (pull + drag * speed_along(visit, axis))) /
                       (1 + drag * leverage));
}

// `sign` is the way that it pushes.
static void solve_limit(Visit *visit, int load, double sign, float limit) {
    JointRow *row = visit->row;
    const JointAxis *axis = &row->axes[LOAD_MAIN];
    const double gap = sign * (axis->error - (double)limit);
    const double deepest = row->joint->kind == JOINT_PIN ? ANGULAR_OVERSHOOT_MAX : OVERSHOOT_MAX;
    const double allowed =
        gap > 0 ? gap / visit->seconds : visit->rate * joint_within(gap, deepest);
    const double firmness = gap > 0 ? 1 : 1 - visit->give;
    const double wanted =
        firmness * (row->impulses[load] - axis->mass * (sign * speed_along(visit, axis) + allowed));
    const double impulse = wanted > 0 ? wanted : 0;
    apply(visit, axis, sign * (impulse - row->impulses[load]));
    row->impulses[load] = impulse;
}

static inline bool has_motor(const Joint *joint) {
    return joint->settings.has_motor && (joint->kind == JOINT_PIN || joint->kind == JOINT_SLIDE);
}

bool joint_row_is_driving(const JointRow *row) {
    const JointSettings *settings = &row->joint->settings;
    const double position = row->axes[LOAD_MAIN].error;
    if (!has_motor(row->joint) || settings->motor_speed == 0) {
        return false;
    }
    return settings->motor_speed > 0 ? position < (double)settings->max - ARRIVED
                                     : position > (double)settings->min + ARRIVED;
}

static void solve_position(Visit *visit) {
    const Joint *joint = visit->row->joint;
    if (joint->kind == JOINT_FIXED) {
        solve_lock(visit, LOAD_MAIN);
        return;
    }
    if (has_motor(joint)) {
        solve_motor(visit, &joint->settings);
    } else if (joint->kind == JOINT_SPRING && visit->rate > 0) {
        solve_spring(visit, &joint->settings);
    }
    if (joint->settings.min > -INFINITY) {
        solve_limit(visit, LOAD_LOWER, 1, joint->settings.min);
    }
    if (joint->settings.max < INFINITY) {
        solve_limit(visit, LOAD_UPPER, -1, joint->settings.max);
    }
}

static void solve(const JointRows *rows, JointRow *row, Softness softness) {
    Visit visit = begin_visit(rows, row);
    visit.rate = (double)softness.rate;
    visit.give = (double)softness.give;
    for (int i = 0; i < LOAD_MAIN; i++) {
        if (row->axes[i].mass > 0) {
            solve_lock(&visit, i);
        }
    }
    if (row->axes[LOAD_MAIN].mass > 0) {
        solve_position(&visit);
    }
    end_visit(rows, &visit);
}

// There and back, so that a load reaches both ends of a chain, whichever way it was built.
static void solve_all(const JointRows *rows, Softness softness) {
    for (uint32_t i = 0; i < rows->count; i++) {
        solve(rows, &rows->rows[i], softness);
    }
    for (uint32_t i = rows->count; i-- > 0;) {
        solve(rows, &rows->rows[i], softness);
    }
}

void joint_rows_pack(const JointRows *rows) {
    for (uint32_t i = 0; i < rows->count; i++) {
        JointRow *row = &rows->rows[i];
        const Joint *joint = row->joint;
        const bool used[LOAD_COUNT] = {
            true, true,
            has_motor(joint) || joint->kind == JOINT_FIXED || joint->kind == JOINT_SPRING,
            joint->settings.min > -INFINITY, joint->settings.max < INFINITY};
        for (int load = 0; load < LOAD_COUNT; load++) {
            row->impulses[load] = used[load] ? (double)joint->loads[load] * rows->seconds : 0;
        }
        joint_axes_measure(row, rows->bodies);
    }
}

static inline double impulse_along(const JointRow *row, int index) {
    return index == LOAD_MAIN ? joint_last_impulse(row) : row->impulses[index];
}

void joint_rows_warm_start(const JointRows *rows) {
    for (uint32_t i = 0; i < rows->count; i++) {
        JointRow *row = &rows->rows[i];
        Visit visit = begin_visit(rows, row);
        for (int index = 0; index < JOINT_AXES; index++) {
            apply(&visit, &row->axes[index], impulse_along(row, index));
        }
        end_visit(rows, &visit);
    }
}

void joint_rows_push(const JointRows *rows) {
    solve_all(rows, rows->softness);
}

void joint_rows_relax(const JointRows *rows) {
    for (uint32_t i = 0; i < rows->count; i++) {
        joint_axes_release(&rows->rows[i]);
        joint_axes_measure(&rows->rows[i], rows->bodies);
    }
    solve_all(rows, (Softness){0, 0});
    for (uint32_t i = 0; i < rows->count; i++) {
        JointRow *row = &rows->rows[i];
        for (int index = 0; index < JOINT_AXES; index++) {
            row->total_x += row->axes[index].x * impulse_along(row, index);
            row->total_y += row->axes[index].y * impulse_along(row, index);
        }
        const double last = joint_last_impulse(row);
        if (row->joint->kind == JOINT_SLIDE) {
            const double second = row->impulses[LOAD_SECOND] - row->shares[2][1] * last;
            row->total_turning +=
                row->impulses[LOAD_FIRST] - row->shares[1][0] * second - row->shares[2][0] * last;
        } else if (row->joint->kind == JOINT_PIN || row->joint->kind == JOINT_FIXED) {
            row->total_turning += last;
        }
    }
}

static float load_of(double impulse, double seconds) {
    return (float)joint_within(impulse / seconds, (double)JOINT_LOAD_MAX);
}

void joint_rows_unpack(const JointRows *rows, double step_seconds) {
    for (uint32_t i = 0; i < rows->count; i++) {
        JointRow *row = &rows->rows[i];
        Joint *joint = row->joint;
        joint_axes_release(row);
        for (int load = 0; load < LOAD_COUNT; load++) {
            joint->loads[load] = load_of(row->impulses[load], rows->seconds);
        }
        joint->force =
            (Vec2){load_of(row->total_x, step_seconds), load_of(row->total_y, step_seconds)};
        joint->torque = load_of(row->total_turning, step_seconds);
    }
}
