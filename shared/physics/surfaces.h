// What a body stands on, leans on or is about to meet: all that a walking figure needs to know.
#pragma once

#include "shared/physics/world.h"

// Only the first SURFACES_PIECES_MAX convex pieces of a body feel anything.
enum { SURFACES_MAX = 32, SURFACES_PIECES_MAX = 16 };

// A surface this near, in points, is being touched.
#define SURFACE_TOUCH 0.64f

typedef struct {
    uint32_t owner;
    Vec2 normal;   // Out of the surface.
    float gap;     // Along the normal. Negative for an overlap.
    Vec2 velocity; // Of the nearest point, over the next step.
    bool pressed;  // It was bearing a load from the body when the last step ended.
    bool yields;   // The body can push it.
    bool one_way;
} Surface;

typedef struct {
    uint32_t count;
    Surface items[SURFACES_MAX]; // The nearest first.
} Surfaces;

// The nearest surfaces within `reach` that would push the body in a step of `seconds`. Those that
// a seam hides, or that a one-way body would let it through, are left out.
void surfaces_find(World *world, BodyId id, float reach, float seconds, Surfaces *out);

// Lets the body through the one-way bodies that it rests on, by sinking it about a point into them.
// False if it rests on none.
bool surfaces_drop_through(World *world, BodyId id);
