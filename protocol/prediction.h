// What a client is told so that it can predict its own node. docs/prediction.md has the layouts.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/wire.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/motion/drive.h"

enum {
    PREDICTION_MESSAGE_SETTING = 24,

    PREDICTION_MOVERS_MAX = 16,
    PREDICTION_SPARE_MAX = 127, // Either way.
    PREDICTION_BODIES_MAX = 128,
    PREDICTION_PIECES_MAX = 256, // Around the node. It may have as many of its own.
    PREDICTION_PART_BYTES = 1024,
    PREDICTION_PARTS_MAX = 8,
    PREDICTION_SETTING_BYTES_MAX = PREDICTION_PARTS_MAX * PREDICTION_PART_BYTES,
};

typedef struct {
    Vec2 position;
    float rotation;
} PredictionPose;

static inline bool prediction_same_pose(PredictionPose a, PredictionPose b) {
    return a.position.x == b.position.x && a.position.y == b.position.y && a.rotation == b.rotation;
}

// A body of the setting that is moving, or is not where the setting has it.
typedef struct {
    uint32_t owner;
    PredictionPose pose;
    Vec2 velocity; // Of its origin, each tick; and likewise its spin.
    float spin;
} PredictionMover;

// How things stood after a tick.
typedef struct {
    uint32_t frame; // The input frame that the tick stood for, whether or not it had come.
    bool has_spare;
    int32_t spare; // The fewest frames in hand after any tick since the last state.
    bool is_still; // The node and the controls are at rest, so no more states may come.
    uint32_t node; // Zero if there is nothing to predict, and then the rest is unset.
    uint32_t teleports;
    PredictionPose pose; // In the scene's space for a body, and otherwise in its parent's.
    DriveState drive;
    bool has_footing; // Whether `drive` has more than a velocity and a spin.
    uint32_t mover_count;
    PredictionMover movers[PREDICTION_MOVERS_MAX];
} PredictionState;

void prediction_write_state(Writer *writer, const PredictionState *state);
void prediction_read_state(Reader *reader, PredictionState *out);

// A setting begins with this. Its bodies follow: the node's own if it has one, then the others.
typedef struct {
    uint32_t node;
    Drive drive;
    Vec2 gravity;
    float physics_speed;
    bool has_body;
} PredictionRules;

enum { PREDICTION_RULES_VALUES = 8 };

void prediction_write_rules(Writer *writer, const PredictionRules *rules);
void prediction_read_rules(Reader *reader, PredictionRules *out);

// A body is one value: the head, then `shape_count` shapes.
void prediction_write_body(Writer *writer, const BodyOptions *body);
void prediction_write_shape(Writer *writer, const Shape *shape);

// Gives a reader of its shapes, and leaves those of `out` unset. The world checks the values.
Reader prediction_read_body(Reader *reader, BodyOptions *out);
// The shape borrows from the start of `points`, and fails if it needs more than `room` of them.
Shape prediction_read_shape(Reader *shapes, Vec2 *points, uint32_t room);
