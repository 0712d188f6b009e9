// Rigid bodies in the plane, in points, seconds and radians. The same calls give the same bits on
// every compiler and processor. docs/physics.md describes the method.
//
// A call that fails changes nothing. Its message names the field, and the caller adds the place.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/math/vec2.h"
#include "shared/physics/shape.h"

enum { WORLD_BODIES_MAX = 1 << 20, BODY_SHAPES_MAX = 65536 };

#define BODY_COLLIDES_ALL UINT32_MAX

typedef struct World World;

// Working memory for a step. A thread needs one, however many worlds it steps.
typedef struct WorldScratch WorldScratch;

// Zero is no body. An id is dead once its body is removed, and may be given out again. No result
// depends on ids: ties and orders go by owner.
typedef uint32_t BodyId;

typedef struct {
    float density; // Mass is density times area, in square points.
    float friction;
    float restitution;
    float linear_damping; // Per second.
    float angular_damping;
    float max_speed;   // INFINITY for none.
    uint32_t category; // Bits. With none, the body is on every `collides` that is not empty.
    uint32_t collides; // The categories that push this body.
    uint32_t contacts; // The categories whose touches, beginning and ending, are reported.
    // Zero, or the only side on which it is solid, as a direction in its own space. It reads back
    // scaled so that its larger part is 1.
    Vec2 one_way;
    // A body that is not dynamic is unmoved by forces and collisions. Turning this off stops the
    // body; given a velocity afterwards, it glides as a moving wall. A body with an edge among its
    // shapes is never dynamic, and this reads back as false.
    bool dynamic;
    bool affected_by_gravity;
    bool allows_rotation;
    bool precise;
    bool allows_sleep;
} BodySettings;

typedef struct {
    uint32_t owner; // The caller's name for the body: not zero, and unique in the world.
    Vec2 position;
    float rotation;
    Vec2 velocity;
    float spin;
    BodySettings settings;
    const Shape *shapes; // Copied.
    uint32_t shape_count;
} BodyOptions;

typedef struct {
    Vec2 position;  // Of the body's origin, which need not be its centre of mass.
    float rotation; // Counts whole turns too.
    Vec2 velocity;  // Of its centre of mass.
    float spin;
} BodyState;

typedef struct {
    float area;
    float mass;
    float inertia; // About the centre of mass.
    Vec2 center;   // Of mass, in the body's space.
} BodyMass;

typedef struct {
    uint32_t owner;
    Vec2 position;
    float rotation;
} BodyMove;

// Two bodies began or ceased to touch, and at least one has the other's category in `contacts`.
typedef struct {
    uint32_t owner_a; // The lower.
    uint32_t owner_b;
    bool began;
    Vec2 point;    // For an ending, where they last touched.
    Vec2 normal;   // From a towards b.
    float impulse; // Along the normal, in this step. Zero if neither was pushed.
} TouchEvent;

// What a step did. It lasts until the scratch is next stepped, whatever happens to the world.
typedef struct {
    const BodyMove *moves; // Bodies that moved by their own velocity, in order of owner.
    uint32_t move_count;
    const TouchEvent *events; // In order of owner_a, then owner_b.
    uint32_t event_count;
} StepReport;

World *world_create(void);        // NULL when memory runs out.
void world_destroy(World *world); // Accepts NULL.

WorldScratch *world_scratch_create(void);          // NULL when memory runs out.
void world_scratch_destroy(WorldScratch *scratch); // Accepts NULL.

// A scratch uses the widest vectors that the processor has. This keeps it to those that all have,
// which gives the same results more slowly.
void world_scratch_use_narrow_vectors(WorldScratch *scratch);

// Advances by `seconds`, from 0 to 1. With 0, only world_move_body moves anything, and touches
// are still reported. After a failure (no memory, or too many bodies in one place) the world is
// fit only to be destroyed.
MUST_USE Status world_step(World *world, WorldScratch *scratch, float seconds, StepReport *report,
                           Error *error);

Vec2 world_gravity(const World *world); // Zero at first.
MUST_USE Status world_set_gravity(World *world, Vec2 gravity, Error *error);

// Bodies at rest fall asleep, unless this is turned off. Turning it off wakes them all.
void world_allow_sleep(World *world, bool allowed);

uint64_t world_hash(const World *world); // Of everything that a later step depends on.
size_t world_bytes(const World *world);  // The heap that it holds.
uint32_t world_body_count(const World *world);

// Bodies. Every `id` must be that of a living body.

BodyOptions world_default_body(void); // With no owner and no shapes.
MUST_USE Status world_add_body(World *world, const BodyOptions *options, BodyId *out, Error *error);
// A new body with the shapes, settings, place and velocity of another, and none of its forces.
MUST_USE Status world_clone_body(World *world, BodyId id, uint32_t owner, BodyId *out,
                                 Error *error);
size_t world_body_bytes(const World *world, BodyId id); // About how many a copy takes.
void world_remove_body(World *world, BodyId id);        // Its touches end without an event.

uint32_t world_body_owner(const World *world, BodyId id);
BodyState world_body_state(const World *world, BodyId id);
BodyMass world_body_mass(const World *world, BodyId id);
// Any change to a body wakes it, along with all that it touches or is joined to.
bool world_body_is_sleeping(const World *world, BodyId id);
BodySettings world_body_settings(const World *world, BodyId id);
// True if the body is one circle or one rect, which goes in `*out`.
bool world_body_plain_shape(const World *world, BodyId id, Shape *out);

MUST_USE Status world_set_settings(World *world, BodyId id, const BodySettings *settings,
                                   Error *error);
MUST_USE Status world_set_mass(World *world, BodyId id, float mass, Error *error); // Sets density.
// Keeps the density, and the touches that still hold.
MUST_USE Status world_set_shapes(World *world, BodyId id, const Shape *shapes, uint32_t count,
                                 Error *error);
MUST_USE Status world_set_velocity(World *world, BodyId id, Vec2 velocity, Error *error);
MUST_USE Status world_set_spin(World *world, BodyId id, float spin, Error *error);

// Puts the body there at once, pushing nothing, and cancels any world_move_body.
MUST_USE Status world_place_body(World *world, BodyId id, Vec2 position, float rotation,
                                 Error *error);

// Has the next step carry the body exactly there, as a moving wall that nothing pushes back, even
// if it is dynamic. Its own velocity is kept for later steps, and it is not among the `moves`.
MUST_USE Status world_move_body(World *world, BodyId id, Vec2 position, float rotation,
                                Error *error);
// The same for the rotation alone: a dynamic body goes on falling and being pushed.
MUST_USE Status world_turn_body(World *world, BodyId id, float rotation, Error *error);

// `point` is in world space, or NULL for the centre of mass. A force or torque lasts for the next
// step. None of these moves a body that is not dynamic.
MUST_USE Status world_apply_force(World *world, BodyId id, Vec2 force, const Vec2 *point,
                                  Error *error);
MUST_USE Status world_apply_impulse(World *world, BodyId id, Vec2 impulse, const Vec2 *point,
                                    Error *error);
MUST_USE Status world_apply_torque(World *world, BodyId id, float torque, Error *error);
MUST_USE Status world_apply_angular_impulse(World *world, BodyId id, float impulse, Error *error);
