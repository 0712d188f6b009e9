// The first and last phases for each active body: where it means to go, and going there.
#include "shared/physics/roster.h"
#include "shared/physics/sleep.h"
#include "shared/physics/step.h"

// Close to exp(-amount), and between 0 and 1 however large the amount.
static inline float decay(float amount) {
    return 1 / (1 + amount * (1 + amount * (0.5f + amount * (1.0f / 6))));
}

static void add_request(const Step *step, const Body *body, Motion *motion) {
    const Request *request = &step->world->requests.items[body->request - 1];
    const Vec2 push = vec2_scale(request->force, body_inverse_mass(body));
    motion->gain.x += within(push.x, WORLD_ACCELERATION_MAX) * step->seconds;
    motion->gain.y += within(push.y, WORLD_ACCELERATION_MAX) * step->seconds;
    motion->spin_gain =
        within(request->torque * body_inverse_inertia(body) * step->seconds, WORLD_SPIN_MAX);
    if (!(body->flags & BODY_TURNED) || step->seconds == 0) {
        return;
    }
    motion->spin = within((request->angle - body->angle) / step->seconds, WORLD_SPIN_MAX);
    motion->spin_gain = 0;
    if (!motion->movable) {
        // It turns about its origin, which swings its centre of mass around.
        const Vec2 swung = rotation_apply(rotation_from_angle(request->angle), body->local_center);
        const Vec2 moved = body->flags & BODY_CARRIED
                               ? vec2_subtract(request->position, body->position)
                               : vec2_scale(motion->velocity, step->seconds);
        const Vec2 travel = vec2_add(moved, vec2_subtract(swung, body_center_offset(body)));
        motion->velocity = vec2_limit(vec2_scale(travel, 1 / step->seconds), WORLD_SPEED_MAX);
        motion->max_speed = INFINITY;
        motion->gain = (Vec2){0, 0};
    }
}

static inline void begin_motion(const Step *step, const Body *body, uint32_t slot, Motion *motion) {
    const bool movable =
        (body->flags & (BODY_DYNAMIC | BODY_CARRIED | BODY_ASLEEP)) == BODY_DYNAMIC;
    const float falling = movable && body->flags & BODY_FALLS ? step->seconds : 0;
    const float max_speed = lesser(body->max_speed, WORLD_SPEED_MAX);
    *motion = (Motion){.velocity = vec2_limit(body->velocity, max_speed),
                       .spin = body->spin,
                       .max_speed = max_speed,
                       .gain = vec2_scale(step->world->gravity, falling),
                       .slot = slot,
                       .movable = movable};
    if (body->linear_damping + body->angular_damping > 0 && movable) {
        motion->velocity =
            vec2_scale(motion->velocity, decay(body->linear_damping * step->seconds));
        motion->spin *= decay(body->angular_damping * step->seconds);
        // An endless decay would keep the body moving, on ever slower denormal numbers.
        if (vec2_dot(motion->velocity, motion->velocity) < 1e-8f) {
            motion->velocity = (Vec2){0, 0};
        }
        motion->spin = fabsf(motion->spin) < 1e-6f ? 0 : motion->spin;
    }
    if (body->request) {
        add_request(step, body, motion);
    }
    motion_forecast(motion, step->seconds);
}

// Turns the body about its centre of mass.
static inline void turn_to(Body *body, float angle) {
    const Vec2 before = body_center_offset(body);
    body_set_angle(body, angle);
    body->position = vec2_add(body->position, vec2_subtract(before, body_center_offset(body)));
}

// With no time to travel in, a carried body is simply there, in time for its touches.
static void arrive_at_once(const World *world, Body *body) {
    const Request *request = &world->requests.items[body->request - 1];
    if ((body->flags & (BODY_DYNAMIC | BODY_CARRIED)) == BODY_DYNAMIC) {
        turn_to(body, request->angle);
    } else {
        body->position = body->flags & BODY_CARRIED ? request->position : body->position;
        body_set_angle(body, request->angle);
    }
}

// A step begins with a cold cache, as the thread has stepped many other worlds since the last.
static inline void prefetch_ahead(const World *world, uint32_t index) {
    enum { BODIES_AHEAD = 12, PIECES_AHEAD = 6 };
    const uint64_t *active = world->roster.active.items + index;
    if (index + BODIES_AHEAD < world->roster.active.count) {
        const Body *far = &world->bodies.items[(uint32_t)active[BODIES_AHEAD]];
        const Body *near = &world->bodies.items[(uint32_t)active[PIECES_AHEAD]];
        __builtin_prefetch(far, 1);
        __builtin_prefetch(&far->piece_count, 1);
        if (near->piece_count > 0) {
            __builtin_prefetch(&world->geometry.pieces.items[near->first_piece]);
        }
    }
}

