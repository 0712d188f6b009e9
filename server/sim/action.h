// Actions: immutable descriptions of change over time, which runner.h plays on nodes. They belong
// to no scene, so one can be made before there is any, and run on many nodes at once.
//
// Each maker gives the caller one hold on `*out`, which is NULL on failure, and takes holds of its
// own on the actions that it is given. Seconds are rounded to whole microseconds.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "server/sim/scene.h"
#include "shared/math/easing.h"
#include "shared/node/appearance.h"

typedef struct Action Action;

enum {
    ACTION_DEPTH_MAX = 32,
    ACTION_PARTS_MAX = 4096, // Actions within one action, each use counted.
    ACTION_POINTS_MAX = 1024,
    ACTION_SECONDS_MAX = 1000000000,
};

// All zero is linear, at once.
typedef struct {
    double delay;
    Easing easing;
} ActionOptions;

typedef struct {
    NumberField field;
    double value;
} ActionTarget;

// To absolute values, from those that the node has when it begins. This is also move_to, rotate_to,
// scale_to, the fades, colorize and resize. Of two targets for one field, the last counts.
MUST_USE Status action_tween(const ActionTarget *targets, uint32_t count, double seconds,
                             ActionOptions options, Action **out, Error *error);

// These add to whatever else moves the node.
MUST_USE Status action_move_by(double x, double y, double seconds, ActionOptions options,
                               Action **out, Error *error);
MUST_USE Status action_rotate_by(double angle, double seconds, ActionOptions options, Action **out,
                                 Error *error);

// From where the node is, through each point of its parent's space, at an even speed.
MUST_USE Status action_follow(const Vec2 *points, uint32_t count, double seconds,
                              ActionOptions options, Action **out, Error *error);

typedef struct {
    uint32_t texture;
    float width; // The texture's own.
    float height;
    double seconds;
} ActionFrame;

typedef struct {
    double delay;
    bool resize;  // The node takes each frame's size. One with no size takes the first's anyway.
    bool restore; // At the end, the node gets back the texture that it began with.
} AnimateOptions;

// Takes 1 to FLIPBOOK_FRAMES_MAX frames.
MUST_USE Status action_animate(const ActionFrame *frames, uint32_t count, AnimateOptions options,
                               Action **out, Error *error);

MUST_USE Status action_wait(double seconds, Action **out, Error *error);
MUST_USE Status action_sequence(Action *const *parts, uint32_t count, Action **out, Error *error);
MUST_USE Status action_group(Action *const *parts, uint32_t count, Action **out, Error *error);
MUST_USE Status action_times(int64_t count, Action *part, Action **out, Error *error);
MUST_USE Status action_forever(Action *part, Action **out, Error *error); // It must take time.
// Refuses what has an absolute target anywhere within it.
MUST_USE Status action_reversed(Action *action, Action **out, Error *error);

// The arguments are the action's from this call on, even if it fails: `release`, unless NULL, is
// called once for a non-zero reference, when nothing can use it any more.
typedef struct {
    Handler handler;
    Reference arguments;
    void (*release)(void *context, Reference arguments);
    void *context;
} ActionCall;

MUST_USE Status action_call(ActionCall call, Action **out, Error *error);
// Calls the handler on each tick. The last call is given exactly `seconds`.
MUST_USE Status action_custom(Handler handler, double seconds, Action **out, Error *error);
MUST_USE Status action_sound(const char *name, float volume, Action **out, Error *error);
MUST_USE Status action_remove(Action **out, Error *error);

Action *action_retain(Action *action);
void action_release(Action *action); // Accepts NULL.

double action_seconds(const Action *action); // Infinite if it never ends.
size_t action_bytes(const Action *action);   // With each use of a part; for caps on memory.
