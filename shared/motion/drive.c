#include "shared/motion/drive.h"

#include "shared/math/rotation.h"
#include "shared/motion/platformer.h"
#include "shared/physics/bounds.h"

static Vec2 approach(Vec2 velocity, Vec2 wanted, float acceleration, float seconds) {
    const Vec2 gap = vec2_subtract(wanted, velocity);
    const float reach = acceleration * seconds;
    if (acceleration == 0 || vec2_length(gap) <= reach) {
        return wanted;
    }
    return vec2_limit(vec2_add_scaled(velocity, vec2_unit(gap), reach), DRIVE_SPEED_MAX);
}

static void thrust(const Drive *drive, DriveState *state, const InputFrame *input,
                   const DrivePlace *place, float seconds) {
    // Each axis is read by itself, so that turning takes nothing from the engine.
    const float turn = -input_axis(input, drive->stick, 0);
    const float throttle = drive->button ? (float)((input->buttons & drive->button) != 0)
                                         : greater(input_axis(input, drive->stick, 1), 0);
    if (drive_turns(drive)) {
        state->spin = drive_approach(state->spin, turn * drive->turn_speed,
                                     drive->turn_acceleration, seconds);
    }
    const Rotation heading = rotation_from_angle(place->rotation + drive->facing);
    const Vec2 coasting = vec2_scale(state->velocity, 1 / (1 + drive->drag * seconds));
    const Vec2 pushed = vec2_add_scaled(coasting, (Vec2){heading.cosine, heading.sine},
                                        throttle * drive->acceleration * seconds);
    // The limit is the engine's: a blast may send the ship faster.
    state->velocity = vec2_limit(pushed, greater(drive->speed, vec2_length(coasting)));
    if (throttle == 0 && vec2_dot(state->velocity, state->velocity) < 1e-4F) {
        state->velocity = (Vec2){0, 0};
    }
}

// The greatest speed from which braking on each tick stops within the distance.
static float arrival_speed(const Drive *drive, float distance, float seconds) {
    const float speed = lesser(drive->speed, distance / seconds);
    if (drive->acceleration == 0) {
        return speed;
    }
    const float half_step = drive->acceleration * seconds / 2;
    return lesser(speed, 2 * drive->acceleration * distance /
                             (sqrtf(half_step * half_step + 2 * drive->acceleration * distance) +
                              half_step + 1e-20F));
}

static void toward_pointer(const Drive *drive, DriveState *state, const InputFrame *input,
                           const DrivePlace *place, float seconds) {
    const Vec2 pointer = {(float)input->pointer[0], (float)input->pointer[1]};
    const Vec2 way = vec2_subtract(pointer, place->position);
    const float distance = vec2_length(way) - drive->stop_distance;
    const bool follows = (!drive->button || input->buttons & drive->button) && distance > 0.01F;
    const float speed = follows ? arrival_speed(drive, distance, seconds) : 0;
    state->velocity =
        approach(state->velocity, vec2_scale(vec2_unit(way), speed), drive->acceleration, seconds);
    if (drive_turns(drive)) {
        const Vec2 seen =
            rotation_unapply(rotation_from_angle(place->rotation + drive->facing), way);
        const float angle = vec2_length(way) > 1 ? rotation_angle((Rotation){seen.x, seen.y}) : 0;
        state->spin = fabsf(angle) > 1e-4F ? within(angle / seconds, drive->turn_speed) : 0;
    }
}

DriveResult drive_step(const Drive *drive, DriveState state, const InputFrame *input,
                       const DrivePlace *place, float seconds) {
    if (drive->kind == DRIVE_TOP_DOWN) {
        const Vec2 wanted = vec2_scale(input_stick(input, drive->stick), drive->speed);
        state.velocity = approach(state.velocity, wanted, drive->acceleration, seconds);
    } else if (seconds > 0 && drive->kind == DRIVE_THRUST) {
        thrust(drive, &state, input, place, seconds);
    } else if (seconds > 0 && drive->kind == DRIVE_TOWARD_POINTER) {
        toward_pointer(drive, &state, input, place, seconds);
    } else if (seconds > 0) {
        return platformer_step(drive, state, input, place, seconds);
    }
    return (DriveResult){.state = state};
}
