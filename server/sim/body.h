// Bodies on nodes. The scene keeps the two in step and calls the contact handlers; a body's
// settings, velocity, mass, shapes and forces are read and set on the world itself.
//
// While an action moves a body, it pushes others as a moving wall would. Shapes ignore scale, and a
// dynamic body ignores its parent's motion. Every id must be of a node that exists.
#pragma once

#include <stdint.h>

#include "server/sim/scene.h"
#include "shared/physics/world.h"

enum { BODY_CATEGORIES_MAX = 32, BODY_PHYSICS_SPEED_MAX = 16 };

// Do not add, remove, place or move bodies through this, nor change their `contacts`.
World *body_world(const Scene *scene);
BodyId body_of(const Scene *scene, NodeId id); // Zero if it has none.

// The node supplies the owner, position and rotation, and the handlers supply `contacts`. Any body
// that the node had goes, with its handlers. Refuses a node in screen space.
MUST_USE Status body_attach(Scene *scene, NodeId id, const BodyOptions *options, Error *error);
void body_detach(Scene *scene, NodeId id); // Does nothing if it has none.

typedef enum { TOUCH_CONTACT, TOUCH_SEPARATION, TOUCH_KIND_COUNT } TouchKind;

// `category` is the number of the other body's bit, and a zero handler clears it. A handler that
// matches several of the other's categories still runs once. The node must have a body.
MUST_USE Status body_set_handler(Scene *scene, NodeId id, TouchKind kind, uint32_t category,
                                 Handler handler, Error *error);
Handler body_handler(const Scene *scene, NodeId id, TouchKind kind, uint32_t category);

// How fast time runs for bodies: 1 at first, and 0 to stop them.
MUST_USE Status body_set_physics_speed(Scene *scene, double speed, Error *error);
float body_physics_speed(const Scene *scene);
