#include "server/sim/body.h"

#include "server/sim/state.h"

typedef struct {
    Vec2 position;
    float rotation;
} Pose;

World *body_world(const Scene *scene) {
    return scene->world;
}

BodyId body_of(const Scene *scene, NodeId id) {
    return state_node(scene, id)->body;
}

static Pose pose_of(const Node *node) {
    if (!node->parent) {
        return (Pose){0};
    }
    const Pose own = {state_pair(node, NUMBER_X), node->appearance.numbers[NUMBER_ROTATION]};
    if (!node->parent->parent) {
        return own;
    }
    const Space space = geometry_space(node->parent);
    return (Pose){transform_point(space.transform, own.position),
                  space.rotation + space.handedness * own.rotation};
}

void body_pull_node(Scene *scene, Node *node) {
    if (!node->parent) {
        return;
    }
    const BodyState state = world_body_state(scene->world, node->body);
    const Space space = geometry_space(node->parent);
    Transform inverse;
    if (transform_invert(space.transform, &inverse)) {
        const Vec2 position =
            transform_vector(inverse, vec2_subtract(state.position, space.transform.origin));
        state_store(scene, node, NUMBER_X, (double)position.x);
        state_store(scene, node, NUMBER_Y, (double)position.y);
    }
    state_store(scene, node, NUMBER_ROTATION,
                (double)((state.rotation - space.rotation) * space.handedness));
}

static float within_world(float coordinate) {
    const float limit = NUMBER_LIMIT;
    return coordinate > limit ? limit : coordinate >= -limit ? coordinate : -limit;
}

static Status push_body(Scene *scene, const Node *node, FieldSet fields, Follow how, Error *error) {
    const Pose pose = pose_of(node);
    if (how != FOLLOW_CARRY) {
        return world_place_body(scene->world, node->body, pose.position, pose.rotation, error);
    }
    if (!(fields & FIELDS_POSITION)) {
        return world_turn_body(scene->world, node->body, pose.rotation, error);
    }
    // Scales multiply down the tree, and one that runs away is no reason to end a match.
    const Vec2 position = {within_world(pose.position.x), within_world(pose.position.y)};
    return world_move_body(scene->world, node->body, position, pose.rotation, error);
}

Status body_follow_below(Scene *scene, Node *node, Follow how, Error *error) {
    Status status = STATUS_OK;
    for (Node *child = node->first_child; child && status == STATUS_OK; child = child->next) {
        scene->work +=
            WORK_TO_VISIT + (child->body ? WORK_TO_MOVE_BODY + (uint64_t)child->depth : 0);
        if (child->body && how != FOLLOW_REPARENT &&
            world_body_settings(scene->world, child->body).dynamic) {
            body_pull_node(scene, child);
        } else if (child->body) {
            status = push_body(scene, child, FIELDS_POSE, how, error);
        }
        if (child->bodies_below && status == STATUS_OK) {
            status = body_follow_below(scene, child, how, error);
        }
    }
    return status;
}

Status body_follow(Scene *scene, Node *node, FieldSet fields, Follow how, Error *error) {
    Status status = STATUS_OK;
    if (node->parent && node->body && fields & FIELDS_POSE) {
        status = push_body(scene, node, fields, how, error);
    }
    if (node->parent && node->bodies_below && fields & FIELDS_SPACE && status == STATUS_OK) {
        status = body_follow_below(scene, node, how, error);
    }
    return status;
}

void body_count_below(Node *first_ancestor, int64_t change) {
    for (Node *above = first_ancestor; above; above = above->parent) {
        above->bodies_below = (uint32_t)(above->bodies_below + change);
    }
}

void body_remove(Scene *scene, Node *node) {
    if (node->body) {
        world_remove_body(scene->world, node->body);
        body_count_below(node->parent, -1);
        free(node->listeners);
        node->listeners = NULL;
        node->body = 0;
    }
}

