// A figure's velocity is kept as a run, across gravity and relative to its ground, and a rise.
#include "shared/motion/platformer.h"

#include "shared/math/rotation.h"
#include "shared/physics/bounds.h"

// Moving off the ground faster than this, in points a second, is leaving it.
#define LIFT_SPEED 2.0F
// A surface that leans less than this from upright is a plain wall.
#define WALL_LEVEL 0.02F
#define SINK_MIN 0.02F

typedef struct {
    Vec2 up;
    Vec2 right;
    float level; // The least that a walkable normal has of `up`.
    const Surfaces *surfaces;
} Frame;

static bool is_walkable(const Frame *frame, const Surface *surface) {
    return vec2_dot(surface->normal, frame->up) >= frame->level;
}

static bool is_underfoot(const Frame *frame, const Surface *surface) {
    return surface->gap <= SURFACE_TOUCH && is_walkable(frame, surface);
}

// Two surfaces that face each other and close in below hold a figure as a level floor would. In the
// blend of them whose sideways pushes cancel, what is left of the normal points up.
static bool find_wedge(const Frame *frame, const Surface *left, const Surface *right,
                       Surface *floor) {
    const float of_left = -vec2_dot(right->normal, frame->right);
    const float of_right = vec2_dot(left->normal, frame->right);
    const float left_lift = of_left * vec2_dot(left->normal, frame->up);
    const float right_lift = of_right * vec2_dot(right->normal, frame->up);
    if (of_left <= 0 || of_right <= 0 || left_lift + right_lift < WALL_LEVEL ||
        greater(left->gap, right->gap) > SURFACE_TOUCH) {
        return false;
    }
    *floor = left_lift >= right_lift ? *left : *right;
    floor->normal = frame->up;
    floor->gap = (of_left * left->gap + of_right * right->gap) / (left_lift + right_lift);
    floor->one_way = left->one_way && right->one_way;
    return is_underfoot(frame, floor);
}

// The surfaces, or for a figure that only a wedge holds, a copy in `spare` with the wedge's floor.
static const Surfaces *with_wedge(const Frame *frame, Surfaces *spare) {
    const Surfaces *found = frame->surfaces;
    for (uint32_t i = 0; i < found->count; i++) {
        if (is_underfoot(frame, &found->items[i])) {
            return found;
        }
    }
    for (uint32_t left = 0; left < found->count; left++) {
        for (uint32_t right = 0; right < found->count; right++) {
            Surface floor;
            if (find_wedge(frame, &found->items[left], &found->items[right], &floor)) {
                *spare = *found;
                spare->count += spare->count < SURFACES_MAX;
                spare->items[spare->count - 1] = floor;
                return spare;
            }
        }
    }
    return found;
}

static Frame frame_of(const Drive *drive, const DrivePlace *place, Surfaces *spare) {
    const Vec2 up =
        vec2_length(place->gravity) > 0 ? vec2_scale(vec2_unit(place->gravity), -1) : (Vec2){0, 1};
    const Vec2 right = vec2_scale(vec2_left(up), up.y < 0 ? 1 : -1);
    Frame frame = {up, right, rotation_from_angle(drive->max_slope).cosine - 1e-4F,
                   place->surfaces};
    frame.surfaces = with_wedge(&frame, spare);
    return frame;
}

// The direction along a surface that has a run of 1.
static Vec2 along(const Frame *frame, Vec2 normal) {
    return vec2_add_scaled(frame->right, frame->up,
                           -vec2_dot(normal, frame->right) / vec2_dot(normal, frame->up));
}

// Of several grounds, the one that lifts the figure most is the one that it must follow.
static const Surface *choose_ground(const Frame *frame, uint32_t present, float run) {
    const Surface *best = NULL;
    float most = -INFINITY;
    for (uint32_t i = 0; i < frame->surfaces->count; i++) {
        const Surface *surface = &frame->surfaces->items[i];
        if (is_underfoot(frame, surface)) {
            const Vec2 velocity =
                vec2_add_scaled(surface->velocity, along(frame, surface->normal), run);
            const float lift = vec2_dot(velocity, frame->up) + (float)(surface->owner == present);
            best = lift > most ? surface : best;
            most = greater(lift, most);
        }
    }
    return best;
}

static bool can_drop(const Frame *frame) {
    for (uint32_t i = 0; i < frame->surfaces->count; i++) {
        const Surface *surface = &frame->surfaces->items[i];
        if (is_underfoot(frame, surface) && !surface->one_way) {
            return false;
        }
    }
    return true;
}

