// What the rules do to a body between steps: place it, carry it, push it.
#include "shared/physics/finder.h"
#include "shared/physics/range.h"
#include "shared/physics/roster.h"

BodyState world_body_state(const World *world, BodyId id) {
    const Body *body = body_at(world, id);
    return (BodyState){body->position, body->angle, body->velocity, body->spin};
}

Status world_set_velocity(World *world, BodyId id, Vec2 velocity, Error *error) {
    Body *body = body_at(world, id);
    const Status status = range_check_vector("velocity", velocity, WORLD_SPEED_MAX, error);
    if (status == STATUS_OK && !(body->flags & BODY_TERRAIN)) {
        roster_wake(world, body);
        body->velocity = velocity;
        body->flags |= BODY_DRIVEN;
    }
    return status;
}

Status world_set_spin(World *world, BodyId id, float spin, Error *error) {
    Body *body = body_at(world, id);
    const Status status = range_check("spin", spin, -WORLD_SPIN_MAX, WORLD_SPIN_MAX, error);
    if (status == STATUS_OK && !(body->flags & BODY_TERRAIN)) {
        roster_wake(world, body);
        body->spin = spin;
    }
    return status;
}

static Status check_pose(Vec2 position, float rotation, Error *error) {
    const Status status = range_check_vector("position", position, WORLD_POSITION_MAX, error);
    return status != STATUS_OK
               ? status
               : range_check("rotation", rotation, -WORLD_POSITION_MAX, WORLD_POSITION_MAX, error);
}

Status world_place_body(World *world, BodyId id, Vec2 position, float rotation, Error *error) {
    Body *body = body_at(world, id);
    const Status status = check_pose(position, rotation, error);
    if (status == STATUS_OK) {
        roster_wake(world, body);
        finder_moved(world, body);
        body->position = position;
        body_set_angle(body, rotation);
        body->flags = (body->flags & ~(uint32_t)(BODY_CARRIED | BODY_TURNED)) | BODY_PLACED;
    }
    return status;
}

static Status open_request(World *world, Body *body, Request **out, Error *error) {
    if (!body->request) {
        if (!array_push(&world->requests, (Request){0})) {
            return error_set(error, STATUS_NO_MEMORY, "no memory to move a body");
        }
        body->request = world->requests.count;
        body->flags |= BODY_REQUESTED;
    }
    roster_wake(world, body);
    *out = &world->requests.items[body->request - 1];
    return STATUS_OK;
}

Status world_turn_body(World *world, BodyId id, float rotation, Error *error) {
    Body *body = body_at(world, id);
    if (body->flags & BODY_TERRAIN) {
        return world_place_body(world, id, body->position, rotation, error);
    }
    Request *request = NULL;
    Status status = check_pose((Vec2){0, 0}, rotation, error);
    if (status == STATUS_OK) {
        status = open_request(world, body, &request, error);
    }
    if (status == STATUS_OK) {
        finder_moved(world, body);
        request->angle = rotation;
        body->flags |= BODY_TURNED;
    }
    return status;
}

Status world_move_body(World *world, BodyId id, Vec2 position, float rotation, Error *error) {
    Body *body = body_at(world, id);
    if (body->flags & BODY_TERRAIN) {
        return world_place_body(world, id, position, rotation, error);
    }
    Status status = check_pose(position, rotation, error);
    if (status == STATUS_OK) {
        status = world_turn_body(world, id, rotation, error);
    }
    if (status == STATUS_OK) {
        world->requests.items[body->request - 1].position = position;
        body->flags |= BODY_CARRIED;
    }
    return status;
}

// A force or an impulse, and the turning that comes with it.
typedef struct {
    Vec2 linear;
    float angular;
} Shove;

static Status shove_at(const Body *body, const char *name, Vec2 linear, const Vec2 *point,
                       Shove *out, Error *error) {
    Status status = range_check_vector(name, linear, WORLD_FORCE_MAX, error);
    if (status == STATUS_OK && point) {
        status = range_check_vector("point", *point, WORLD_POSITION_MAX, error);
    }
    const float angular = point ? vec2_cross(vec2_subtract(*point, body_center(body)), linear) : 0;
    *out = (Shove){linear, within(angular, WORLD_FORCE_MAX)};
    return status;
}

static Status add_force(World *world, Body *body, Shove shove, Error *error) {
    if (!(body->flags & BODY_DYNAMIC)) {
        return STATUS_OK;
    }
    Request *request = NULL;
    const Status status = open_request(world, body, &request, error);
    if (status == STATUS_OK) {
        request->force = vec2_add(request->force, shove.linear);
        request->torque += shove.angular;
    }
    return status;
}

static void add_impulse(World *world, Body *body, Shove shove) {
    if (body->flags & BODY_DYNAMIC) {
        roster_wake(world, body);
        const Vec2 velocity =
            vec2_add_scaled(body->velocity, shove.linear, body_inverse_mass(body));
        body->velocity =
            (Vec2){within(velocity.x, WORLD_SPEED_MAX), within(velocity.y, WORLD_SPEED_MAX)};
        body->spin =
            within(body->spin + shove.angular * body_inverse_inertia(body), WORLD_SPIN_MAX);
    }
}

Status world_apply_force(World *world, BodyId id, Vec2 force, const Vec2 *point, Error *error) {
    Body *body = body_at(world, id);
    Shove shove;
    const Status status = shove_at(body, "force", force, point, &shove, error);
    return status != STATUS_OK ? status : add_force(world, body, shove, error);
}

Status world_apply_torque(World *world, BodyId id, float torque, Error *error) {
    Body *body = body_at(world, id);
    const Status status = range_check("torque", torque, -WORLD_FORCE_MAX, WORLD_FORCE_MAX, error);
    return status != STATUS_OK ? status : add_force(world, body, (Shove){.angular = torque}, error);
}

Status world_apply_impulse(World *world, BodyId id, Vec2 impulse, const Vec2 *point, Error *error) {
    Body *body = body_at(world, id);
    Shove shove;
    const Status status = shove_at(body, "impulse", impulse, point, &shove, error);
    if (status == STATUS_OK) {
        add_impulse(world, body, shove);
    }
    return status;
}

Status world_apply_angular_impulse(World *world, BodyId id, float impulse, Error *error) {
    Body *body = body_at(world, id);
    const Status status =
        range_check("angular impulse", impulse, -WORLD_FORCE_MAX, WORLD_FORCE_MAX, error);
    if (status == STATUS_OK) {
        add_impulse(world, body, (Shove){.angular = impulse});
    }
    return status;
}
