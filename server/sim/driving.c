#include "server/sim/driving.h"

#include "server/sim/state.h"

// A press that was over within the tick still counts.
static InputFrame input_of(const Player *player) {
    InputFrame input = player->input;
    input.buttons |= player->pressed;
    return input;
}

static void give_velocity(Scene *scene, const Node *node, Vec2 before, Vec2 after) {
    // Even an unchanged velocity is assigned: that is how the world knows to lean, not bounce.
    if (after.x != 0 || after.y != 0 || before.x != 0 || before.y != 0) {
        Error error;
        REQUIRE(world_set_velocity(scene->world, node->body, vec2_limit(after, 5 * DRIVE_SPEED_MAX),
                                   &error) == STATUS_OK);
    }
}

static void drive_body(Scene *scene, const Player *player, const Node *node, float seconds) {
    const Drive *drive = &player->drive;
    const BodyState body = world_body_state(scene->world, node->body);
    const InputFrame input = input_of(player);
    const DrivePlace place = {.position = body.position, .rotation = body.rotation};
    const DriveState before = {.velocity = body.velocity, .spin = body.spin};
    const DriveState after = drive_step(drive, before, &input, &place, seconds).state;
    // A ship that coasts is left alone, to bounce as any body does.
    if (drive->kind != DRIVE_THRUST || after.velocity.x != body.velocity.x ||
        after.velocity.y != body.velocity.y) {
        give_velocity(scene, node, body.velocity, after.velocity);
    }
    if (after.spin != body.spin) {
        Error error;
        REQUIRE(world_set_spin(scene->world, node->body, after.spin, &error) == STATUS_OK);
    }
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
            drive_body(scene, player, node, seconds * scene->physics_speed);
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

static DrivePlace look_around(const Scene *scene, Player *player, BodyId id, float seconds,
                              Surfaces *surfaces) {
    const BodyState body = world_body_state(scene->world, id);
    const bool falls = world_body_settings(scene->world, id).affected_by_gravity;
    player->drive_state.velocity = body.velocity;
    surfaces_find(scene->world, id, drive_reach(&player->drive, &player->drive_state, seconds),
                  seconds, surfaces);
    return (DrivePlace){body.position, body.rotation,
                        falls ? world_gravity(scene->world) : (Vec2){0, 0}, surfaces};
}

// A force or a place that is out of the world's range is refused, and the figure does without.
static void obey(Scene *scene, Player *player, Node *node, const DriveResult *result) {
    World *world = scene->world;
    const BodyState body = world_body_state(world, node->body);
    const Vec2 velocity = result->state.velocity;
    Error error;
    player->drive_state = result->state;
    if (velocity.x != body.velocity.x || velocity.y != body.velocity.y) {
        give_velocity(scene, node, body.velocity, velocity);
    }
    if (result->acceleration.x != 0 || result->acceleration.y != 0) {
        const Vec2 force =
            vec2_scale(result->acceleration, world_body_mass(world, node->body).mass);
        (void)!world_apply_force(world, node->body, force, NULL, &error);
    }
    if ((result->shift.x != 0 || result->shift.y != 0) &&
        world_place_body(world, node->body, vec2_add(body.position, result->shift), body.rotation,
                         &error) == STATUS_OK) {
        pull_after_body(scene, node);
    }
    if (result->drops) {
        driving_drop_through(scene, node->id);
    }
}

static void set_grip(World *world, BodyId id, float friction, bool allows_rotation) {
    BodySettings settings = world_body_settings(world, id);
    settings.friction = friction;
    settings.allows_rotation = allows_rotation;
    Error error;
    REQUIRE(world_set_settings(world, id, &settings, &error) == STATUS_OK);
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
        set_grip(scene->world, node->body, 0, false);
        Surfaces surfaces;
        const InputFrame input = input_of(player);
        const DrivePlace place = look_around(scene, player, node->body, seconds, &surfaces);
        const DriveResult result =
            drive_step(&player->drive, player->drive_state, &input, &place, seconds);
        obey(scene, player, node, &result);
    }
}

// Backwards, so that a body with two drivers ends with the settings that the first one found.
void driving_after_physics(Scene *scene, float seconds, const Walkers *walkers) {
    for (uint32_t i = walkers->count; i-- > 0;) {
        Player *player = &scene->players.items[walkers->items[i].player];
        Node *node = state_node(scene, player->driven);
        set_grip(scene->world, node->body, walkers->items[i].friction,
                 walkers->items[i].allows_rotation);
        Surfaces surfaces;
        const DrivePlace place = look_around(scene, player, node->body, seconds, &surfaces);
        const DriveResult result = drive_land(&player->drive, player->drive_state, &place, seconds);
        obey(scene, player, node, &result);
    }
}
