// A world to test on, with short ways to fill and step it. Any failure fails the test.
#pragma once

#include "shared/physics/world.h"
#include "tests/shared/physics/scenes.h"
#include "tests/support/testing.h"

#define METRE 32.0f
#define TICK (1.0f / 60)
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)
#define rig_ok(rig, call) assert_ok(call, &(rig)->error)

typedef struct {
    World *world;
    WorldScratch *scratch;
    Error error;
    BodyOptions next; // What rig_add uses, but for the owner, shape and position.
    uint32_t last_owner;
    StepReport report; // Of the last step.
    int beginnings;    // In all steps so far.
    int endings;
    TouchEvent last_beginning;
} Rig;

int rig_setup(void **state);
int rig_teardown(void **state);
void rig_reset(Rig *rig);
void rig_load(Rig *rig, PhysicsScene *scene); // Frees the scene.

Shape rig_circle(float radius);
Shape rig_rect(float width, float height);
Shape rig_outline(ShapeKind kind, const Vec2 *points, uint32_t count);

BodyId rig_add(Rig *rig, Shape shape, float x, float y);
BodyId rig_add_static(Rig *rig, Shape shape, float x, float y);
BodyId rig_add_floor(Rig *rig); // A long edge at y = 0. It also turns on gravity of 10 m/s^2.
void rig_launch(Rig *rig, BodyId id, float vx, float vy);
void rig_step(Rig *rig, int ticks);

BodyState rig_state(const Rig *rig, BodyId id);
