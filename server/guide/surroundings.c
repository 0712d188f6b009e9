#include "server/guide/surroundings.h"

#include <string.h>

#include "server/sim/body.h"
#include "server/sim/node.h"
#include "server/sim/observe.h"
#include "server/sim/visibility.h"
#include "shared/physics/nearby.h"

// A client is up to half a second ahead, a setting takes time to reach it, and the node strays
// from the centre before there is a new one.
#define REACH_SECONDS 1.0F
#define REACH_MIN 64.0F
#define REACH_MAX 4096.0F
#define STRAY 0.25F
#define SHRINKING 0.7F
#define LEVEL_SPEED 2.0F
#define STEADY_CHANGE 0.1F

enum { SURVEYS_PER_SECOND = 5 };

typedef struct {
    const Scene *scene;
    World *world;
    const Player *player;
    BodyId body;
} Subject;

void surroundings_free(Surroundings *surroundings) {
    array_free(&surroundings->setting);
    array_free(&surroundings->neighbours);
    *surroundings = (Surroundings){0};
}

static PredictionPose pose_of(const World *world, BodyId body) {
    const BodyState state = world_body_state(world, body);
    return (PredictionPose){state.position, state.rotation};
}

// Writing a setting

static bool hangs_on(const Scene *scene, NodeId id, NodeId ancestor) {
    while (id && id != ancestor) {
        id = node_parent(scene, id);
    }
    return id != 0;
}

// Where a dynamic body will be cannot be known. But a figure that was not told of what it stands
// on, or is about to land on, would be drawn falling through it. What hangs on joints, as a
// bridge's planks do, is never quite still and yet does not go far.
static bool is_worth_telling(void *context, BodyId body) {
    const Subject *subject = context;
    const Player *player = subject->player;
    const NodeId owner = world_body_owner(subject->world, body);
    if (world_body_settings(subject->world, body).dynamic && owner != player->drive_state.ground &&
        !nearby_is_jointed(subject->world, body)) {
        const Vec2 down = vec2_unit(world_gravity(subject->world));
        const Vec2 velocity = world_body_state(subject->world, body).velocity;
        if (fabsf(vec2_dot(velocity, down)) > LEVEL_SPEED ||
            vec2_length(velocity) > player->drive.speed + LEVEL_SPEED) {
            return false;
        }
    }
    return visibility_shows(subject->scene, owner, player->id) &&
           !hangs_on(subject->scene, owner, player->driven);
}

// The shape that begins at pieces[*at], with any edges that carry it on.
static Shape take_shape(const World *world, const NearbyPiece *pieces, uint32_t count, uint32_t *at,
                        Vec2 points[PREDICTION_PIECES_MAX + 1]) {
    _Static_assert((int)PREDICTION_PIECES_MAX >= (int)SHAPE_PIECE_CORNERS_MAX, "room for a piece");
    Shape shape = nearby_shape(world, pieces->body, pieces[(*at)++].number, points);
    for (; shape.kind == SHAPE_CHAIN && *at < count; ++*at) {
        Vec2 ends[SHAPE_PIECE_CORNERS_MAX];
        const Vec2 last = points[shape.point_count - 1];
        if (nearby_shape(world, pieces->body, pieces[*at].number, ends).kind != SHAPE_CHAIN ||
            ends[0].x != last.x || ends[0].y != last.y) {
            break;
        }
        points[shape.point_count++] = ends[1];
    }
    return shape;
}

static void write_body(Writer *writer, const World *world, BodyOptions *body,
                       const NearbyPiece *pieces, uint32_t count) {
    uint8_t bytes[PREDICTION_SETTING_BYTES_MAX];
    Writer shapes = writer_into(bytes, sizeof bytes);
    for (uint32_t at = 0; at < count; body->shape_count++) {
        Vec2 points[PREDICTION_PIECES_MAX + 1];
        const Shape shape = take_shape(world, pieces, count, &at, points);
        prediction_write_shape(&shapes, &shape);
    }
    prediction_write_body(writer, body);
    writer_raw(writer, shapes.bytes, shapes.size);
    writer->failed |= shapes.failed;
}

