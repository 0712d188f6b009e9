#include "client/predict/predictor.h"

#include <math.h>

#include "client/predict/placing.h"
#include "client/predict/tidings.h"
#include "shared/base/array.h"
#include "shared/physics/bounds.h"

#define BLEND_SECONDS 0.1 // In which a correction shrinks to 1/e.
// A correction longer than both of these is a jump, and to slide over it would mislead.
#define SNAP_POINTS 128.0F
#define SNAP_SECONDS 0.75F
#define CORRECTION_POINTS 1.0F

enum { AHEAD_FRAMES_MAX = PACE_FRAMES / 2 };

// What was last drawn. Moments are in frames, and poses are in the same space as the state's.
typedef struct {
    uint32_t node;     // Zero if nothing was.
    bool is_predicted; // If not, the node is on its way back to where the mirror has it.
    bool has_body;
    bool turns;
    uint32_t teleports;
    uint32_t jumps; // Its teleports, and the corrections that were not blended.
    double moment;
    PredictionPose predicted;
    Vec2 whole;           // Where the last whole frame had it.
    PredictionPose error; // From where it should be to where it is drawn.
    PredictionPose local; // As drawn, in its parent's space.
    uint32_t ride;        // The moving body that it last stood on...
    Vec2 ride_ahead;      // ...where that was predicted to be...
    Vec2 ride_offset;     // ...and the way from there to where the picture had it.
    uint32_t last_tick;   // Of the last state that was of this node.
} Shown;

struct Predictor {
    PredictorStats stats;
    Shown shown;
    Tidings tidings;
    Replay *replay; // NULL if the setting is unusable.
    uint32_t replay_serial;
    uint32_t checked_tick;
    double clock;   // The moment of the last call, however far the prediction went.
    uint32_t index; // Guesses at the places in the picture of the node and of its ride.
    uint32_t ride_index;
    PictureNode patched;
    ARRAY(const PictureNode *) nodes;
};

Predictor *predictor_create(void) {
    return calloc(1, sizeof(Predictor));
}

void predictor_destroy(Predictor *predictor) {
    if (predictor) {
        replay_destroy(predictor->replay);
        array_free(&predictor->nodes);
        free(predictor);
    }
}

bool predictor_receive(Predictor *predictor, Pace *pace, const uint8_t *bytes, size_t size) {
    if (size < 2 || bytes[1] != PREDICTION_MESSAGE_SETTING || (bytes[0] & 0xF0) != 0x90) {
        return false;
    }
    predictor->stats.bad_messages += !tidings_take_part(&predictor->tidings, pace, bytes, size);
    return true;
}

void predictor_receive_rider(Predictor *predictor, Unpacker *unpacker, Pace *pace, uint32_t tick,
                             SnapshotRider rider) {
    if (rider.size > 0) {
        predictor->stats.bad_messages +=
            !tidings_take_state(&predictor->tidings, unpacker, pace, tick, rider.bytes, rider.size);
    }
}

PredictorStats predictor_stats(const Predictor *predictor) {
    PredictorStats stats = predictor->stats;
    stats.node = predictor->shown.is_predicted ? predictor->shown.node : 0;
    return stats;
}

static PredictionPose pose_add(PredictionPose pose, PredictionPose more, float share) {
    return (PredictionPose){vec2_add_scaled(pose.position, more.position, share),
                            pose.rotation + more.rotation * share};
}

// Looking ahead

typedef struct {
    double moment; // The present, unless the state is too old to go so far.
    PredictionPose now;
    PredictionPose then; // At the moment that was last drawn.
    Vec2 whole;          // At the last whole frame of each.
    Vec2 whole_then;
    uint32_t ground;
} Outlook;

// While nothing stirs the server says nothing, and its last state stands for the later frames too.
static void skip_rest(PredictionState *state, const Pace *pace) {
    if (state->is_still && pace->newest >= state->frame + PACE_FRAMES) {
        state->frame = pace->newest - PACE_FRAMES + 1; // Nothing was drawn for a while.
    }
    while (state->is_still && state->frame < pace->newest &&
           input_same(pace_frame(pace, state->frame), pace_frame(pace, state->frame + 1))) {
        state->frame++;
    }
}

static void note_step(double moment, uint32_t frame, PredictionPose before, PredictionPose after,
                      PredictionPose *pose, Vec2 *whole) {
    if (moment >= frame) {
        *whole = before.position;
        *pose = pose_add(before, pose_add(after, before, -1), (float)fmin(moment - frame, 1));
    }
}

