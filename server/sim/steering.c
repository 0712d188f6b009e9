// Which nodes are steered, and how.
#include "server/sim/steering_state.h"
#include "shared/base/hash.h"

enum { WEIGHT_MAX = 1000, TURN_MAX = 100 };

SteeringOptions steering_default_options(float speed) {
    SteeringOptions options = {.speed = speed, .acceleration = 4 * speed, .neighbors = 8};
    for (BehaviorKind kind = 0; kind < BEHAVIOR_COUNT; kind++) {
        options.behaviors[kind].within = kind < BEHAVIOR_ALIGN ? NUMBER_LIMIT : 100;
    }
    options.behaviors[BEHAVIOR_SEPARATE].within = 40;
    options.behaviors[BEHAVIOR_WANDER].turn = 3;
    return options;
}

const char *steering_behavior_name(BehaviorKind kind) {
    static const char *const names[BEHAVIOR_COUNT] = {
        "seek", "flee", "arrive", "pursue", "evade", "wander", "align", "cohere", "separate"};
    REQUIRE(kind < BEHAVIOR_COUNT);
    return names[kind];
}

typedef struct {
    const char *name;
    float value;
    float most;
} Amount;

static Status check_amounts(const Amount *amounts, size_t count, Error *error) {
    Status status = STATUS_OK;
    for (size_t i = 0; i < count && status == STATUS_OK; i++) {
        status = node_check_range(amounts[i].name, (double)amounts[i].value,
                                  (double)amounts[i].most, error);
    }
    return status;
}

static Status check_behavior(const Behavior *behavior, BehaviorKind kind, Error *error) {
    const Amount amounts[] = {
        {"weight", behavior->weight, WEIGHT_MAX},
        {"within", behavior->within, NUMBER_LIMIT},
        {"stop", behavior->stop, NUMBER_LIMIT},
        {"turn", behavior->turn, TURN_MAX},
        {"the size of x", fabsf(behavior->point.x), NUMBER_LIMIT},
        {"the size of y", fabsf(behavior->point.y), NUMBER_LIMIT},
    };
    const Status status = check_amounts(amounts, COUNT_OF(amounts), error);
    return status == STATUS_OK ? status
                               : error_prefix(error, status, "%s: ", steering_behavior_name(kind));
}

static Status check_options(const SteeringOptions *options, Error *error) {
    if (options->neighbors < 1 || options->neighbors > CROWD_NEIGHBORS_MAX) {
        return error_set(error, STATUS_INVALID, "neighbors is %u; use 1 to %d", options->neighbors,
                         CROWD_NEIGHBORS_MAX);
    }
    const Amount amounts[] = {
        {"speed", options->speed, STEERING_SPEED_MAX},
        {"acceleration", options->acceleration, NUMBER_LIMIT},
        {"the size of face", fabsf(options->art_angle), NUMBER_LIMIT},
    };
    Status status = check_amounts(amounts, COUNT_OF(amounts), error);
    for (BehaviorKind kind = 0; kind < BEHAVIOR_COUNT && status == STATUS_OK; kind++) {
        status = check_behavior(&options->behaviors[kind], kind, error);
    }
    return status;
}