static void write_head(Writer *writer, const Subject *subject, uint32_t neighbour_count) {
    const Player *player = subject->player;
    writer_array(writer, PREDICTION_RULES_VALUES + (subject->body ? 1U : 0U) + neighbour_count);
    prediction_write_rules(
        writer, &(PredictionRules){player->driven, player->drive, world_gravity(subject->world),
                                   body_physics_speed(subject->scene), subject->body != 0});
    if (!subject->body) {
        return;
    }
    NearbyPiece pieces[PREDICTION_PIECES_MAX];
    const uint32_t count = nearby_piece_count(subject->world, subject->body);
    for (uint32_t i = 0; i < count; i++) {
        pieces[i] = (NearbyPiece){player->driven, subject->body, i};
    }
    BodyOptions own = {.owner = player->driven,
                       .settings = world_body_settings(subject->world, subject->body)};
    write_body(writer, subject->world, &own, pieces, count);
}

// One that is moving keeps its place in the setting, so that the setting need not change.
static Neighbour meet(const Surroundings *surroundings, const World *world, NearbyPiece piece) {
    const PredictionPose pose = pose_of(world, piece.body);
    for (uint32_t i = 0; i < surroundings->neighbours.count; i++) {
        Neighbour known = surroundings->neighbours.items[i];
        if (known.owner == piece.owner) {
            if (!known.is_moving && !prediction_same_pose(known.base, pose)) {
                known.base = pose;
                known.was_rebased = true;
            }
            return known;
        }
    }
    return (Neighbour){.owner = piece.owner, .base = pose, .last = pose};
}

typedef struct {
    Writer writer;
    uint32_t count;
    Neighbour neighbours[PREDICTION_BODIES_MAX];
} Draft;

// False if there is too much within the reach.
static bool draft_setting(const Surroundings *surroundings, Subject *subject, Draft *draft) {
    NearbyPiece pieces[PREDICTION_PIECES_MAX] = {{0}};
    uint32_t count = 0;
    if (subject->body && surroundings->reach > 0) {
        const float half = surroundings->reach + nearby_radius(subject->world, subject->body);
        const NearbySearch search = {bounds_around(surroundings->center, (Vec2){half, half}),
                                     subject->player->drive.kind == DRIVE_PLATFORMER,
                                     is_worth_telling, subject, PREDICTION_PIECES_MAX};
        count = nearby_find(subject->world, subject->body, &search, pieces);
    }
    if (count > PREDICTION_PIECES_MAX) {
        return false;
    }
    uint32_t starts[PREDICTION_PIECES_MAX + 1] = {0};
    draft->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || pieces[i].owner != pieces[i - 1].owner) {
            starts[draft->count++] = i;
        }
    }
    starts[draft->count] = count;
    if (draft->count > PREDICTION_BODIES_MAX) {
        return false;
    }
    writer_rewind(&draft->writer, 0);
    write_head(&draft->writer, subject, draft->count);
    for (uint32_t i = 0; i < draft->count; i++) {
        const NearbyPiece *first = &pieces[starts[i]];
        const Neighbour neighbour = draft->neighbours[i] =
            meet(surroundings, subject->world, *first);
        BodyOptions body = {.owner = neighbour.owner,
                            .position = neighbour.base.position,
                            .rotation = neighbour.base.rotation,
                            .settings = world_body_settings(subject->world, first->body)};
        write_body(&draft->writer, subject->world, &body, first, starts[i + 1] - starts[i]);
    }
    return !draft->writer.failed;
}

