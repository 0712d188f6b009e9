// What a joint is: its birth, settings and readings.
#include "shared/physics/joint_set.h"
#include "shared/physics/range.h"

// In points a second squared: twice the gravity of a brisk platform game.
#define MOTOR_ACCELERATION 2000.0f
#define SPRING_SETTING_MAX 1000.0f

static Joint *joint_at(const World *world, JointId id) {
    Joint *joint = joint_set_find(world, id);
    REQUIRE(joint);
    return joint;
}

// A round body keeps no rotation of its own, but its anchors turn with it.
static Vec2 turned_with(const Body *body, Vec2 vector) {
    return rotation_apply(rotation_from_angle(body->angle), vector);
}

static Vec2 seen_from(const Body *body, Vec2 vector) {
    return rotation_apply(rotation_from_angle(-body->angle), vector);
}

static float strength_for(const Body *body, JointKind kind, Vec2 anchor) {
    const Vec2 arm = vec2_subtract(anchor, body_center(body));
    const float lever = kind == JOINT_PIN ? sqrtf(body->gyration + vec2_dot(arm, arm)) : 1;
    return lesser(body->density * body->area * MOTOR_ACCELERATION * lever, WORLD_FORCE_MAX);
}

JointOptions world_default_joint(const World *world, JointKind kind,
                                 const BodyId bodies[JOINT_ENDS], const Vec2 anchors[JOINT_ENDS]) {
    const Body *a = body_at(world, bodies[JOINT_A]);
    const Body *b = joint_body(world, bodies[JOINT_B]);
    const float for_a = strength_for(a, kind, anchors[JOINT_A]);
    const float for_b = b->flags & BODY_DYNAMIC ? strength_for(b, kind, anchors[JOINT_B]) : 0;
    const float distance = vec2_length(vec2_subtract(anchors[JOINT_A], anchors[JOINT_B]));
    return (JointOptions){.kind = kind,
                          .bodies = {bodies[JOINT_A], bodies[JOINT_B]},
                          .anchors = {anchors[JOINT_A], anchors[JOINT_B]},
                          .axis = {1, 0},
                          .settings = {.min = -INFINITY,
                                       .max = kind == JOINT_LIMIT ? distance : INFINITY,
                                       .motor_strength = a->flags & BODY_DYNAMIC || for_b == 0
                                                             ? greater(for_a, for_b)
                                                             : for_b,
                                       .length = distance,
                                       .frequency = 2,
                                       .damping = 0.3f}};
}

Status joint_check_settings(JointKind kind, const JointSettings *settings, Error *error) {
    const bool turns = kind == JOINT_PIN;
    const float fastest = turns ? WORLD_SPIN_MAX : WORLD_SPEED_MAX;
    const float lowest = kind == JOINT_SPRING || kind == JOINT_LIMIT ? 0 : -WORLD_POSITION_MAX;
    const struct {
        const char *name;
        float value;
        float low;
        float high;
    } ranges[] = {
        {"min", settings->min == -INFINITY ? 0 : settings->min, lowest, WORLD_POSITION_MAX},
        {"max", settings->max == INFINITY ? 0 : settings->max, lowest, WORLD_POSITION_MAX},
        {"motor_speed", settings->motor_speed, -fastest, fastest},
        {turns ? "max_torque" : "max_force", settings->motor_strength, 0, WORLD_FORCE_MAX},
        {"length", settings->length, 0, WORLD_POSITION_MAX},
        {"frequency", settings->frequency, 0, SPRING_SETTING_MAX},
        {"damping", settings->damping, 0, SPRING_SETTING_MAX},
    };
    Status status = STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(ranges) && status == STATUS_OK; i++) {
        status = range_check(ranges[i].name, ranges[i].value, ranges[i].low, ranges[i].high, error);
    }
    if (status == STATUS_OK && settings->min > settings->max) {
        return error_set(error, STATUS_INVALID, "min is %g, above max, which is %g; change either",
                         (double)settings->min, (double)settings->max);
    }
    return status;
}

static Status check_options(const JointOptions *options, Error *error) {
    if (options->bodies[JOINT_A] == options->bodies[JOINT_B]) {
        return error_set(error, STATUS_INVALID,
                         "a and b are the same; leave b out to join a to the world");
    }
    Status status = range_check_vector("axis", options->axis, WORLD_POSITION_MAX, error);
    for (int end = 0; end < JOINT_ENDS && status == STATUS_OK; end++) {
        status = range_check_vector("anchor", options->anchors[end], WORLD_POSITION_MAX, error);
    }
    if (status == STATUS_OK && vec2_length(options->axis) < 1e-9f) {
        return error_set(error, STATUS_INVALID,
                         "axis has no direction; use one such as { 1, 0 } or { 0, 1 }");
    }
    return status != STATUS_OK ? status
                               : joint_check_settings(options->kind, &options->settings, error);
}

static Status add_joint(World *world, Joint joint, JointId *out, Error *error) {
    joint.id = world->joints ? world->joints->last_id + 1 : 1;
    if (joint.id == 0) {
        return error_set(error, STATUS_FULL, "the match has made all the joints that it can");
    }
    const Status status = joint_set_insert(world, &joint, error);
    if (status == STATUS_OK) {
        joint_set_wake(world, &joint);
        *out = joint.id;
    }
    return status;
}

