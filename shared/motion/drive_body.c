#include "shared/motion/drive_body.h"

// Any value that is out of the world's range is refused, and the body does without.

static void give_velocity(World *world, BodyId id, Vec2 before, Vec2 after) {
    // Even an unchanged velocity is assigned: that is how the world knows to lean, not bounce.
    if (after.x != 0 || after.y != 0 || before.x != 0 || before.y != 0) {
        Error error;
        (void)!world_set_velocity(world, id, vec2_limit(after, 5 * DRIVE_SPEED_MAX), &error);
    }
}

void drive_body_steer(World *world, BodyId id, const Drive *drive, const InputFrame *input,
                      float seconds) {
    const BodyState body = world_body_state(world, id);
    const DrivePlace place = {.position = body.position, .rotation = body.rotation};
    const DriveState before = {.velocity = body.velocity, .spin = body.spin};
    const DriveState after = drive_step(drive, before, input, &place, seconds).state;
    // A ship that coasts is left alone, to bounce as any body does.
    if (drive->kind != DRIVE_THRUST || after.velocity.x != body.velocity.x ||
        after.velocity.y != body.velocity.y) {
        give_velocity(world, id, body.velocity, after.velocity);
    }
    if (after.spin != body.spin) {
        Error error;
        (void)!world_set_spin(world, id, after.spin, &error);
    }
}

void drive_body_set_grip(World *world, BodyId id, float friction, bool allows_rotation) {
    BodySettings settings = world_body_settings(world, id);
    settings.friction = friction;
    settings.allows_rotation = allows_rotation;
    Error error;
    REQUIRE(world_set_settings(world, id, &settings, &error) == STATUS_OK);
}

static DrivePlace look_around(World *world, BodyId id, const Drive *drive, DriveState *state,
                              float seconds, Surfaces *surfaces) {
    const BodyState body = world_body_state(world, id);
    const bool falls = world_body_settings(world, id).affected_by_gravity;
    state->velocity = body.velocity;
    surfaces_find(world, id, drive_reach(drive, state, seconds), seconds, surfaces);
    return (DrivePlace){body.position, body.rotation, falls ? world_gravity(world) : (Vec2){0, 0},
                        surfaces};
}

static bool obey(World *world, BodyId id, const DriveResult *result) {
    const BodyState body = world_body_state(world, id);
    const Vec2 velocity = result->state.velocity;
    Error error;
    if (velocity.x != body.velocity.x || velocity.y != body.velocity.y) {
        give_velocity(world, id, body.velocity, velocity);
    }
    if (result->acceleration.x != 0 || result->acceleration.y != 0) {
        const Vec2 force = vec2_scale(result->acceleration, world_body_mass(world, id).mass);
        (void)!world_apply_force(world, id, force, NULL, &error);
    }
    const bool shifted = (result->shift.x != 0 || result->shift.y != 0) &&
                         world_place_body(world, id, vec2_add(body.position, result->shift),
                                          body.rotation, &error) == STATUS_OK;
    return (result->drops && surfaces_drop_through(world, id)) || shifted;
}

bool drive_body_walk(World *world, BodyId id, const Drive *drive, DriveState *state,
                     const InputFrame *input, float seconds) {
    Surfaces surfaces;
    const DrivePlace place = look_around(world, id, drive, state, seconds, &surfaces);
    const DriveResult result = drive_step(drive, *state, input, &place, seconds);
    *state = result.state;
    return obey(world, id, &result);
}

bool drive_body_land(World *world, BodyId id, const Drive *drive, DriveState *state,
                     float seconds) {
    Surfaces surfaces;
    const DrivePlace place = look_around(world, id, drive, state, seconds, &surfaces);
    const DriveResult result = drive_land(drive, *state, &place, seconds);
    *state = result.state;
    return obey(world, id, &result);
}
