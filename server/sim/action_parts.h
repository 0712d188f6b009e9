// What an action is made of, for this folder alone.
#pragma once

#include "server/sim/action.h"

#define ACTION_ENDLESS (INT64_MAX / 4) // A duration to which others can still be added.

// These numbers are in the encoded state: add to the end.
typedef enum {
    ACTION_WAIT,
    ACTION_TWEEN,
    ACTION_BY,
    ACTION_FOLLOW,
    ACTION_ANIMATE,
    ACTION_CALL,
    ACTION_CUSTOM,
    ACTION_SOUND,
    ACTION_REMOVE,
    ACTION_SEQUENCE,
    ACTION_GROUP,
    ACTION_REPEAT,
} ActionKind;

typedef struct {
    uint32_t texture;
    Vec2 size;
    int64_t end; // From the start of the animation.
} TimedFrame;

typedef struct {
    Vec2 point;
    double distance; // Along the path, from its first point.
} Waypoint;

typedef struct {
    Action *action;
    int64_t start; // From the start of the whole.
} Part;

// A delay is a sequence that begins with a wait. Times are in microseconds.
struct Action {
    ActionKind kind;
    uint32_t holds;
    int64_t duration;
    FieldSet fields; // All that it or its parts may change.
    uint32_t memory; // How many numbers a run needs for it. Steps that follow one another share.
    uint32_t weight; // Itself and its parts, each use counted.
    uint32_t depth;
    uint32_t bytes;
    uint32_t part_bytes; // Of all its parts, each use counted.
    uint32_t count;      // Of the items below, which follow in the same allocation.
    union {
        void *items;
        ActionTarget *targets; // TWEEN and BY.
        Waypoint *waypoints;
        TimedFrame *frames;
        char *name; // SOUND.
        Part *parts;
    };
    Easing easing;
    bool resize;
    bool restore;
    bool backwards; // CUSTOM.
    union {
        ActionCall call; // CALL and CUSTOM.
        int64_t repeats; // ACTION_ENDLESS for ever.
        float volume;    // SOUND.
    };
};

static inline bool action_has_parts(const Action *action) {
    return action->kind >= ACTION_SEQUENCE && action->kind <= ACTION_REPEAT;
}

// With one hold, and zeroed room for `count` items.
MUST_USE Status action_allocate(ActionKind kind, int64_t duration, uint32_t count, size_t item_size,
                                Action **out, Error *error);

// The first part of a sequence that is not over at `time`, or `count`.
uint32_t action_part_at(const Action *sequence, int64_t time);
uint32_t action_frame_at(const Action *animate, int64_t time); // The last, once it is over.

// The leg of a path that holds some share of its length. The first leg begins at `origin`.
typedef struct {
    Vec2 from;
    Vec2 to;
    double start; // Shares of the whole.
    double end;
} Leg;

Leg action_leg_at(const Action *follow, Vec2 origin, double share);