static bool adopt(Surroundings *surroundings, const Draft *draft) {
    const Writer *writer = &draft->writer;
    if (!array_reserve(&surroundings->setting, writer->size) ||
        !array_reserve(&surroundings->neighbours, draft->count)) {
        return false;
    }
    if (writer->size != surroundings->setting.count ||
        memcmp(writer->bytes, surroundings->setting.items, writer->size) != 0) {
        memcpy(surroundings->setting.items, writer->bytes, writer->size);
        surroundings->setting.count = (uint32_t)writer->size;
        surroundings->serial++;
    }
    surroundings->neighbours.count = draft->count;
    for (uint32_t i = 0; i < draft->count; i++) {
        surroundings->neighbours.items[i] = draft->neighbours[i];
    }
    return true;
}

static bool can_be_predicted(const Subject *subject) {
    const Player *player = subject->player;
    const bool walks = player->drive.kind == DRIVE_PLATFORMER;
    if (!visibility_shows(subject->scene, player->driven, player->id)) {
        return false;
    }
    if (!subject->body) {
        return !walks;
    }
    const uint32_t pieces = nearby_piece_count(subject->world, subject->body);
    return pieces > 0 && pieces <= PREDICTION_PIECES_MAX &&
           !nearby_is_jointed(subject->world, subject->body) &&
           (!walks || world_body_settings(subject->world, subject->body).dynamic);
}

static bool survey(Surroundings *surroundings, Subject *subject) {
    if (!can_be_predicted(subject)) {
        return false;
    }
    uint8_t bytes[PREDICTION_SETTING_BYTES_MAX];
    Draft draft;
    draft.writer = writer_into(bytes, sizeof bytes);
    while (!draft_setting(surroundings, subject, &draft)) {
        if (surroundings->reach == 0) {
            return false;
        }
        surroundings->reach =
            surroundings->reach > REACH_MIN / 4 ? surroundings->reach * SHRINKING : 0;
    }
    return adopt(surroundings, &draft);
}

// Following the node

// True if the region has moved.
static bool follow(Surroundings *surroundings, const Drive *drive, const PredictionState *state) {
    const float falling = drive->kind == DRIVE_PLATFORMER ? drive->fall_speed / 3 : 0;
    const float speed = greater(greater(drive->speed, falling), vec2_length(state->drive.velocity));
    const float reach = lesser(greater(speed * REACH_SECONDS, REACH_MIN), REACH_MAX);
    const Vec2 strayed = vec2_subtract(state->pose.position, surroundings->center);
    if (greater(fabsf(strayed.x), fabsf(strayed.y)) <=
            STRAY * greater(surroundings->reach, REACH_MIN) &&
        reach <= (1 + STRAY) * surroundings->wanted_reach) {
        return false;
    }
    surroundings->center = state->pose.position;
    surroundings->reach = surroundings->wanted_reach = reach;
    return true;
}

static void observe_node(const Subject *subject, PredictionState *state) {
    const Player *player = subject->player;
    const Appearance *look = node_appearance(subject->scene, player->driven);
    state->teleports = look->words[WORD_TELEPORTS];
    state->drive = player->drive_state;
    state->has_footing = player->drive.kind == DRIVE_PLATFORMER;
    if (subject->body) {
        const BodyState body = world_body_state(subject->world, subject->body);
        state->pose = (PredictionPose){body.position, body.rotation};
        state->drive.velocity = body.velocity;
        state->drive.spin = body.spin;
    } else {
        state->pose = (PredictionPose){{look->numbers[NUMBER_X], look->numbers[NUMBER_Y]},
                                       look->numbers[NUMBER_ROTATION]};
    }
}

// Planks that were taken to go on as they bob would part, and let a figure through. So what hangs
// on joints is taken to stay where it is, unless it moves steadily, as a cart or a lift does.
static bool is_bobbing(const World *world, BodyId body, Vec2 velocity, Vec2 before) {
    return world_body_settings(world, body).dynamic && nearby_is_jointed(world, body) &&
           vec2_length(vec2_subtract(velocity, before)) > STEADY_CHANGE * vec2_length(velocity);
}