void body_detach(Scene *scene, NodeId id) {
    body_remove(scene, state_node(scene, id));
}

// An owner has one body at a time, so a replacement is first tried in a world of its own.
static Status check_replacement(const BodyOptions *options, Error *error) {
    World *trial = world_create();
    if (!trial) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a body");
    }
    BodyId body;
    const Status status = world_add_body(trial, options, &body, error);
    world_destroy(trial);
    return status;
}

Status body_attach(Scene *scene, NodeId id, const BodyOptions *options, Error *error) {
    Node *node = state_node(scene, id);
    if (node->in_screen_space) {
        return error_set(error, STATUS_INVALID,
                         "a hud cannot hold bodies; add the node to the scene instead");
    }
    const Pose pose = pose_of(node);
    BodyOptions placed = *options;
    placed.owner = id;
    placed.position = pose.position;
    placed.rotation = pose.rotation;
    placed.settings.contacts = 0;
    placed.settings.dynamic &= node->parent != NULL; // Nothing can move the scene itself.
    Status status = node->body ? check_replacement(&placed, error) : STATUS_OK;
    if (status != STATUS_OK) {
        return status;
    }
    body_remove(scene, node);
    BodyId body = 0;
    status = world_add_body(scene->world, &placed, &body, error);
    if (status == STATUS_OK) {
        node->body = body;
        body_count_below(node->parent, 1);
    }
    return status;
}

Handler body_listener(const Node *node, TouchKind kind, uint32_t category) {
    const Listeners *listeners = node->listeners;
    const uint32_t bit = 1U << category;
    if (!listeners || !(listeners->categories[kind] & bit)) {
        return 0;
    }
    int index = __builtin_popcount(listeners->categories[kind] & (bit - 1));
    if (kind == TOUCH_SEPARATION) {
        index += __builtin_popcount(listeners->categories[TOUCH_CONTACT]);
    }
    return listeners->handlers[index];
}

Handler body_handler(const Scene *scene, NodeId id, TouchKind kind, uint32_t category) {
    REQUIRE(kind < TOUCH_KIND_COUNT && category < BODY_CATEGORIES_MAX);
    return body_listener(state_node(scene, id), kind, category);
}

Status body_set_handler(Scene *scene, NodeId id, TouchKind kind, uint32_t category, Handler handler,
                        Error *error) {
    Node *node = state_node(scene, id);
    REQUIRE(node->body);
    if (body_handler(scene, id, kind, category) == handler) {
        return STATUS_OK;
    }
    Listeners wanted = {0};
    Handler handlers[TOUCH_KIND_COUNT * BODY_CATEGORIES_MAX];
    size_t count = 0;
    for (TouchKind list = 0; list < TOUCH_KIND_COUNT; list++) {
        for (uint32_t i = 0; i < BODY_CATEGORIES_MAX; i++) {
            const Handler next =
                list == kind && i == category ? handler : body_listener(node, list, i);
            if (next) {
                wanted.categories[list] |= 1U << i;
                handlers[count++] = next;
            }
        }
    }
    Listeners *listeners = malloc(sizeof *listeners + count * sizeof *handlers);
    if (!listeners) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a contact handler");
    }
    *listeners = wanted;
    memcpy(listeners->handlers, handlers, count * sizeof *handlers);
    free(node->listeners);
    node->listeners = listeners;

    BodySettings settings = world_body_settings(scene->world, node->body);
    settings.contacts = wanted.categories[TOUCH_CONTACT] | wanted.categories[TOUCH_SEPARATION];
    return world_set_settings(scene->world, node->body, &settings, error);
}

Status body_set_physics_speed(Scene *scene, double speed, Error *error) {
    const Status status = node_check_range("physics_speed", speed, BODY_PHYSICS_SPEED_MAX, error);
    if (status == STATUS_OK) {
        scene->physics_speed = (float)speed;
    }
    return status;
}

float body_physics_speed(const Scene *scene) {
    return scene->physics_speed;
}
