// Soft contacts in substeps, with warm starting and a relaxing pass. Contacts are coloured so
// that no two of one colour share a dynamic body, and each colour is solved a row at a time.
// Joints are solved one at a time, before the contacts of each pass.
#include "shared/physics/joint_rows.h"
#include "shared/physics/kernels.h"

enum {
    SUBSTEPS = 4,
    COLORS = 16, // Colour 0 is for contacts that no other would take; each has a row to itself.
    NO_GROUP = 2 * COLORS,
    ROW_ALIGNMENT = 64,
};

#define CONTACT_HERTZ_MAX 60.0f
#define CONTACT_DAMPING_RATIO 10.0f
#define JOINT_HERTZ_MAX 120.0f
#define JOINT_DAMPING_RATIO 2.0f

// What goes with a SolverBody, apart so that the rows find their bodies close together.
typedef struct {
    Quad gain; // In one substep.
    float max_speed;
    uint32_t motion;
    uint32_t colors; // Those of its contacts.
} BodyExtra;

struct Solver {
    ARRAY(SolverBody) bodies;
    ARRAY(BodyExtra) extras;
    ARRAY(uint8_t) groups; // For each contact, its colour twice over, and one more for one point.
    ARRAY(Contact *) lanes;
    ARRAY(uint8_t) row_memory;
    Contact nothing;   // For the lanes that have none.
    bool limits_speed; // Some body has a max_speed.
};

Solver *solver_create(void) {
    return calloc(1, sizeof(Solver));
}

void solver_destroy(Solver *solver) {
    if (solver) {
        array_free(&solver->bodies);
        array_free(&solver->extras);
        array_free(&solver->groups);
        array_free(&solver->lanes);
        array_free(&solver->row_memory);
        free(solver);
    }
}

static inline BodyExtra *enter_body(Solver *solver, Motion *motions, uint32_t index) {
    Motion *motion = &motions[index];
    if (index != 0 && motion->solver_index == 0) {
        const uint32_t at = motion->solver_index = solver->bodies.count++;
        const Quad gain = {motion->gain.x, motion->gain.y, motion->spin_gain, 0};
        solver->bodies.items[at] =
            (SolverBody){.velocity = {motion->velocity.x, motion->velocity.y, motion->spin, 0}};
        solver->extras.items[at] =
            (BodyExtra){gain * (1.0f / SUBSTEPS), motion->max_speed, index, 0};
        solver->limits_speed |= motion->max_speed < WORLD_SPEED_MAX;
    }
    return &solver->extras.items[motion->solver_index];
}

// Walls take the last colours: what is solved last holds best.
static inline uint32_t choose_color(uint32_t taken, bool wall) {
    const uint32_t free_colors = ~taken & ((1U << COLORS) - 2);
    if (free_colors == 0) {
        return 0;
    }
    return (uint32_t)(wall ? 31 - __builtin_clz(free_colors) : __builtin_ctz(free_colors));
}

// Enters the bodies and colours the contacts, counting those of each group.
static void color_contacts(Solver *solver, WorldScratch *scratch, uint32_t *restrict counts) {
    Motion *motions = scratch->motions.items;
    const Contact *contact = scratch->contacts.items;
    uint8_t *restrict groups = solver->groups.items;
    for (uint32_t i = 0, count = scratch->contacts.count; i < count; i++, contact++) {
        prefetch_ahead(&scratch->contacts, i);
        prefetch_ahead(&scratch->motions, contact->motion_b);
        if (!contact->needs_solver) {
            groups[i] = NO_GROUP;
            continue;
        }
        BodyExtra *a = enter_body(solver, motions, contact->motion_a);
        BodyExtra *b = enter_body(solver, motions, contact->motion_b);
        const bool wall = lesser(contact->inverse_mass_a, contact->inverse_mass_b) <= 0;
        const uint32_t color = choose_color(a->colors | b->colors, wall);
        a->colors |= (uint32_t)motions[contact->motion_a].movable << color;
        b->colors |= (uint32_t)motions[contact->motion_b].movable << color;
        const uint32_t group = 2 * color + ((color != 0) & (contact->point_count == 1));
        groups[i] = (uint8_t)group;
        counts[group]++;
    }
}

static bool arrange_rows(Solver *solver, WorldScratch *scratch, Rows *rows) {
    uint32_t next[NO_GROUP] = {0};
    color_contacts(solver, scratch, next);
    const uint32_t width = scratch->kernels->rows->lanes;
    uint32_t lane_count = 0;
    for (int group = 0; group < NO_GROUP; group += 2) {
        const uint32_t count = next[group] + next[group + 1];
        next[group + 1] = lane_count + next[group];
        next[group] = lane_count;
        lane_count += group == 0 ? count * width : (count + width - 1) / width * width;
    }
    rows->row_count = lane_count / width;
    if (!array_reserve(&solver->lanes, lane_count + 1) ||
        !array_reserve(&solver->row_memory,
                       rows->row_count * scratch->kernels->rows->row_bytes + ROW_ALIGNMENT)) {
        return false;
    }
    Contact **lanes = solver->lanes.items;
    solver->nothing = (Contact){0};
    for (uint32_t i = 0; i < lane_count; i++) {
        lanes[i] = &solver->nothing;
    }
    for (uint32_t i = 0, count = scratch->contacts.count; i < count; i++) {
        const uint32_t group = solver->groups.items[i];
        if (group != NO_GROUP) {
            lanes[next[group]] = &scratch->contacts.items[i];
            next[group] += group == 0 ? width : 1;
        }
    }
    uint8_t *memory = solver->row_memory.items;
    rows->rows = memory + (0 - (uintptr_t)memory) % ROW_ALIGNMENT;
    rows->lanes = lanes;
    return true;
}

