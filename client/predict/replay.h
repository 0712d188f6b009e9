// A little world, of the driven node and what is solid around it, in which frames are played.
#pragma once

#include "protocol/prediction.h"
#include "shared/math/transform.h"

typedef struct Replay Replay;

// From the bytes of a setting. NULL if they are malformed, or memory runs out.
Replay *replay_create(const uint8_t *bytes, size_t size, uint32_t tick_rate);
void replay_destroy(Replay *replay); // Accepts NULL.

const PredictionRules *replay_rules(const Replay *replay);

// The space that a node without a body moves in.
typedef struct {
    Transform transform; // To the scene's.
    float rotation;
    float handedness; // -1 if it is mirrored, and otherwise 1.
} ReplaySpace;

// Puts everything as `state` has it. These two are false if the values are beyond the world.
bool replay_start(Replay *replay, const PredictionState *state, ReplaySpace space);
bool replay_step(Replay *replay, const InputFrame *frame);

PredictionPose replay_pose(const Replay *replay); // In the same space as the state's.
uint32_t replay_ground(const Replay *replay);     // What a platformer stands on, or zero.
// Where a body of the setting is, `ticks` after the state. False if there is no such one.
bool replay_locate(const Replay *replay, uint32_t owner, float ticks, PredictionPose *out);
