// The first and last phases for each active body: where it means to go, and going there.
#include "shared/physics/kernels.h"
#include "shared/physics/roster.h"
#include "shared/physics/sleep.h"

// Fewer plain bodies than this are quicker one at a time.
enum { PLAIN_RUN_MIN = LANES_MAX / 2 };

static inline float decay(float amount) {
    return MOTION_DECAY(amount);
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
        if (vec2_dot(motion->velocity, motion->velocity) < MOTION_SPEED_SQUARED_MIN) {
            motion->velocity = (Vec2){0, 0};
        }
        motion->spin = fabsf(motion->spin) < MOTION_SPIN_MIN ? 0 : motion->spin;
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
    if (!(body->flags & BODY_SIMPLE)) {
        body->position = vec2_add(body->position, vec2_subtract(before, body_center_offset(body)));
    }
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

static void forecast_one(Step *step, uint32_t index) {
    const World *world = step->world;
    WorldScratch *scratch = step->scratch;
    const uint32_t slot = (uint32_t)world->roster.active.items[index - 1];
    Body *body = &world->bodies.items[slot];
    Motion *motion = &scratch->motions.items[index];
    if (body->flags & BODY_TURNED && step->seconds == 0) {
        arrive_at_once(world, body);
    }
    begin_motion(step, body, slot, motion);
    step->body_flags |= body->flags;
    if (!motion->movable) {
        step->has_active_walls = true;
        step->idle_pieces += roster_can_settle(body) ? body->piece_count + !body->piece_count : 0;
    }
    for (uint32_t number = 0; number < body->piece_count; number++) {
        const PlacedPiece placed = body_piece(world, body, number);
        const uint32_t at = scratch->proxies.count++;
        scratch->proxies.items[at] = (Proxy){slot, number, index};
        scratch->bounds.items[at] = motion_bounds(motion, body, &placed);
    }
}

static inline bool is_plain(uint32_t flags) {
    return (flags & (BODY_SIMPLE | BODY_DYNAMIC | BODY_ASLEEP | BODY_REQUESTED)) ==
           (BODY_SIMPLE | BODY_DYNAMIC);
}

// Lists the plain bodies from motion `first` on, with what the kernel leaves out of their motions
// and their proxies. Its loads wait for nothing, so it is also what fills a cold cache.
static PlainRun begin_run(Step *step, uint32_t first) {
    static const Motion unlinked = {.movable = true};
    const World *world = step->world;
    WorldScratch *scratch = step->scratch;
    Body *const bodies = world->bodies.items;
    const uint64_t *active = world->roster.active.items + first - 1;
    const uint32_t most = world->roster.active.count - (first - 1);
    Body **listed = scratch->plain_bodies.items + scratch->plain_bodies.count;
    Motion *motion = scratch->motions.items + first;
    Proxy *proxy = scratch->proxies.items + scratch->proxies.count;
    uint32_t flags = 0;
    uint32_t count = 0;
    for (const uint64_t *end = active + most; active < end; active++, motion++, count++) {
        const uint32_t slot = (uint32_t)*active;
        __builtin_prefetch(
            &bodies[(uint32_t)active[end - active > PREFETCH_AHEAD ? PREFETCH_AHEAD : 0]]);
        Body *body = &bodies[slot];
        if (!is_plain(body->flags)) {
            break;
        }
        flags |= body->flags;
        *listed++ = body;
        *proxy++ = (Proxy){slot, 0, first + count};
        motion->slot = slot;
        memcpy(&motion->solver_index, &unlinked.solver_index,
               sizeof *motion - offsetof(Motion, solver_index));
    }
    step->body_flags |= flags;
    return (PlainRun){first, count, scratch->plain_bodies.count};
}

static void forecast_run(const Step *step, PlainRun run) {
    WorldScratch *scratch = step->scratch;
    scratch->plain_bodies.count += run.count;
    while (scratch->plain_bodies.count % LANES_MAX != 0) {
        scratch->plain_bodies.items[scratch->plain_bodies.count++] = &scratch->spare_body;
    }
    scratch->kernels->plain->forecast(step, &run, scratch->bounds.items + scratch->proxies.count);
    scratch->proxies.count += run.count;
    scratch->plain_runs.items[scratch->plain_runs.count++] = run;
}

bool travel_forecast(Step *step) {
    const World *world = step->world;
    WorldScratch *scratch = step->scratch;
    const uint32_t count = world->roster.active.count;
    const uint32_t pieces =
        world->geometry.pieces.count - world->unused_pieces - world->roster.settled_pieces;
    if (!array_reserve(&scratch->motions, count + 1 + LANES_MAX) ||
        !array_reserve(&scratch->strays, count + 2) ||
        !array_reserve(&scratch->plain_runs, count / PLAIN_RUN_MIN) ||
        !array_reserve(&scratch->plain_bodies, count * (LANES_MAX / PLAIN_RUN_MIN) + LANES_MAX) ||
        !array_reserve(&scratch->proxies, pieces + 1) ||
        !array_reserve(&scratch->bounds, pieces + LANES_MAX)) {
        return false;
    }
    step->idle_pieces = step->body_flags = 0;
    scratch->motions.count = count + 1;
    scratch->proxies.count = scratch->plain_runs.count = scratch->plain_bodies.count = 0;
    scratch->strays.count = 0;
    scratch->motions.items[0] = (Motion){0};
    scratch->spare_body = (Body){0};
    for (uint32_t i = 1; i <= count;) {
        const PlainRun run = begin_run(step, i);
        const uint32_t end = i + run.count;
        if (run.count >= PLAIN_RUN_MIN) {
            forecast_run(step, run);
            i = end;
        }
        for (; i <= end && i <= count; i++) {
            forecast_one(step, i);
        }
    }
    scratch->bounds.count = scratch->proxies.count;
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

// Returns how many of `moves` it filled.
static uint32_t finish_each(const Step *step, uint32_t first, uint32_t end, BodyMove *moves) {
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++) {
        const Motion *motion = &step->scratch->motions.items[i];
        Body *body = &step->world->bodies.items[motion->slot];
        const bool moved = body->flags & BODY_TURNED ? finish_turned(step, body, motion)
                                                     : finish_free(body, motion);
        moves[count] = (BodyMove){body->owner, body->position, body->angle};
        count += moved;
        body->flags = (body->flags & ~(uint32_t)BODY_ONE_STEP_FLAGS) |
                      (body->flags & BODY_HANDLED_FLAGS ? BODY_STIRRED : 0U);
        body->request = 0;
    }
    return count;
}

// Touches of removed bodies must go before their heirs stop being marked as fresh.
static void drop_dead_touches(World *world) {
    uint32_t alive = 0;
    for (uint32_t i = 0; i < world->touches.count; i++) {
        if (touch_is_alive(world, &world->touches.items[i])) {
            world->touches.items[alive++] = world->touches.items[i];
        }
    }
    world->touches.count = alive;
}

static void end_calm_of_movers(const Step *step) {
    for (uint32_t i = 1; i < step->scratch->motions.count; i++) {
        const Motion *motion = &step->scratch->motions.items[i];
        Body *body = &step->world->bodies.items[motion->slot];
        if (body->flags & BODY_CALM &&
            sleep_exceeds(body, motion->travel, motion->turn, SLEEP_SPEED_MAX * step->seconds)) {
            body->flags &= ~(uint32_t)BODY_CALM_FLAGS;
        }
    }
}

bool travel_finish(Step *step) {
    WorldScratch *scratch = step->scratch;
    if (!array_reserve(&scratch->moves, scratch->motions.count + LANES_MAX)) {
        return false;
    }
    drop_dead_touches(step->world);
    BodyMove *moves = scratch->moves.items;
    uint32_t next = 1;
    for (uint32_t i = 0; i < scratch->plain_runs.count; i++) {
        const PlainRun *run = &scratch->plain_runs.items[i];
        moves += finish_each(step, next, run->first_motion, moves);
        moves += scratch->kernels->plain->finish(step, run, moves);
        next = run->first_motion + run->count;
    }
    moves += finish_each(step, next, scratch->motions.count, moves);
    scratch->moves.count = (uint32_t)(moves - scratch->moves.items);
    if (step->body_flags & BODY_CALM) {
        end_calm_of_movers(step);
    }
    step->world->requests.count = 0;
    return true;
}