bool travel_forecast(Step *step) {
    const World *world = step->world;
    WorldScratch *scratch = step->scratch;
    const uint32_t count = world->roster.active.count;
    const uint32_t pieces =
        world->geometry.pieces.count - world->unused_pieces - world->roster.settled_pieces;
    if (!array_reserve(&scratch->motions, count + 1) || !array_reserve(&scratch->proxies, pieces) ||
        !array_reserve(&scratch->bounds, pieces)) {
        return false;
    }
    step->idle_pieces = 0;
    scratch->motions.count = count + 1;
    scratch->proxies.count = scratch->bounds.count = pieces;
    scratch->motions.items[0] = (Motion){0};
    uint32_t flags = 0;
    Proxy *proxy = scratch->proxies.items;
    Bounds *bounds = scratch->bounds.items;
    for (uint32_t i = 1; i <= count; i++) {
        prefetch_ahead(world, i - 1);
        const uint32_t slot = (uint32_t)world->roster.active.items[i - 1];
        Body *body = &world->bodies.items[slot];
        Motion *motion = &scratch->motions.items[i];
        if (body->flags & BODY_TURNED && step->seconds == 0) {
            arrive_at_once(world, body);
        }
        begin_motion(step, body, slot, motion);
        flags |= body->flags;
        if (!motion->movable) {
            step->has_active_walls = true;
            step->idle_pieces +=
                roster_can_settle(body) ? body->piece_count + !body->piece_count : 0;
        }
        for (uint32_t number = 0; number < body->piece_count; number++) {
            const PlacedPiece placed = body_piece(world, body, number);
            *proxy++ = (Proxy){slot, number, i};
            *bounds++ = motion_bounds(motion, body, &placed);
        }
    }
    step->body_flags = flags;
    return true;
}

static inline void keep_velocity(Body *body, const Motion *motion) {
    body->velocity = vec2_limit(vec2_add(motion->velocity, motion->gain), motion->max_speed);
}

// These two return whether the body moved by its own velocity.
static bool finish_turned(const Step *step, Body *body, const Motion *motion) {
    const Request *request = &step->world->requests.items[body->request - 1];
    const Vec2 before = body->position;
    if (motion->movable) {
        keep_velocity(body, motion);
        body->position = vec2_add(body->position, motion->travel);
        turn_to(body, request->angle);
    } else {
        const Vec2 velocity = vec2_limit(body->velocity, body->max_speed);
        body->position = body->flags & BODY_CARRIED
                             ? request->position
                             : vec2_add_scaled(body->position, velocity, step->seconds);
        body_set_angle(body, request->angle);
    }
    return !(body->flags & BODY_CARRIED) &&
           (body->position.x != before.x || body->position.y != before.y);
}

static inline bool finish_free(Body *body, const Motion *motion) {
    keep_velocity(body, motion);
    body->spin = within(motion->spin + motion->spin_gain, WORLD_SPIN_MAX);
    body->position = vec2_add(body->position, motion->travel);
    if (motion->turn != 0) {
        turn_to(body, body->angle + motion->turn);
        return true;
    }
    return motion->travel.x != 0 || motion->travel.y != 0;
}

bool travel_finish(Step *step) {
    World *world = step->world;
    WorldScratch *scratch = step->scratch;
    if (!array_reserve(&scratch->moves, scratch->motions.count)) {
        return false;
    }
    // Touches of removed bodies must go before their heirs stop being marked as fresh.
    uint32_t alive = 0;
    for (uint32_t i = 0; i < world->touches.count; i++) {
        if (touch_is_alive(world, &world->touches.items[i])) {
            world->touches.items[alive++] = world->touches.items[i];
        }
    }
    world->touches.count = alive;

    uint32_t count = 0;
    for (uint32_t i = 1; i < scratch->motions.count; i++) {
        const Motion *motion = &scratch->motions.items[i];
        Body *body = &world->bodies.items[motion->slot];
        const bool moved = body->flags & BODY_TURNED ? finish_turned(step, body, motion)
                                                     : finish_free(body, motion);
        scratch->moves.items[count] = (BodyMove){body->owner, body->position, body->angle};
        count += moved;
        if (body->flags & BODY_CALM &&
            sleep_exceeds(body, motion->travel, motion->turn, SLEEP_SPEED_MAX * step->seconds)) {
            body->flags &= ~(uint32_t)BODY_CALM_FLAGS;
        }
        body->flags = (body->flags & ~(uint32_t)BODY_ONE_STEP_FLAGS) |
                      (body->flags & BODY_HANDLED_FLAGS ? BODY_STIRRED : 0U);
        body->request = 0;
    }
    scratch->moves.count = count;
    world->requests.count = 0;
    return true;
}