// The step to the frame that is yet to be made uses the controls as they are now, so that a press
// shows however many pictures there are to a tick.
static bool look_ahead(Predictor *predictor, const Pace *pace, ReplaySpace space, Outlook *out) {
    const PredictionState *state = &predictor->tidings.state;
    Replay *replay = predictor->replay;
    const uint32_t ahead =
        pace->tick_rate < AHEAD_FRAMES_MAX ? pace->tick_rate + 1 : AHEAD_FRAMES_MAX;
    *out = (Outlook){fmin(predictor->clock, (double)state->frame + ahead),
                     state->pose,
                     state->pose,
                     state->pose.position,
                     state->pose.position,
                     state->drive.ground};
    if (!replay_start(replay, state, space)) {
        return false;
    }
    for (uint32_t frame = state->frame; frame <= out->moment; frame++) {
        const PredictionPose before = replay_pose(replay);
        if (!replay_step(replay, pace_frame(pace, frame + 1))) {
            return false;
        }
        const PredictionPose after = replay_pose(replay);
        note_step(out->moment, frame, before, after, &out->now, &out->whole);
        note_step(predictor->shown.moment, frame, before, after, &out->then, &out->whole_then);
        out->ground = replay_ground(replay);
    }
    return true;
}

// Blending

// A platform is drawn in the past and its rider in the future, so the rider is moved back onto it.
static void follow_ride(Predictor *predictor, const Picture *picture, const Outlook *outlook) {
    const PredictionState *state = &predictor->tidings.state;
    Shown *shown = &predictor->shown;
    uint32_t ride = outlook->ground && outlook->ground != shown->ride ? 0 : shown->ride;
    for (uint32_t i = 0; i < state->mover_count; i++) {
        ride = state->movers[i].owner == outlook->ground ? outlook->ground : ride;
    }
    Vec2 offset = {0, 0};
    PredictionPose ahead = {0};
    if (ride && placing_find(picture, ride, &predictor->ride_index) &&
        replay_locate(predictor->replay, ride, (float)fmax(outlook->moment - state->frame, 0),
                      &ahead)) {
        offset = vec2_subtract(placing_space(picture, predictor->ride_index).transform.origin,
                               ahead.position);
    } else {
        ride = 0;
    }
    if (ride != shown->ride) {
        shown->error.position =
            vec2_add(shown->error.position, vec2_subtract(shown->ride_offset, offset));
    }
    shown->ride = ride;
    shown->ride_ahead = ahead.position;
    shown->ride_offset = offset;
}

// Whatever has changed the past, news or a press, the node goes on from where it was drawn.
static void correct(Predictor *predictor, const Outlook *outlook) {
    const Tidings *tidings = &predictor->tidings;
    Shown *shown = &predictor->shown;
    if (tidings->state.teleports != shown->teleports) {
        shown->jumps++;
        shown->error = (PredictionPose){0};
        return;
    }
    if (tidings->tick != predictor->checked_tick && floor(shown->moment) >= tidings->state.frame) {
        PredictorStats *stats = &predictor->stats;
        stats->correction = vec2_length(vec2_subtract(outlook->whole_then, shown->whole));
        stats->checks++;
        stats->corrections += stats->correction > CORRECTION_POINTS;
    }
    PredictionPose change = pose_add(shown->predicted, outlook->then, -1);
    if (shown->ride) {
        // News of the platform moves the rider's prediction and the offset by opposite amounts.
        PredictionPose ahead;
        if (replay_locate(predictor->replay, shown->ride,
                          (float)fmax(shown->moment - tidings->state.frame, 0), &ahead)) {
            change.position =
                vec2_add(change.position, vec2_subtract(ahead.position, shown->ride_ahead));
        }
    }
    shown->error = pose_add(shown->error, change, 1);
    shown->error.rotation = remainderf(shown->error.rotation, 2 * (float)ELEMENTARY_PI);
    const float speed = replay_rules(predictor->replay)->drive.speed;
    if (vec2_length(shown->error.position) > greater(SNAP_POINTS, speed * SNAP_SECONDS)) {
        shown->jumps++;
        shown->error = (PredictionPose){0};
    }
}

// It sets out from where it would otherwise be drawn, unless the server has teleported it since.
static void take_up(Predictor *predictor, const PictureNode *node, ReplaySpace space,
                    const Outlook *outlook) {
    const PredictionState *state = &predictor->tidings.state;
    const PredictionRules *rules = replay_rules(predictor->replay);
    Shown *shown = &predictor->shown;
    const bool is_same = shown->node == state->node;
    PredictionPose from = is_same ? shown->local : placing_pose(node);
    if (rules->has_body) {
        from = (PredictionPose){transform_point(space.transform, from.position),
                                space.rotation + space.handedness * from.rotation};
    }
    const uint32_t teleports = node->appearance.words[WORD_TELEPORTS];
    *shown =
        (Shown){.node = state->node,
                .is_predicted = true,
                .has_body = rules->has_body,
                .jumps = (is_same ? shown->jumps : teleports) + (teleports != state->teleports)};
    if (teleports == state->teleports) {
        shown->error = pose_add(from, outlook->now, -1);
    }
}

