// The four scenes that tests and benchmarks share, as plain lists that any engine can be given.
#pragma once

#include "shared/physics/world.h"

typedef enum {
    SCENE_ARENA,   // A 1600 by 900 loop with 128 circles and boxes, at restitution 0.9.
    SCENE_DUNGEON, // 1,000 static boxes and 200 moving circles.
    SCENE_PILE,    // 2,000 circles and boxes falling into a bin.
    SCENE_PYRAMID, // 20 boxes at the base. The top one is the last body.
    SCENE_KIND_COUNT,
} SceneKind;

typedef struct {
    Shape shape; // A circle, a rect, or the scene's walls. Density is 1.
    Vec2 position;
    Vec2 velocity;
    float friction;
    float restitution;
    bool dynamic;
} SceneBody;

typedef struct {
    const char *name;
    Vec2 gravity;
    Vec2 size; // The walls run from the origin to here.
    Vec2 corners[4];
    uint32_t body_count;
    SceneBody bodies[]; // The first is the walls.
} PhysicsScene;

// `times` as many bodies, at the same density; the pyramid ignores it. The caller frees it.
PhysicsScene *scenes_describe(SceneKind kind, uint64_t seed, uint32_t times);

// Body i of the scene gets i + 1 as both its owner and its id.
World *scenes_build(const PhysicsScene *scene);
