// The joints of a world, for the files of this folder. A world that never had one has no set.
#pragma once

#include "shared/physics/joint.h"
#include "shared/physics/state.h"

#define JOINT_LOAD_MAX 1e30f

// What a joint pushes with: along the two axes that it locks, and then along its position.
enum { LOAD_FIRST, LOAD_SECOND, LOAD_MAIN, LOAD_LOWER, LOAD_UPPER, LOAD_COUNT };

typedef struct {
    JointId id;
    JointKind kind;
    BodyId bodies[JOINT_ENDS];
    Vec2 anchors[JOINT_ENDS]; // Each in its body's space.
    Vec2 axis;                // In b's space, and of length 1.
    float rest_angle;
    JointSettings settings;
    float loads[LOAD_COUNT]; // Forces and torques, from which the next step starts.
    Vec2 force;
    float torque;
    uint32_t next[JOINT_ENDS]; // The next joint of each body: its index plus one, or zero.
    bool removed;
} Joint;

typedef struct {
    uint32_t first; // As Joint.next. The list has the newest first, and may hold removed ones.
    uint32_t count; // Of living ones.
} JointList;

struct JointSet {
    ARRAY(Joint) all;       // In order of id.
    ARRAY(JointList) lists; // By the slot of a body that is BODY_JOINTED.
    uint32_t count;         // Of living ones.
    JointId last_id;
};

// NULL unless it is alive.
Joint *joint_set_find(const World *world, JointId id);
// Takes a checked joint whose id is above all others, and wakes nothing.
MUST_USE Status joint_set_insert(World *world, const Joint *joint, Error *error);
MUST_USE bool joint_set_open(World *world); // Makes the set if there is none.
void joint_set_wake(World *world, const Joint *joint);
void joint_set_remove(World *world, Joint *joint);
void joint_set_tidy(JointSet *set); // Drops the removed joints.

// These two are for bodies that are BODY_JOINTED.
void joint_set_remove_body(World *world, BodyId id);
bool joint_set_forbids_contact(const World *world, const Body *one, const Body *other);

size_t joint_set_bytes(const JointSet *set); // Accepts NULL.
void joint_set_destroy(JointSet *set);       // Accepts NULL.

MUST_USE Status joint_check_settings(JointKind kind, const JointSettings *settings, Error *error);

// For walking a body's joints, removed ones included. Both give NULL at the end.
static inline Joint *joint_set_first(const JointSet *set, BodyId id) {
    const uint32_t link = set->lists.items[id - 1].first;
    return link ? &set->all.items[link - 1] : NULL;
}

static inline Joint *joint_set_next(const JointSet *set, const Joint *joint, BodyId id) {
    const uint32_t link = joint->next[joint->bodies[JOINT_B] == id];
    return link ? &set->all.items[link - 1] : NULL;
}

// The body at the other end, or zero for the world.
static inline BodyId joint_partner(const Joint *joint, BodyId id) {
    return joint->bodies[joint->bodies[JOINT_A] == id];
}

// The world is a body that stands at the origin.
static inline const Body *joint_body(const World *world, BodyId id) {
    static const Body ground = {0};
    return id ? body_at(world, id) : &ground;
}