static bool prepare_replay(Predictor *predictor, const Pace *pace) {
    const Tidings *tidings = &predictor->tidings;
    if (predictor->replay_serial != tidings->serial) {
        predictor->replay_serial = tidings->serial;
        replay_destroy(predictor->replay);
        predictor->replay = replay_create(tidings->setting, tidings->size, pace->tick_rate);
        predictor->stats.bad_messages += !predictor->replay;
    }
    return predictor->replay && replay_rules(predictor->replay)->node == tidings->state.node;
}

static const PictureNode *predict(Predictor *predictor, const Pace *pace, const Picture *picture) {
    PredictionState *state = &predictor->tidings.state;
    Shown *shown = &predictor->shown;
    const PictureNode *node = prepare_replay(predictor, pace)
                                  ? placing_find(picture, state->node, &predictor->index)
                                  : NULL;
    if (!node) {
        return NULL;
    }
    const bool goes_on = shown->is_predicted && shown->node == state->node &&
                         shown->has_body == replay_rules(predictor->replay)->has_body;
    if (state->frame < pace->newest && pace->newest - state->frame >= PACE_FRAMES) {
        return goes_on ? node : NULL; // It waits where it is for the server to be heard again.
    }
    const ReplaySpace space = placing_space(picture, node->parent);
    Outlook outlook;
    if (!look_ahead(predictor, pace, space, &outlook)) {
        replay_destroy(predictor->replay);
        predictor->replay = NULL;
        return NULL;
    }
    if (goes_on) {
        correct(predictor, &outlook);
    } else {
        take_up(predictor, node, space, &outlook);
    }
    follow_ride(predictor, picture, &outlook);
    predictor->checked_tick = shown->last_tick = predictor->tidings.tick;
    shown->teleports = state->teleports;
    shown->turns = drive_turns(&replay_rules(predictor->replay)->drive);
    shown->moment = outlook.moment;
    shown->predicted = outlook.now;
    shown->whole = outlook.whole;
    shown->local = pose_add(outlook.now, shown->error, 1);
    shown->local.position = vec2_add(shown->local.position, shown->ride_offset);
    return !shown->has_body || placing_localize(space, &shown->local) ? node : NULL;
}

// The picture is behind the prediction, so the node waits for it rather than go back.
static const PictureNode *hand_back(Predictor *predictor, const Picture *picture) {
    Shown *shown = &predictor->shown;
    const PictureNode *node = placing_find(picture, shown->node, &predictor->index);
    if (node && shown->is_predicted && picture->tick <= shown->last_tick) {
        return node;
    }
    if (node && shown->is_predicted) {
        shown->is_predicted = false;
        shown->error = pose_add(shown->local, placing_pose(node), -1);
    }
    if (!node || node->appearance.words[WORD_TELEPORTS] != shown->teleports ||
        vec2_length(shown->error.position) + fabsf(shown->error.rotation) < 0.01F) {
        *shown = (Shown){0};
        return NULL;
    }
    shown->local = pose_add(placing_pose(node), shown->error, 1);
    return node;
}

Picture predictor_apply(Predictor *predictor, const Pace *pace, Picture picture) {
    Shown *shown = &predictor->shown;
    const double clock = pace->newest + pace->fraction;
    const double seconds =
        pace->tick_rate ? fmax(clock - predictor->clock, 0) / pace->tick_rate : 0;
    predictor->clock = clock;
    skip_rest(&predictor->tidings.state, pace);
    shown->error =
        pose_add((PredictionPose){0}, shown->error, (float)exp(-seconds / BLEND_SECONDS));

    const PictureNode *node =
        predictor->tidings.state.node ? predict(predictor, pace, &picture) : NULL;
    node = node ? node : hand_back(predictor, &picture);
    if (!node || !array_reserve(&predictor->nodes, picture.count)) {
        return picture;
    }
    predictor->patched = *node;
    Appearance *look = &predictor->patched.appearance;
    look->numbers[NUMBER_X] = within(shown->local.position.x, NUMBER_LIMIT);
    look->numbers[NUMBER_Y] = within(shown->local.position.y, NUMBER_LIMIT);
    if (shown->turns) {
        look->numbers[NUMBER_ROTATION] = within(shown->local.rotation, NUMBER_LIMIT);
    }
    look->words[WORD_TELEPORTS] = shown->jumps;
    memcpy((void *)predictor->nodes.items, (const void *)picture.nodes,
           picture.count * sizeof(const PictureNode *));
    predictor->nodes.items[predictor->index] = &predictor->patched;
    picture.nodes = predictor->nodes.items;
    return picture;
}
