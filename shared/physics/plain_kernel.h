// What travel.c does for one body, for a run of plain ones, with the same bits. See lanes.h.
#pragma once

#include "shared/physics/body_lanes.h"

KERNEL_INLINE void limit_speeds(Lanes *x, Lanes *y, Lanes longest) {
    const Lanes squared = *x * *x + *y * *y;
    const LaneFlags over = squared > longest * longest;
    if (lanes_bits(over)) {
        const Lanes factor = lanes_select(over, longest / lanes_root(squared), lanes_all(1));
        *x *= factor;
        *y *= factor;
    }
}

KERNEL_INLINE void damp(MotionPaces *pace, const Bulks *bulk, float seconds) {
    const LaneFlags damped = bulk->linear_damping + bulk->angular_damping > 0;
    if (!lanes_bits(damped)) {
        return;
    }
    const Lanes linear = bulk->linear_damping * seconds;
    const Lanes angular = bulk->angular_damping * seconds;
    const Lanes x = pace->x * MOTION_DECAY(linear);
    const Lanes y = pace->y * MOTION_DECAY(linear);
    const Lanes spin = pace->spin * MOTION_DECAY(angular);
    const LaneFlags halted = damped & (x * x + y * y < MOTION_SPEED_SQUARED_MIN);
    pace->x = lanes_select(halted, lanes_all(0), x);
    pace->y = lanes_select(halted, lanes_all(0), y);
    pace->spin = lanes_select(damped & (lanes_size(spin) < MOTION_SPIN_MIN), lanes_all(0), spin);
}

KERNEL_INLINE Fields swept_bounds(const Poses *pose, const Facings *facing, const Bulks *bulk,
                                  const MotionParts *travel) {
    const Lanes along = lanes_size(facing->cosine);
    const Lanes across = lanes_size(facing->sine);
    const Lanes half_x = along * bulk->half_x + across * bulk->half_y;
    const Lanes half_y = across * bulk->half_x + along * bulk->half_y;
    const Lanes margin = swings_of(travel, facing) + CONTACT_MARGIN / 2;
    const Lanes zero = {0};
    return (Fields){{pose->x - half_x + lanes_lesser(travel->x, zero) - margin,
                     pose->y - half_y + lanes_lesser(travel->y, zero) - margin,
                     pose->x + half_x + lanes_greater(travel->x, zero) + margin,
                     pose->y + half_y + lanes_greater(travel->y, zero) + margin}};
}

KERNEL_TARGET static void forecast_plain(const Step *step, const PlainRun *run, Bounds *bounds) {
    const float seconds = step->seconds;
    const Vec2 gravity = step->world->gravity;
    Body *const *bodies = step->scratch->plain_bodies.items + run->first_body;
    Motion *motions = step->scratch->motions.items + run->first_motion;
    const Lanes zero = {0};
    for (uint32_t at = 0, count = run->count; at < count; at += LANES) {
        const Paces old = {.all = lanes_load_each(bodies + at, BODY_PACE)};
        const Facings facing = {.all = lanes_load_each(bodies + at, BODY_FACING)};
        const Bulks bulk = {.all = lanes_load_each(bodies + at, BODY_BULK)};
        MotionPaces pace = {
            {old.x, old.y, old.spin, lanes_lesser(facing.max_speed, lanes_all(WORLD_SPEED_MAX))}};
        limit_speeds(&pace.x, &pace.y, pace.max_speed);
        damp(&pace, &bulk, seconds);
        lanes_store(motions + at, sizeof *motions, MOTION_PACE, pace.all);

        const Lanes falling =
            lanes_select(((LaneFlags)old.flags & BODY_FALLS) != 0, lanes_all(seconds), zero);
        const MotionParts gain = {{gravity.x * falling, gravity.y * falling, zero, zero}};
        lanes_store(motions + at, sizeof *motions, MOTION_GAIN, gain.all);

        Lanes last_x = pace.x + gain.x;
        Lanes last_y = pace.y + gain.y;
        limit_speeds(&last_x, &last_y, pace.max_speed);
        const MotionParts travel = {{(pace.x + last_x) * (seconds / 2),
                                     (pace.y + last_y) * (seconds / 2),
                                     (pace.spin + zero) * seconds, zero}};
        lanes_store(motions + at, sizeof *motions, MOTION_TRAVEL, travel.all);

        const Poses pose = {.all = lanes_load_each(bodies + at, BODY_POSE)};
        lanes_store(bounds + at, sizeof *bounds, 0, swept_bounds(&pose, &facing, &bulk, &travel));
    }
}