static Softness softness_of(float hertz, float damping_ratio, float seconds) {
    const float frequency = 2 * (float)ELEMENTARY_PI * hertz;
    const float damping = 2 * damping_ratio + seconds * frequency;
    return (Softness){frequency / damping, 1 / (1 + seconds * frequency * damping)};
}

static JointRows enter_joints(Solver *solver, WorldScratch *scratch, float seconds) {
    Motion *motions = scratch->motions.items;
    for (uint32_t i = 0; i < scratch->joint_rows.count; i++) {
        for (int end = 0; end < JOINT_ENDS; end++) {
            JointSide *side = &scratch->joint_rows.items[i].sides[end];
            enter_body(solver, motions, side->motion);
            motion_may_stray(scratch, side->motion);
            side->solver_index = motions[side->motion].solver_index;
        }
    }
    // At twice this, a loaded bridge never stops ringing.
    const float hertz = lesser(0.25f / seconds, JOINT_HERTZ_MAX);
    return (JointRows){scratch->joint_rows.items, scratch->joint_rows.count, solver->bodies.items,
                       (double)seconds, softness_of(hertz, JOINT_DAMPING_RATIO, seconds)};
}

static void accelerate(Solver *solver) {
    SolverBody *bodies = solver->bodies.items;
    const BodyExtra *extras = solver->extras.items;
    const uint32_t count = solver->bodies.count;
    for (uint32_t i = 1; i < count; i++) {
        bodies[i].velocity += extras[i].gain;
    }
    for (uint32_t i = 1; solver->limits_speed && i < count; i++) {
        const Vec2 velocity =
            vec2_limit((Vec2){bodies[i].velocity[0], bodies[i].velocity[1]}, extras[i].max_speed);
        bodies[i].velocity[0] = velocity.x;
        bodies[i].velocity[1] = velocity.y;
    }
}

static void advance(Solver *solver, float seconds) {
    SolverBody *bodies = solver->bodies.items;
    for (uint32_t i = 1, count = solver->bodies.count; i < count; i++) {
        bodies[i].travel += bodies[i].velocity * seconds;
    }
}

static void hand_back(const Solver *solver, Motion *motions, float seconds) {
    const float furthest = WORLD_SPEED_MAX * seconds;
    for (uint32_t i = 1; i < solver->bodies.count; i++) {
        prefetch_record(&motions[item_ahead(&solver->extras, i, PREFETCH_AHEAD)->motion]);
        const Quad velocity = solver->bodies.items[i].velocity;
        const Quad travel = solver->bodies.items[i].travel;
        Motion *motion = &motions[solver->extras.items[i].motion];
        if (motion->movable) {
            motion->velocity =
                (Vec2){within(velocity[0], WORLD_SPEED_MAX), within(velocity[1], WORLD_SPEED_MAX)};
            motion->spin = within(velocity[2], WORLD_SPIN_MAX);
            motion->gain = (Vec2){0, 0};
            motion->spin_gain = 0;
            motion->travel = (Vec2){within(travel[0], furthest), within(travel[1], furthest)};
            motion->turn = within(travel[2], WORLD_SPIN_MAX * seconds);
        }
    }
}

bool solver_run(Step *step) {
    WorldScratch *scratch = step->scratch;
    Solver *solver = scratch->solver;
    if (!array_reserve(&solver->bodies, scratch->motions.count) ||
        !array_reserve(&solver->groups, scratch->contacts.count) ||
        !array_reserve(&solver->extras, scratch->motions.count)) {
        return false;
    }
    solver->bodies.count = 1;
    solver->bodies.items[0] = (SolverBody){.velocity = {0}};
    solver->extras.items[0] = (BodyExtra){.gain = {0}};
    solver->limits_speed = false;

    // A spring needs several substeps to each swing if it is to be stable.
    const float seconds = step->seconds / SUBSTEPS;
    const float hertz = lesser(0.125f / seconds, CONTACT_HERTZ_MAX);
    Rows rows = {.motions = scratch->motions.items,
                 .bodies = solver->bodies.items,
                 .substeps_per_second = 1 / seconds,
                 .between_bodies = softness_of(hertz, CONTACT_DAMPING_RATIO, seconds),
                 .against_walls = softness_of(2 * hertz, CONTACT_DAMPING_RATIO, seconds)};
    if (!arrange_rows(solver, scratch, &rows)) {
        return false;
    }
    const RowKernel *kernel = scratch->kernels->rows;
    const JointRows joints = enter_joints(solver, scratch, seconds);
    solver->extras.count = solver->bodies.count;
    joint_rows_pack(&joints);
    kernel->pack(&rows);
    for (int substep = 0; substep < SUBSTEPS; substep++) {
        accelerate(solver);
        joint_rows_warm_start(&joints);
        kernel->warm_start(&rows);
        joint_rows_push(&joints);
        kernel->push(&rows);
        advance(solver, seconds);
        joint_rows_relax(&joints);
        kernel->relax(&rows);
    }
    joint_rows_unpack(&joints, (double)step->seconds);
    kernel->unpack(&rows);
    hand_back(solver, scratch->motions.items, step->seconds);
    return true;
}
