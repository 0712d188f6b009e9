// One-way bodies stop only what lands on them from the side that their `one_way` points to.
#pragma once

#include "shared/physics/manifold.h"
#include "shared/physics/state.h"

// What is further in than this, in points, when it is first noticed, is on its way through.
#define ONE_WAY_DEPTH (4 * MANIFOLD_SLOP)
// The cosine of the steepest surface that still holds: about 75 degrees.
#define ONE_WAY_LEVEL_MIN 0.25f
#define ONE_WAY_SCALE 16384.0f

// Setting what was got changes nothing.
void one_way_set(Body *body, Vec2 direction);

static inline Vec2 one_way_get(const Body *body) {
    return (Vec2){(float)body->one_way[0] / ONE_WAY_SCALE, (float)body->one_way[1] / ONE_WAY_SCALE};
}

static inline Vec2 one_way_direction(const Body *body) {
    return rotation_apply(rotation_from_angle(body->angle), vec2_unit(one_way_get(body)));
}

// Whether the body may push along `outward`, a unit vector. Any ordinary body may.
static inline bool one_way_pushes(const Body *body, Vec2 outward) {
    return !(body->flags & BODY_ONE_WAY) ||
           vec2_dot(one_way_direction(body), outward) >= ONE_WAY_LEVEL_MIN;
}

// The whole test for two bodies that were apart, and meet with this normal from a towards b.
static inline bool one_way_allows(const Body *a, const Body *b, Vec2 normal) {
    return one_way_pushes(a, normal) && one_way_pushes(b, vec2_scale(normal, -1));
}

// How a body comes to a piece of a one-way body that it was not resting on.
typedef struct {
    const Body *visitor;
    const Body *platform;
    uint32_t platform_piece;
    Vec2 outward; // The normal, from the platform.
    float gap;    // Before the travel.
    Vec2 travel;  // The visitor's, relative to the platform.
} Arrival;

bool one_way_catches(const World *world, const Arrival *arrival);