// What an action carries has no velocity of its own, so motion is measured between looks.
static void observe_neighbours(Surroundings *surroundings, const Subject *subject, uint32_t held,
                               PredictionState *state) {
    const uint32_t tick = scene_tick(subject->scene);
    const float share =
        tick > surroundings->last_tick ? 1 / (float)(tick - surroundings->last_tick) : 0;
    for (uint32_t i = 0; i < surroundings->neighbours.count; i++) {
        Neighbour *neighbour = &surroundings->neighbours.items[i];
        const NodeId owner = neighbour->owner;
        const BodyId body = node_exists(subject->scene, owner) ? body_of(subject->scene, owner) : 0;
        if (!body) {
            surroundings->survey_tick = 0;
            continue;
        }
        const PredictionPose pose = pose_of(subject->world, body), last = neighbour->last;
        const Vec2 velocity = vec2_scale(vec2_subtract(pose.position, last.position), share);
        const bool bobs = is_bobbing(subject->world, body, velocity, neighbour->velocity);
        neighbour->velocity = velocity;
        neighbour->last = pose;
        neighbour->is_moving = !prediction_same_pose(pose, last);
        neighbour->was_rebased &= held != surroundings->serial;
        const bool is_news = neighbour->is_moving || neighbour->was_rebased ||
                             !prediction_same_pose(pose, neighbour->base);
        if (!is_news || !visibility_shows(subject->scene, owner, subject->player->id)) {
            continue;
        }
        // What the figure stands on gets a place whatever else is moving.
        state->mover_count -=
            state->mover_count == PREDICTION_MOVERS_MAX && owner == state->drive.ground;
        if (state->mover_count < PREDICTION_MOVERS_MAX) {
            state->movers[state->mover_count++] =
                bobs ? (PredictionMover){owner, pose, {0, 0}, 0}
                     : (PredictionMover){owner, pose, velocity,
                                         (pose.rotation - last.rotation) * share};
        }
    }
}

static bool knows(const Surroundings *surroundings, uint32_t owner) {
    for (uint32_t i = 0; i < surroundings->neighbours.count; i++) {
        if (surroundings->neighbours.items[i].owner == owner) {
            return true;
        }
    }
    return false;
}

static bool same_drive(const Drive *a, const Drive *b) {
    bool same = a->kind == b->kind && a->stick == b->stick && a->button == b->button;
    for (int i = 0; i < DRIVE_OPTION_COUNT && same; i++) {
        same = drive_option(a, &DRIVE_OPTIONS[i]) == drive_option(b, &DRIVE_OPTIONS[i]);
    }
    return same;
}

void surroundings_observe(Surroundings *surroundings, const Scene *scene, const Player *player,
                          uint32_t held, PredictionState *state) {
    memset(state, 0, offsetof(PredictionState, movers));
    if (!player->driven) {
        surroundings->node = 0;
        return;
    }
    Subject subject = {scene, body_world(scene), player, body_of(scene, player->driven)};
    observe_node(&subject, state);
    const uint32_t tick = scene_tick(scene), ground = state->drive.ground;
    const bool has_moved = follow(surroundings, &player->drive, state);
    const bool has_landed =
        ground && ground != surroundings->ground && !knows(surroundings, ground);
    if (has_moved || has_landed || tick >= surroundings->survey_tick ||
        player->driven != surroundings->node || subject.body != surroundings->body ||
        !same_drive(&player->drive, &surroundings->drive)) {
        surroundings->node = player->driven;
        surroundings->body = subject.body;
        surroundings->drive = player->drive;
        surroundings->survey_tick = tick + observe_tick_rate(scene) / SURVEYS_PER_SECOND;
        surroundings->is_predictable = survey(surroundings, &subject);
    }
    surroundings->ground = ground;
    if (surroundings->is_predictable && visibility_shows(scene, player->driven, player->id)) {
        state->node = player->driven;
        observe_neighbours(surroundings, &subject, held, state);
    } else {
        memset(state, 0, offsetof(PredictionState, movers));
    }
    surroundings->last_tick = tick;
}
