#include "client/predict/replay.h"

#include <stdlib.h>

#include "shared/motion/drive_body.h"
#include "shared/physics/bounds.h"
#include "shared/physics/nearby.h"

enum { POINTS_MAX = PREDICTION_SETTING_BYTES_MAX / 2 };

typedef struct {
    uint32_t owner;
    BodyId body;
    PredictionPose base;
    PredictionMover motion; // Its owner is zero unless the state has it among the movers.
} Solid;

struct Replay {
    PredictionRules rules;
    uint32_t tick_rate;
    World *world;
    WorldScratch *scratch;
    BodyOptions own; // Its shapes are the next field's.
    Shape shapes[PREDICTION_PIECES_MAX];
    Vec2 points[POINTS_MAX];
    BodyId body;
    uint32_t solid_count;
    Solid solids[PREDICTION_BODIES_MAX];

    uint32_t steps;
    DriveState drive;
    PredictionPose pose; // These two are for a node without a body.
    ReplaySpace space;
};

// The server's pieces can be slivers that no maker would be allowed, and those are left out.
static void read_body(Replay *replay, Reader *reader, BodyOptions *out) {
    Reader shapes = prediction_read_body(reader, out);
    *reader->failed |= shapes.left > PREDICTION_PIECES_MAX;
    out->shapes = replay->shapes;
    for (uint32_t used = 0; shapes.left > 0 && !*reader->failed;) {
        const Shape shape =
            prediction_read_shape(&shapes, replay->points + used, POINTS_MAX - used);
        Error error;
        *reader->failed |= shape.point_count > PREDICTION_PIECES_MAX + 1;
        if (!*reader->failed && shape_check(&shape, &error) == STATUS_OK) {
            replay->shapes[out->shape_count++] = shape;
            used += shape.point_count;
        }
    }
}

// False if a replay would take too long with so many.
static bool count_pieces(const Replay *replay, BodyId body, uint32_t *pieces) {
    *pieces += nearby_piece_count(replay->world, body);
    return *pieces <= 4 * PREDICTION_PIECES_MAX;
}

static void read_solids(Replay *replay, Reader *values, uint32_t *pieces) {
    *values->failed |= values->left > PREDICTION_BODIES_MAX;
    for (uint32_t last_owner = 0; values->left > 0 && !*values->failed;) {
        BodyOptions options;
        read_body(replay, values, &options);
        *values->failed |= options.owner <= last_owner || options.owner == replay->rules.node;
        last_owner = options.owner;
        if (*values->failed || options.shape_count == 0) {
            continue;
        }
        options.settings.dynamic = false;
        options.settings.max_speed = INFINITY;
        Solid *solid = &replay->solids[replay->solid_count++];
        *solid = (Solid){.owner = options.owner, .base = {options.position, options.rotation}};
        Error error;
        *values->failed =
            world_add_body(replay->world, &options, &solid->body, &error) != STATUS_OK ||
            !count_pieces(replay, solid->body, pieces);
    }
}

static bool read_setting(Replay *replay, Reader *setting) {
    Reader values = reader_array(setting);
    prediction_read_rules(&values, &replay->rules);
    if (!replay->rules.has_body) {
        return !*setting->failed && replay->rules.drive.kind != DRIVE_PLATFORMER;
    }
    // Its own shapes are read last, as they have to stay.
    Reader own = values;
    reader_any(&values);
    uint32_t pieces = 0;
    read_solids(replay, &values, &pieces);
    read_body(replay, &own, &replay->own);
    Error error;
    return !*setting->failed && replay->own.owner == replay->rules.node &&
           world_set_gravity(replay->world, replay->rules.gravity, &error) == STATUS_OK &&
           world_add_body(replay->world, &replay->own, &replay->body, &error) == STATUS_OK &&
           count_pieces(replay, replay->body, &pieces);
}

Replay *replay_create(const uint8_t *bytes, size_t size, uint32_t tick_rate) {
    Replay *replay = calloc(1, sizeof *replay);
    if (!replay) {
        return NULL;
    }
    replay->tick_rate = tick_rate;
    replay->world = world_create();
    replay->scratch = world_scratch_create();
    Unpacker unpacker = {0};
    bool failed = false;
    Reader setting = reader_open(&unpacker, bytes, size, &failed);
    const bool is_sound = replay->world && replay->scratch && read_setting(replay, &setting);
    reader_free_unpacker(&unpacker);
    if (!is_sound) {
        replay_destroy(replay);
        return NULL;
    }
    world_allow_sleep(replay->world, false);
    return replay;
}

void replay_destroy(Replay *replay) {
    if (replay) {
        world_destroy(replay->world);
        world_scratch_destroy(replay->scratch);
        free(replay);
    }
}

const PredictionRules *replay_rules(const Replay *replay) {
    return &replay->rules;
}