// With no friction, running into anything steep would turn the run into a climb. So the run is cut
// to what just reaches it. `base` is the velocity with no run, and `way` what each unit adds.
static float stop_at_walls(const Frame *frame, float run, Vec2 base, Vec2 way, bool grounded,
                           float seconds) {
    for (uint32_t i = 0; i < frame->surfaces->count; i++) {
        const Surface *wall = &frame->surfaces->items[i];
        const float closing = -run * vec2_dot(way, wall->normal);
        if (wall->yields || is_walkable(frame, wall) || closing <= 0 ||
            (!grounded && vec2_dot(wall->normal, frame->up) < WALL_LEVEL)) {
            continue;
        }
        const float room = greater(wall->gap, 0) / seconds +
                           vec2_dot(vec2_subtract(base, wall->velocity), wall->normal);
        run *= lesser(greater(room, 0) / closing, 1);
    }
    return run;
}

static void walk(const Frame *frame, const Surface *ground, float run, Vec2 gravity, float seconds,
                 DriveResult *result) {
    const Vec2 way = along(frame, ground->normal);
    run = stop_at_walls(frame, run, ground->velocity, way, true, seconds);
    result->state.velocity = vec2_add_scaled(ground->velocity, way, run);
    // Weight still presses on the ground, but no longer pulls down the slope.
    const Vec2 tangent = vec2_left(ground->normal);
    result->acceleration = vec2_scale(tangent, -vec2_dot(gravity, tangent));
}

static void fly(const Drive *drive, const Frame *frame, float run, float rise, float pull,
                float seconds, DriveResult *result) {
    DriveState *state = &result->state;
    state->rising &= rise > 0;
    if (state->rising && !state->held) {
        rise *= drive->jump_cut;
        state->rising = false;
    }
    if (drive->fall_speed > 0 && rise - pull * seconds < -drive->fall_speed) {
        rise = -drive->fall_speed;
        result->acceleration = vec2_scale(frame->up, pull);
    }
    const Vec2 base = vec2_add_scaled(vec2_scale(frame->up, rise), frame->right,
                                      vec2_dot(state->carry, frame->right));
    run = stop_at_walls(frame, run, base, frame->right, false, seconds);
    state->velocity = vec2_add_scaled(base, frame->right, run);
}

// Finds the ground for this tick, if there still is one, and the run as the tick begins.
static const Surface *take_stock(const Frame *frame, DriveState *state, float intent, float *run) {
    const Vec2 kick = vec2_subtract(state->velocity, state->left_at);
    if (vec2_dot(kick, frame->up) > LIFT_SPEED) {
        state->ground = 0;
        state->coyote = 0;
        state->rising = false;
    }
    *run = vec2_dot(vec2_subtract(state->velocity, state->carry), frame->right);
    const Surface *ground =
        state->ground ? choose_ground(frame, state->ground, *run != 0 ? *run : intent) : NULL;
    state->ground = ground ? ground->owner : 0;
    if (ground) {
        state->normal = ground->normal;
        state->carry = ground->velocity;
        state->rising = false;
    }
    if (ground && !state->walking) {
        *run = vec2_dot(vec2_subtract(state->velocity, state->carry), frame->right);
    }
    return ground;
}

// Whether a press, now or lately, meets ground, now or lately. Time limits go to the nearest tick.
static bool takes_off(const Drive *drive, DriveState *state, bool held, float seconds) {
    const bool pressed = held && !state->held;
    state->held = held;
    const bool wants = pressed || state->buffer > seconds / 2;
    const bool may = state->ground || state->coyote > seconds / 2;
    state->buffer = pressed ? drive->jump_buffer : greater(state->buffer - seconds, 0);
    state->coyote = state->ground ? drive->coyote_time : greater(state->coyote - seconds, 0);
    if (wants && may) {
        state->buffer = state->coyote = 0;
        state->ground = 0;
    }
    return wants && may;
}

DriveResult platformer_step(const Drive *drive, DriveState state, const InputFrame *input,
                            const DrivePlace *place, float seconds) {
    Surfaces spare;
    const Frame frame = frame_of(drive, place, &spare);
    const Vec2 stick = {input_axis(input, drive->stick, 0), input_axis(input, drive->stick, 1)};
    const float wanted = within(vec2_dot(stick, frame.right), 1) * drive->speed;
    const float pull = vec2_length(place->gravity);
    float run = 0;
    const Surface *ground = take_stock(&frame, &state, wanted, &run);
    run = drive_approach(run, wanted, ground ? drive->acceleration : drive->air_acceleration,
                         seconds);
    float rise = vec2_dot(state.velocity, frame.up);
    DriveResult result = {0};
    if (takes_off(drive, &state, input->buttons & drive->button, seconds)) {
        const float lift = vec2_dot(state.carry, frame.up);
        result.drops = ground && vec2_dot(stick, frame.up) < -0.5F && can_drop(&frame);
        state.rising = !result.drops;
        rise = result.drops ? lesser(lift, 0)
                            : greater(lift, 0) + sqrtf(2 * pull * drive->jump_height);
    }
    state.walking = state.ground != 0;
    result.state = state;
    if (ground && state.walking) {
        walk(&frame, ground, run, place->gravity, seconds, &result);
    } else {
        fly(drive, &frame, run, rise, pull, seconds, &result);
    }
    result.state.velocity = vec2_limit(result.state.velocity, DRIVE_SPEED_MAX);
    result.state.left_at = result.state.velocity;
    return result;
}