Status world_add_joint(World *world, const JointOptions *options, JointId *out, Error *error) {
    REQUIRE(options->kind < JOINT_KIND_COUNT);
    *out = 0;
    const Status status = check_options(options, error);
    if (status != STATUS_OK) {
        return status;
    }
    const Body *a = body_at(world, options->bodies[JOINT_A]);
    const Body *b = joint_body(world, options->bodies[JOINT_B]);
    const Joint joint = {
        .kind = options->kind,
        .bodies = {options->bodies[JOINT_A], options->bodies[JOINT_B]},
        .anchors = {seen_from(a, vec2_subtract(options->anchors[JOINT_A], a->position)),
                    seen_from(b, vec2_subtract(options->anchors[JOINT_B], b->position))},
        .axis = seen_from(b, vec2_unit(options->axis)),
        .rest_angle = a->angle - b->angle,
        .settings = options->settings};
    return add_joint(world, joint, out, error);
}

Status world_clone_joint(World *world, JointId id, const BodyId bodies[JOINT_ENDS], JointId *out,
                         Error *error) {
    *out = 0;
    Joint joint = *joint_at(world, id);
    joint.bodies[JOINT_A] = bodies[JOINT_A];
    joint.bodies[JOINT_B] = bodies[JOINT_B];
    return add_joint(world, joint, out, error);
}

uint32_t world_body_joints(const World *world, BodyId id, JointId *out) {
    const JointSet *set = world->joints;
    const bool is_jointed = body_at(world, id)->flags & BODY_JOINTED;
    uint32_t count = 0;
    for (const Joint *joint = is_jointed ? joint_set_first(set, id) : NULL; joint;
         joint = joint_set_next(set, joint, id)) {
        if (!joint->removed && joint->bodies[JOINT_A] == id) {
            if (out) {
                out[count] = joint->id;
            }
            count++;
        }
    }
    return count;
}

void world_remove_joint(World *world, JointId id) {
    Joint *joint = joint_set_find(world, id);
    if (joint) {
        joint_set_remove(world, joint);
    }
}

bool world_has_joint(const World *world, JointId id) {
    return joint_set_find(world, id) != NULL;
}

uint32_t world_joint_count(const World *world) {
    return world->joints ? world->joints->count : 0;
}

static Vec2 velocity_at(const Body *body, Vec2 point) {
    return vec2_add_scaled(body->velocity, vec2_left(vec2_subtract(point, body_center(body))),
                           body->spin);
}

JointState world_joint_state(const World *world, JointId id) {
    const Joint *joint = joint_at(world, id);
    const Body *a = joint_body(world, joint->bodies[JOINT_A]);
    const Body *b = joint_body(world, joint->bodies[JOINT_B]);
    const Vec2 on_a = vec2_add(a->position, turned_with(a, joint->anchors[JOINT_A]));
    const Vec2 on_b = vec2_add(b->position, turned_with(b, joint->anchors[JOINT_B]));
    JointState state = {.kind = joint->kind,
                        .owners = {a->owner, b->owner},
                        .anchors = {on_a, on_b},
                        .axis = turned_with(b, joint->axis),
                        .position = a->angle - b->angle - joint->rest_angle,
                        .speed = a->spin - b->spin,
                        .force = joint->force,
                        .torque = joint->torque};
    if (joint->kind != JOINT_PIN && joint->kind != JOINT_FIXED) {
        const Vec2 apart = vec2_subtract(on_a, on_b);
        const Vec2 along = joint->kind == JOINT_SLIDE ? state.axis : vec2_unit(apart);
        state.position = vec2_dot(along, apart);
        state.speed = vec2_dot(along, vec2_subtract(velocity_at(a, on_a), velocity_at(b, on_a)));
    }
    return state;
}

JointSettings world_joint_settings(const World *world, JointId id) {
    return joint_at(world, id)->settings;
}

static bool same_settings(const JointSettings *a, const JointSettings *b) {
    return a->min == b->min && a->max == b->max && a->motor_speed == b->motor_speed &&
           a->motor_strength == b->motor_strength && a->length == b->length &&
           a->frequency == b->frequency && a->damping == b->damping &&
           a->has_motor == b->has_motor && a->collide == b->collide;
}

Status world_set_joint(World *world, JointId id, const JointSettings *settings, Error *error) {
    Joint *joint = joint_at(world, id);
    const Status status = joint_check_settings(joint->kind, settings, error);
    if (status == STATUS_OK && !same_settings(&joint->settings, settings)) {
        joint_set_wake(world, joint);
        joint->settings = *settings;
    }
    return status;
}

Status world_set_joint_anchor(World *world, JointId id, JointEnd end, Vec2 anchor, Error *error) {
    REQUIRE(end < JOINT_ENDS);
    Joint *joint = joint_at(world, id);
    const Status status = range_check_vector("anchor", anchor, WORLD_POSITION_MAX, error);
    const Body *body = joint_body(world, joint->bodies[end]);
    const Vec2 local = seen_from(body, vec2_subtract(anchor, body->position));
    if (status == STATUS_OK &&
        (local.x != joint->anchors[end].x || local.y != joint->anchors[end].y)) {
        joint_set_wake(world, joint);
        joint->anchors[end] = local;
    }
    return status;
}

// The body's list runs from the newest joint to the oldest, so the sum is always in one order.
Vec2 world_joint_pull(const World *world, BodyId id) {
    const Body *body = body_at(world, id);
    const JointSet *set = world->joints;
    Vec2 force = {0, 0};
    for (const Joint *joint = body->flags & BODY_JOINTED ? joint_set_first(set, id) : NULL; joint;
         joint = joint_set_next(set, joint, id)) {
        if (!joint->removed) {
            force = vec2_add_scaled(force, joint->force, joint->bodies[JOINT_A] == id ? 1 : -1);
        }
    }
    return vec2_scale(force, body_inverse_mass(body));
}