static PredictionPose solid_at(const Solid *solid, float ticks) {
    const PredictionMover *motion = &solid->motion;
    return motion->owner
               ? (PredictionPose){vec2_add_scaled(motion->pose.position, motion->velocity, ticks),
                                  motion->pose.rotation + motion->spin * ticks}
               : solid->base;
}

static bool place_solid(Replay *replay, Solid *solid, const PredictionState *state) {
    const bool was_moved = solid->motion.owner;
    solid->motion.owner = 0;
    for (uint32_t i = 0; i < state->mover_count; i++) {
        if (state->movers[i].owner == solid->owner) {
            solid->motion = state->movers[i];
        }
    }
    const PredictionPose pose = solid_at(solid, 0);
    Error error;
    return (!was_moved && !solid->motion.owner) ||
           world_place_body(replay->world, solid->body, pose.position, pose.rotation, &error) ==
               STATUS_OK;
}

bool replay_start(Replay *replay, const PredictionState *state, ReplaySpace space) {
    replay->steps = 0;
    replay->drive = state->drive;
    replay->pose = state->pose;
    replay->space = space;
    if (!replay->rules.has_body) {
        return true;
    }
    // A new body has no contacts left from the last replay, and no velocity that counts as
    // assigned.
    if (replay->body) {
        world_remove_body(replay->world, replay->body);
    }
    replay->own.position = state->pose.position;
    replay->own.rotation = state->pose.rotation;
    replay->own.velocity = state->drive.velocity;
    replay->own.spin = state->drive.spin;
    Error error;
    bool is_sound = world_add_body(replay->world, &replay->own, &replay->body, &error) == STATUS_OK;
    for (uint32_t i = 0; i < replay->solid_count && is_sound; i++) {
        is_sound = place_solid(replay, &replay->solids[i], state);
    }
    return is_sound;
}

static bool step_bare_node(Replay *replay, const InputFrame *frame, float seconds) {
    const ReplaySpace *space = &replay->space;
    PredictionPose *pose = &replay->pose;
    const DrivePlace place = {.position = transform_point(space->transform, pose->position),
                              .rotation = space->rotation + space->handedness * pose->rotation};
    Transform inverse;
    if (!transform_invert(space->transform, &inverse) || !isfinite(vec2_length(place.position)) ||
        !isfinite(place.rotation)) {
        return true;
    }
    replay->drive = drive_step(&replay->rules.drive, replay->drive, frame, &place, seconds).state;
    pose->position = vec2_add(
        pose->position, transform_vector(inverse, vec2_scale(replay->drive.velocity, seconds)));
    pose->rotation += replay->drive.spin * seconds * space->handedness;
    return isfinite(vec2_length(pose->position));
}

static bool carry_solids(Replay *replay) {
    for (uint32_t i = 0; i < replay->solid_count; i++) {
        const Solid *solid = &replay->solids[i];
        const PredictionPose pose = solid_at(solid, (float)replay->steps);
        Error error;
        if (solid->motion.owner && world_move_body(replay->world, solid->body, pose.position,
                                                   pose.rotation, &error) != STATUS_OK) {
            return false;
        }
    }
    return true;
}

bool replay_step(Replay *replay, const InputFrame *frame) {
    const PredictionRules *rules = &replay->rules;
    const float tick_seconds = 1 / (float)replay->tick_rate;
    replay->steps++;
    if (!rules->has_body) {
        return step_bare_node(replay, frame, tick_seconds);
    }
    World *world = replay->world;
    const float seconds = lesser(rules->physics_speed / (float)replay->tick_rate, 1);
    const bool walks = rules->drive.kind == DRIVE_PLATFORMER && seconds > 0;
    if (!carry_solids(replay)) {
        return false;
    }
    if (walks) {
        drive_body_set_grip(world, replay->body, 0, false);
        drive_body_walk(world, replay->body, &rules->drive, &replay->drive, frame, seconds);
    } else if (rules->drive.kind != DRIVE_PLATFORMER) {
        drive_body_steer(world, replay->body, &rules->drive, frame,
                         tick_seconds * rules->physics_speed);
    }
    StepReport report;
    Error error;
    if (world_step(world, replay->scratch, seconds, &report, &error) != STATUS_OK) {
        return false;
    }
    if (walks) {
        drive_body_land(world, replay->body, &rules->drive, &replay->drive, seconds);
    }
    return true;
}

PredictionPose replay_pose(const Replay *replay) {
    if (!replay->rules.has_body) {
        return replay->pose;
    }
    const BodyState body = world_body_state(replay->world, replay->body);
    return (PredictionPose){body.position, body.rotation};
}

uint32_t replay_ground(const Replay *replay) {
    return replay->drive.ground;
}

bool replay_locate(const Replay *replay, uint32_t owner, float ticks, PredictionPose *out) {
    for (uint32_t i = 0; i < replay->solid_count; i++) {
        if (replay->solids[i].owner == owner) {
            *out = solid_at(&replay->solids[i], ticks);
            return true;
        }
    }
    return false;
}