float drive_reach(const Drive *drive, const DriveState *state, float seconds) {
    const Rotation steepest = rotation_from_angle(drive->max_slope);
    const float speed = greater(drive->speed, vec2_length(state->velocity));
    return 2 * SURFACE_TOUCH + speed * seconds * (1 + steepest.sine / steepest.cosine);
}

static const Surface *find_support(const Frame *frame, uint32_t present) {
    const Surface *best = NULL;
    for (uint32_t i = 0; i < frame->surfaces->count; i++) {
        const Surface *surface = &frame->surfaces->items[i];
        if (surface->pressed && is_underfoot(frame, surface) &&
            (!best || surface->owner == present)) {
            best = surface;
        }
    }
    return best;
}

// The ground that the figure would meet first on sinking no further than `depth`.
static const Surface *find_below(const Frame *frame, float *depth) {
    const Surface *best = NULL;
    for (uint32_t i = 0; i < frame->surfaces->count; i++) {
        const Surface *surface = &frame->surfaces->items[i];
        const float level = vec2_dot(surface->normal, frame->up);
        if (level > WALL_LEVEL && surface->gap < *depth * level) {
            best = surface;
            *depth = surface->gap / level;
        }
    }
    return best && is_walkable(frame, best) ? best : choose_ground(frame, 0, 0);
}

static bool meets_wall(const Frame *frame) {
    for (uint32_t i = 0; i < frame->surfaces->count; i++) {
        const Surface *surface = &frame->surfaces->items[i];
        if (surface->gap <= SURFACE_TOUCH && !is_walkable(frame, surface)) {
            return true;
        }
    }
    return false;
}

// Over a crest a figure still moves along its old ground, and in a dip along its new one. If it is
// leaving both, something has lifted it.
static bool was_lifted(const Frame *frame, const DriveState *state, const Surface *ground) {
    const Vec2 relative =
        vec2_subtract(state->velocity, ground->yields ? ground->velocity : state->carry);
    return vec2_dot(relative, state->normal) > LIFT_SPEED &&
           vec2_dot(relative, ground->normal) > LIFT_SPEED && !meets_wall(frame);
}

// Keeps a walking figure on ground that falls away no more steeply than it could walk.
static const Surface *follow_ground(const Frame *frame, float seconds, DriveResult *result) {
    DriveState *state = &result->state;
    const Vec2 planned = vec2_subtract(state->left_at, state->carry);
    const float steepest = sqrtf(1 - frame->level * frame->level) / frame->level;
    const float rise = vec2_dot(planned, frame->up);
    float depth = SURFACE_TOUCH +
                  (fabsf(vec2_dot(planned, frame->right)) * steepest + greater(rise, 0)) * seconds;
    const Surface *ground = find_below(frame, &depth);
    if (!ground) {
        // Off a ledge, it goes straight out, whatever the slope was.
        state->velocity = vec2_add_scaled(state->velocity, frame->up, -rise);
        return NULL;
    }
    if (was_lifted(frame, state, ground)) {
        state->coyote = 0;
        return NULL;
    }
    result->shift = vec2_scale(frame->up, depth > SINK_MIN ? -depth : 0);
    return ground;
}

DriveResult drive_land(const Drive *drive, DriveState state, const DrivePlace *place,
                       float seconds) {
    Surfaces spare;
    const Frame frame = frame_of(drive, place, &spare);
    DriveResult result = {.state = state};
    const Surface *ground = find_support(&frame, state.ground);
    if (!ground && state.walking) {
        ground = follow_ground(&frame, seconds, &result);
    }
    DriveState *after = &result.state;
    if (ground && state.walking && fabsf(vec2_cross(ground->normal, state.normal)) > 1e-3F &&
        !meets_wall(&frame)) {
        // A change of slope turns the run, and takes nothing from it.
        const float run = vec2_dot(vec2_subtract(state.left_at, state.carry), frame.right);
        after->velocity = vec2_add_scaled(state.carry, along(&frame, ground->normal), run);
    }
    after->ground = ground ? ground->owner : 0;
    after->normal = ground ? ground->normal : (Vec2){0, 0};
    after->velocity = vec2_limit(after->velocity, DRIVE_SPEED_MAX);
    after->left_at = after->velocity;
    return result;
}