// Where the node's entry is, or would go.
static uint32_t place_of(const Steering *steering, NodeId id) {
    uint32_t low = 0;
    for (uint32_t high = steering->entries.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (steering->entries.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Steerer *steering_find(const Scene *scene, NodeId id) {
    const Steering *steering = scene->steering;
    if (!steering) {
        return NULL;
    }
    const uint32_t place = place_of(steering, id);
    return place < steering->entries.count && steering->entries.items[place].id == id
               ? steering->entries.items[place].steerer
               : NULL;
}

static Steerer *add_steerer(Scene *scene, NodeId id) {
    if (!scene->steering) {
        scene->steering = calloc(1, sizeof *scene->steering);
    }
    Steering *steering = scene->steering;
    Steerer *steerer = malloc(sizeof *steerer);
    if (!steering || !steerer ||
        !array_reserve(&steering->entries, (size_t)steering->entries.count + 1)) {
        free(steerer);
        return NULL;
    }
    const uint32_t place = place_of(steering, id);
    SteererEntry *entry = &steering->entries.items[place];
    memmove(entry + 1, entry, (steering->entries.count++ - place) * sizeof *entry);
    *entry = (SteererEntry){id, steerer};
    *steerer =
        (Steerer){.id = id, .random = {hash_add(hash_add(scene->options.seed, id), scene->tick)}};
    steerer->course = rotation_apply(
        rotation_from_angle(random_between(&steerer->random, 0, 2 * (float)ELEMENTARY_PI)),
        (Vec2){1, 0});
    return steerer;
}

Status steering_start(Scene *scene, NodeId id, const SteeringOptions *options, Error *error) {
    if (!state_node(scene, id)->parent) {
        return error_set(error, STATUS_INVALID,
                         "the scene and the huds cannot move; steer a node that is in one");
    }
    const Status status = check_options(options, error);
    if (status != STATUS_OK) {
        return status;
    }
    Steerer *steerer = steering_find(scene, id);
    steerer = steerer ? steerer : add_steerer(scene, id);
    if (!steerer) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to steer a node");
    }
    for (size_t i = 0; i < COUNT_OF(steerer->sightings); i++) {
        const Behavior *behavior = &options->behaviors[BEHAVIOR_PURSUE + i];
        if (behavior->weight == 0 ||
            behavior->node != steerer->options.behaviors[BEHAVIOR_PURSUE + i].node) {
            steerer->sightings[i] = (Sighting){0};
        }
    }
    steerer->options = *options;
    return STATUS_OK;
}

void steering_stop(Scene *scene, NodeId id) {
    if (!steering_find(scene, id)) {
        return;
    }
    Steering *steering = scene->steering;
    const uint32_t place = place_of(steering, id);
    SteererEntry *entry = &steering->entries.items[place];
    free(entry->steerer);
    memmove(entry, entry + 1, (--steering->entries.count - place) * sizeof *entry);

    const BodyId body = state_node(scene, id)->body;
    if (body && !world_body_settings(scene->world, body).dynamic) {
        Error error;
        REQUIRE(world_set_velocity(scene->world, body, (Vec2){0, 0}, &error) == STATUS_OK);
    }
}

Bearing steering_bearing(const Scene *scene, const Node *node) {
    Bearing bearing = {0};
    if (node->parent) {
        bearing.position = state_pair(node, NUMBER_X);
    }
    if (node->parent && node->parent->parent) {
        // Scales multiply down the tree, and may run away.
        const Vec2 at = transform_point(geometry_space(node->parent).transform, bearing.position);
        bearing.position = (Vec2){within(at.x, NUMBER_LIMIT), within(at.y, NUMBER_LIMIT)};
    }
    if (node->body) {
        bearing.velocity = world_body_state(scene->world, node->body).velocity;
    } else {
        const Steerer *steerer = steering_find(scene, node->id);
        bearing.velocity = steerer ? steerer->velocity : bearing.velocity;
    }
    return bearing;
}

size_t steering_bytes(const Scene *scene) {
    const Steering *steering = scene->steering;
    return !steering
               ? 0
               : sizeof *steering + steering->entries.capacity * sizeof(SteererEntry) +
                     steering->entries.count * sizeof(Steerer) + crowd_bytes(&steering->crowd);
}

void steering_free(Scene *scene) {
    Steering *steering = scene->steering;
    if (!steering) {
        return;
    }
    for (uint32_t i = 0; i < steering->entries.count; i++) {
        free(steering->entries.items[i].steerer);
    }
    array_free(&steering->entries);
    crowd_free(&steering->crowd);
    free(steering);
    scene->steering = NULL;
}
