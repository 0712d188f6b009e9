// Joints, which hold a body `a` to a body `b` or to the world. Angles, travel, motors and reactions
// are all those of `a`, as seen from `b`. A joint ends with either body. docs/joints.md has more.
//
// A call that fails changes nothing. Every `id` must be that of a living joint, unless it says so.
#pragma once

#include "shared/physics/world.h"

enum { WORLD_JOINTS_MAX = 65536, BODY_JOINTS_MAX = 1024 };

// Ids rise from 1 and are never used twice.
typedef uint32_t JointId;

typedef enum {
    JOINT_PIN,    // The anchors stay together. Its position is an angle.
    JOINT_FIXED,  // So does the angle.
    JOINT_SPRING, // Its position is the distance between the anchors.
    JOINT_SLIDE,  // Nothing turns, and its position is how far a's anchor is along the axis.
    JOINT_LIMIT,  // Its position is the distance between the anchors.
    JOINT_KIND_COUNT,
} JointKind;

typedef enum { JOINT_A, JOINT_B, JOINT_ENDS } JointEnd;

// Each kind ignores what is not meant for it.
typedef struct {
    float min; // Of the position of any kind but the fixed joint. Infinite for none.
    float max;
    float motor_speed;    // Of a pin or a slide.
    float motor_strength; // The most torque or force that it uses.
    float length;         // Of a spring at rest.
    float frequency;      // In hertz.
    float damping;        // 1 is just enough to stop it swinging.
    bool has_motor;
    bool collide; // If not, the two bodies neither push one another nor report touching.
} JointSettings;

typedef struct {
    JointKind kind;
    BodyId bodies[JOINT_ENDS]; // The second is zero for the world.
    Vec2 anchors[JOINT_ENDS];  // In world space, as the bodies now stand.
    Vec2 axis;                 // Of a slide, likewise. Of any length but zero.
    JointSettings settings;
} JointOptions;

typedef struct {
    JointKind kind;
    uint32_t owners[JOINT_ENDS];
    Vec2 anchors[JOINT_ENDS]; // In world space.
    Vec2 axis;
    float position; // See JointKind. Angles count from how the bodies stood when they were joined.
    float speed;    // Of the position.
    Vec2 force;     // What it did to `a` at the anchor, averaged over the last step that moved it.
    float torque;
} JointState;

// Settings that suit these bodies and anchors: a spring rests and a limit ends at the present
// distance, and a motor, which is off, could lift the heavier body. The axis runs along x.
JointOptions world_default_joint(const World *world, JointKind kind,
                                 const BodyId bodies[JOINT_ENDS], const Vec2 anchors[JOINT_ENDS]);
MUST_USE Status world_add_joint(World *world, const JointOptions *options, JointId *out,
                                Error *error);
void world_remove_joint(World *world, JointId id);    // Does nothing if it is already gone.
bool world_has_joint(const World *world, JointId id); // Takes any id.
uint32_t world_joint_count(const World *world);

// Counts the joints whose `a` is this body and, unless `out` is NULL, lists them there.
uint32_t world_body_joints(const World *world, BodyId id, JointId *out);
// Joins two other bodies in the same way, with the same anchors in their own spaces.
MUST_USE Status world_clone_joint(World *world, JointId id, const BodyId bodies[JOINT_ENDS],
                                  JointId *out, Error *error);

JointState world_joint_state(const World *world, JointId id);
JointSettings world_joint_settings(const World *world, JointId id);

// These wake both bodies, if they change anything.
MUST_USE Status world_set_joint(World *world, JointId id, const JointSettings *settings,
                                Error *error);
MUST_USE Status world_set_joint_anchor(World *world, JointId id, JointEnd end, Vec2 anchor,
                                       Error *error);

// The acceleration that its joints gave a dynamic body in the last step that moved it.
Vec2 world_joint_pull(const World *world, BodyId id);
