// Short ways to join the bodies of a rig. A body of zero is the world.
#pragma once

#include "shared/physics/joint.h"
#include "tests/shared/physics/rig.h"

static inline JointOptions rig_joint(const Rig *rig, JointKind kind, BodyId a, BodyId b, Vec2 on_a,
                                     Vec2 on_b) {
    return world_default_joint(rig->world, kind, (BodyId[]){a, b}, (Vec2[]){on_a, on_b});
}

static inline JointId rig_join(Rig *rig, JointOptions options) {
    JointId id;
    rig_ok(rig, world_add_joint(rig->world, &options, &id, &rig->error));
    return id;
}

static inline JointOptions rig_joint_at(const Rig *rig, JointKind kind, BodyId a, BodyId b, float x,
                                        float y) {
    return rig_joint(rig, kind, a, b, (Vec2){x, y}, (Vec2){x, y});
}

static inline JointId rig_pin(Rig *rig, BodyId a, BodyId b, float x, float y) {
    return rig_join(rig, rig_joint_at(rig, JOINT_PIN, a, b, x, y));
}

static inline void rig_fall(Rig *rig) {
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -10 * METRE}, &rig->error));
}

static inline float rig_stretch(const Rig *rig, JointId id) {
    const JointState joint = world_joint_state(rig->world, id);
    return vec2_length(vec2_subtract(joint.anchors[JOINT_A], joint.anchors[JOINT_B]));
}
