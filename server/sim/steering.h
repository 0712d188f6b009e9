// Nodes that find their own way. scene_run_physics steers them all before it steps the world.
// docs/steering.md says what each behaviour does.
#pragma once

#include "server/sim/scene.h"

#define STEERING_SPEED_MAX 1e5f

typedef enum {
    BEHAVIOR_SEEK, // These five have a target.
    BEHAVIOR_FLEE,
    BEHAVIOR_ARRIVE,
    BEHAVIOR_PURSUE,
    BEHAVIOR_EVADE,
    BEHAVIOR_WANDER,
    BEHAVIOR_ALIGN, // These three have neighbours.
    BEHAVIOR_COHERE,
    BEHAVIOR_SEPARATE,
    BEHAVIOR_COUNT,
} BehaviorKind;

typedef struct {
    float weight; // Zero turns it off.
    float within; // How far it notices its target or its neighbours.
    NodeId node;  // The target, which need not exist; or zero for `point`.
    Vec2 point;   // In scene space.
    uint32_t category;
    float stop; // For arrive: how far short of the target.
    float turn; // For wander: the sharpest bend, in radians a second.
} Behavior;

typedef struct {
    float speed;
    float acceleration;
    uint32_t neighbors; // How many of the nearest count.
    bool faces;
    float art_angle; // The way that the node points when its rotation is zero.
    Behavior behaviors[BEHAVIOR_COUNT];
} SteeringOptions;

SteeringOptions steering_default_options(float speed); // With every behaviour off.
const char *steering_behavior_name(BehaviorKind kind);

// Replaces the node's steering, keeping its velocity and the course of its wandering. The node must
// exist. A failure changes nothing.
MUST_USE Status steering_start(Scene *scene, NodeId id, const SteeringOptions *options,
                               Error *error);
// A dynamic body coasts on, and anything else halts. Does nothing to a node that is not steered.
void steering_stop(Scene *scene, NodeId id);
