// A tick of steering: every node decides from the scene as it stands, and only then do any move.
#include "server/sim/steering_state.h"

#define FACING_RATE 12.0f        // Radians a second.
#define FACING_SPEED_SHARE 0.02f // Any slower, and the way of travel is mostly jostling.
#define STEERING_SECONDS_MIN 1e-6f

enum { SEARCH_WORK_MAX = 5000000 }; // A node of a flock takes about ten.

// Returns the categories in which any of the rest seeks neighbours.
static uint32_t drop_removed(Scene *scene) {
    Steering *steering = scene->steering;
    uint32_t categories = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < steering->entries.count; i++) {
        const SteererEntry entry = steering->entries.items[i];
        if (!state_find_node(scene, entry.id)) {
            free(entry.steerer);
            continue;
        }
        steering->entries.items[kept++] = entry;
        for (BehaviorKind kind = BEHAVIOR_ALIGN; kind < BEHAVIOR_COUNT; kind++) {
            const Behavior *behavior = &entry.steerer->options.behaviors[kind];
            categories |= behavior->weight > 0 ? behavior->category : 0;
        }
    }
    steering->entries.count = kept;
    return categories;
}

static bool gather(Scene *scene, const Node *node, uint32_t categories) {
    const uint32_t category =
        node->body ? world_body_settings(scene->world, node->body).category : 0;
    if (category & categories) {
        const Bearing bearing = steering_bearing(scene, node);
        if (!array_push(&scene->steering->crowd.members,
                        (CrowdMember){node->id, category, bearing.position, bearing.velocity})) {
            return false;
        }
    }
    const Node *child = node->bodies_below ? node->first_child : NULL;
    while (child && gather(scene, child, categories)) {
        child = child->next;
    }
    return !child;
}

// The short way round, and counting whole turns, so that clients never see it spin back.
static float turn_towards(float rotation, Vec2 way, float art_angle, float most) {
    const Vec2 seen = rotation_unapply(rotation_from_angle(rotation + art_angle), way);
    const float turn = rotation_angle((Rotation){seen.x, seen.y});
    return fabsf(turn) > 1e-4f ? rotation + within(turn, most) : rotation;
}

static void decide(const Scene *scene, Steerer *steerer, float seconds, uint64_t *work) {
    const Node *node = state_node(scene, steerer->id);
    const SteeringOptions *options = &steerer->options;
    const Bearing own = steering_bearing(scene, node);
    const Vec2 wish = steering_wish(scene, node, steerer, own, seconds, work);
    const Vec2 change = vec2_subtract(wish, own.velocity);
    const Vec2 velocity =
        vec2_add(own.velocity, vec2_limit(change, options->acceleration * seconds));

    Vec2 local = velocity;
    if (node->parent->parent) {
        Transform inverse;
        const bool flat = !transform_invert(geometry_space(node->parent).transform, &inverse);
        local = transform_vector(inverse, velocity);
        local = flat || !isfinite(vec2_length(local)) ? (Vec2){0, 0} : local;
    }
    float rotation = node->appearance.numbers[NUMBER_ROTATION];
    if (options->faces && vec2_length(velocity) > FACING_SPEED_SHARE * options->speed &&
        vec2_length(local) > 0) {
        rotation = turn_towards(rotation, local, options->art_angle, FACING_RATE * seconds);
    }
    steerer->next =
        (Decision){velocity, vec2_add_scaled(state_pair(node, NUMBER_X), local, seconds), rotation};
}

static Status act(Scene *scene, Steerer *steerer, Error *error) {
    Node *node = state_node(scene, steerer->id);
    const Decision *next = &steerer->next;
    const bool moving = next->velocity.x != 0 || next->velocity.y != 0;
    FieldSet fields = 0;
    Status status = STATUS_OK;
    steerer->velocity = vec2_limit(next->velocity, STEERING_SPEED_MAX);
    if (node->body) {
        // A body that is content to stand still is left alone, so that it can sleep.
        const Vec2 before = world_body_state(scene->world, node->body).velocity;
        if (moving || before.x != 0 || before.y != 0) {
            status = world_set_velocity(scene->world, node->body, steerer->velocity, error);
        }
    } else if (moving) {
        state_store(scene, node, NUMBER_X, (double)next->position.x);
        state_store(scene, node, NUMBER_Y, (double)next->position.y);
        fields |= FIELDS_POSITION;
    }
    if (steerer->options.faces && next->rotation != node->appearance.numbers[NUMBER_ROTATION]) {
        state_store(scene, node, NUMBER_ROTATION, (double)next->rotation);
        fields |= FIELD_OF_NUMBER(NUMBER_ROTATION);
    }
    if (steerer->options.faces && node->body && status == STATUS_OK &&
        world_body_state(scene->world, node->body).spin != 0) {
        status = world_set_spin(scene->world, node->body, 0, error);
    }
    return status == STATUS_OK ? body_follow(scene, node, fields, FOLLOW_CARRY, error) : status;
}

Status steering_step(Scene *scene, float seconds, Error *error) {
    Steering *steering = scene->steering;
    const uint32_t categories = drop_removed(scene);
    if (steering->entries.count == 0) {
        steering_free(scene);
        return STATUS_OK;
    }
    if (seconds < STEERING_SECONDS_MIN) {
        return STATUS_OK;
    }
    steering->crowd.members.count = 0;
    if ((categories && !gather(scene, scene->root, categories)) || !crowd_index(&steering->crowd)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to find steered nodes' neighbours");
    }
    uint64_t work = 0;
    for (uint32_t i = 0; i < steering->entries.count; i++) {
        decide(scene, steering->entries.items[i].steerer, seconds, &work);
        if (work > SEARCH_WORK_MAX) {
            return error_set(error, STATUS_FULL,
                             "finding the neighbours of %u steered nodes takes too long; steer "
                             "fewer, or lower their `neighbors` or `within`",
                             steering->entries.count);
        }
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < steering->entries.count && status == STATUS_OK; i++) {
        status = act(scene, steering->entries.items[i].steerer, error);
    }
    return status;
}