// As rotation_from_angle, for angles under its 1e6.
KERNEL_INLINE void face_small_angles(Lanes radians, Lanes *cosines, Lanes *sines) {
    const Lanes rounding = (Lanes)(((LaneFlags)radians & INT32_MIN) | (LaneFlags)lanes_all(0.5f));
    Doubles turns[2];
    Doubles odd_terms[2];
    Doubles even_terms[2];
    for (int half = 0; half < 2; half++) {
        const Doubles angle = lanes_widen(radians, half);
        turns[half] = doubles_truncate(angle * (2 / ELEMENTARY_PI) + lanes_widen(rounding, half));
        const Doubles x = angle - turns[half] * (ELEMENTARY_PI / 2);
        const Doubles x2 = x * x;
        const Doubles x4 = x2 * x2;
        odd_terms[half] =
            x * (1 - x2 * (1.0 / 6) + x4 * (1.0 / 120 - x2 * (1.0 / 5040) + x4 * (1.0 / 362880)));
        even_terms[half] = 1 - x2 * 0.5 + x4 * (1.0 / 24 - x2 * (1.0 / 720) + x4 * (1.0 / 40320));
    }
    const Lanes sine = lanes_narrow(odd_terms);
    const Lanes cosine = lanes_narrow(even_terms);
    const LaneFlags quarters = __builtin_convertvector(lanes_narrow(turns), LaneFlags);
    const LaneFlags odd = (quarters & 1) != 0;
    const LaneFlags flip = ((quarters & 2) != 0) & INT32_MIN;
    *cosines = (Lanes)((LaneFlags)lanes_select(odd, -sine, cosine) ^ flip);
    *sines = (Lanes)((LaneFlags)lanes_select(odd, cosine, sine) ^ flip);
}

KERNEL_INLINE void face_angles(Body *const *bodies, const Motion *motions) {
    const MotionParts travel = {.all = lanes_load(motions, sizeof *motions, MOTION_TRAVEL)};
    Facings facing = {.all = lanes_load_each(bodies, BODY_FACING)};
    const LaneFlags turned = (travel.angular != 0) & (facing.reach != 0);
    if (!lanes_bits(turned)) {
        return;
    }
    const Lanes angle = (Poses){.all = lanes_load_each(bodies, BODY_POSE)}.angle;
    const LaneFlags small = lanes_size(angle) < 1e6f;
    Lanes cosine;
    Lanes sine;
    face_small_angles(lanes_select(small, angle, lanes_all(0)), &cosine, &sine);
    facing.cosine = lanes_select(turned, cosine, facing.cosine);
    facing.sine = lanes_select(turned, sine, facing.sine);
    lanes_store_each(bodies, BODY_FACING, facing.all);
    for (uint32_t rest = lanes_bits(turned & ~small); rest; rest &= rest - 1) {
        Body *body = bodies[__builtin_ctz(rest)];
        body_set_angle(body, body->angle);
    }
}

KERNEL_INLINE void keep_paces(Body *const *bodies, const Motion *motions) {
    const MotionPaces pace = {.all = lanes_load(motions, sizeof *motions, MOTION_PACE)};
    const MotionParts gain = {.all = lanes_load(motions, sizeof *motions, MOTION_GAIN)};
    const LaneFlags flags = (LaneFlags)(Paces){.all = lanes_load_each(bodies, BODY_PACE)}.flags;
    const Lanes spin = lanes_greater(pace.spin + gain.angular, lanes_all(-WORLD_SPIN_MAX));
    Paces kept = {{pace.x + gain.x, pace.y + gain.y, lanes_lesser(spin, lanes_all(WORLD_SPIN_MAX)),
                   (Lanes)((flags & ~BODY_ONE_STEP_FLAGS) |
                           (((flags & BODY_HANDLED_FLAGS) != 0) & BODY_STIRRED))}};
    limit_speeds(&kept.x, &kept.y, pace.max_speed);
    lanes_store_each(bodies, BODY_PACE, kept.all);
}

// Returns how many of `moves` it filled, for the first `count` bodies.
KERNEL_INLINE uint32_t move_on(Body *const *bodies, const Motion *motions, uint32_t count,
                               BodyMove *moves) {
    const MotionParts travel = {.all = lanes_load(motions, sizeof *motions, MOTION_TRAVEL)};
    const Poses old = {.all = lanes_load_each(bodies, BODY_POSE)};
    const LaneFlags turned = travel.angular != 0;
    const Fields poses = {{old.owner, old.x + travel.x, old.y + travel.y,
                           lanes_select(turned, old.angle + travel.angular, old.angle)}};
    lanes_store_each(bodies, BODY_POSE, poses);
    lanes_store(moves, sizeof *moves, 0, poses);
    uint32_t moved = lanes_bits(turned | (travel.x != 0) | (travel.y != 0)) & lanes_below(count);
    if (moved == lanes_below(LANES)) {
        return LANES;
    }
    uint32_t kept = 0;
    for (int lane = 0; lane < LANES; lane++, moved >>= 1) {
        moves[kept] = moves[lane];
        kept += moved & 1;
    }
    return kept;
}

// Each is a long chain of sums. In loops of their own, the processor overlaps several chains.
KERNEL_TARGET static uint32_t finish_plain(const Step *step, const PlainRun *run, BodyMove *moves) {
    Body *const *bodies = step->scratch->plain_bodies.items + run->first_body;
    const Motion *motions = step->scratch->motions.items + run->first_motion;
    const uint32_t count = run->count;
    uint32_t move_count = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        keep_paces(bodies + at, motions + at);
        move_count += move_on(bodies + at, motions + at, count - at, moves + move_count);
    }
    for (uint32_t at = 0; at < count; at += LANES) {
        face_angles(bodies + at, motions + at);
    }
    return move_count;
}

static const PlainKernel PLAIN_KERNEL = {forecast_plain, finish_plain};
