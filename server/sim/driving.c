#include "server/sim/driving.h"

#include "server/sim/state.h"
#include "shared/motion/drive_body.h"

// A press that was over within the tick still counts.
static InputFrame input_of(const Player *player) {
    InputFrame input = player->input;
    input.buttons |= player->pressed;
    return input;
}

static void drive_bare_node(Scene *scene, Player *player, Node *node, float seconds) {
    const Space space = geometry_space(node->parent);
    const Vec2 start = state_pair(node, NUMBER_X);
    const float rotation = node->appearance.numbers[NUMBER_ROTATION];
    const InputFrame input = input_of(player);
    const DrivePlace place = {.position = transform_point(space.transform, start),
                              .rotation = space.rotation + space.handedness * rotation};
    Transform inverse;
    if (!transform_invert(space.transform, &inverse) || !isfinite(vec2_length(place.position))) {
        return;
    }
    player->drive_state =
        drive_step(&player->drive, player->drive_state, &input, &place, seconds).state;
    const Vec2 travel = vec2_scale(player->drive_state.velocity, seconds);
    const float turn = player->drive_state.spin * seconds * space.handedness;
    if (travel.x == 0 && travel.y == 0 && turn == 0) {
        return;
    }
    const Vec2 position = vec2_add(start, transform_vector(inverse, travel));
    state_store(scene, node, NUMBER_X, (double)position.x);
    state_store(scene, node, NUMBER_Y, (double)position.y);
    if (turn != 0) {
        state_store(scene, node, NUMBER_ROTATION, (double)(rotation + turn));
    }
    // This fails only for want of memory, and then the bodies below catch up at the next move.
    Error error;
    (void)!body_follow(scene, node, FIELDS_POSE, FOLLOW_CARRY, &error);
}

void scene_apply_drives(Scene *scene) {
    const float seconds = 1 / (float)scene->options.tick_rate;
    for (uint32_t i = 0; i < scene->players.count; i++) {
        Player *player = &scene->players.items[i];
        Node *node = state_find_node(scene, player->driven);
        if (!node || player->drive.kind == DRIVE_PLATFORMER) {
            continue;
        }
        if (node->body) {
            const InputFrame input = input_of(player);
            drive_body_steer(scene->world, node->body, &player->drive, &input,
                             seconds * scene->physics_speed);
        } else {
            drive_bare_node(scene, player, node, seconds);
        }
    }
}

static void pull_after_body(Scene *scene, Node *node) {
    body_pull_node(scene, node);
    Error error; // As in drive_bare_node.
    (void)!body_follow_below(scene, node, FOLLOW_CARRY, &error);
}

bool driving_drop_through(Scene *scene, NodeId id) {
    Node *node = state_node(scene, id);
    const bool dropped = surfaces_drop_through(scene->world, node->body);
    if (dropped) {
        pull_after_body(scene, node);
    }
    return dropped;
}

void driving_before_physics(Scene *scene, float seconds, Walkers *walkers) {
    walkers->count = 0;
    for (uint32_t i = 0; i < scene->players.count && seconds > 0; i++) {
        Player *player = &scene->players.items[i];
        if (player->drive.kind != DRIVE_PLATFORMER || !player->driven) {
            continue;
        }
        Node *node = state_node(scene, player->driven);
        const BodySettings settings =
            node->body ? world_body_settings(scene->world, node->body) : (BodySettings){0};
        if (!settings.dynamic) {
            player->drive_state = (DriveState){0};
            continue;
        }
        walkers->items[walkers->count].player = i;
        walkers->items[walkers->count].friction = settings.friction;
        walkers->items[walkers->count++].allows_rotation = settings.allows_rotation;
        drive_body_set_grip(scene->world, node->body, 0, false);
        const InputFrame input = input_of(player);
        if (drive_body_walk(scene->world, node->body, &player->drive, &player->drive_state, &input,
                            seconds)) {
            pull_after_body(scene, node);
        }
    }
}

// Backwards, so that a body with two drivers ends with the settings that the first one found.
void driving_after_physics(Scene *scene, float seconds, const Walkers *walkers) {
    for (uint32_t i = walkers->count; i-- > 0;) {
        Player *player = &scene->players.items[walkers->items[i].player];
        Node *node = state_node(scene, player->driven);
        drive_body_set_grip(scene->world, node->body, walkers->items[i].friction,
                            walkers->items[i].allows_rotation);
        if (drive_body_land(scene->world, node->body, &player->drive, &player->drive_state,
                            seconds)) {
            pull_after_body(scene, node);
        }
    }
}
