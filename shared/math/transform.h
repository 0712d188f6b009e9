// Affine maps of the plane (2 x 3 matrices): from a node's space to its parent's, say.
#pragma once

#include <stdbool.h>

#include "shared/math/rotation.h"
#include "shared/math/vec2.h"

typedef struct {
    Vec2 x_axis; // Where a step of (1, 0) goes.
    Vec2 y_axis;
    Vec2 origin;
} Transform;

#define TRANSFORM_IDENTITY ((Transform){{1, 0}, {0, 1}, {0, 0}})

// Scales, then turns, then moves.
static inline Transform transform_from_parts(Vec2 position, float radians, Vec2 scale) {
    const Rotation turn = radians == 0 ? ROTATION_NONE : rotation_from_angle(radians);
    return (Transform){{turn.cosine * scale.x, turn.sine * scale.x},
                       {-turn.sine * scale.y, turn.cosine * scale.y},
                       position};
}

// For directions and velocities, which the origin does not move.
static inline Vec2 transform_vector(Transform transform, Vec2 vector) {
    return vec2_add_scaled(vec2_scale(transform.x_axis, vector.x), transform.y_axis, vector.y);
}

static inline Vec2 transform_point(Transform transform, Vec2 point) {
    return vec2_add(transform_vector(transform, point), transform.origin);
}

// The map that applies `inner` and then `outer`: a parent's is the outer one.
static inline Transform transform_multiply(Transform outer, Transform inner) {
    return (Transform){transform_vector(outer, inner.x_axis), transform_vector(outer, inner.y_axis),
                       transform_point(outer, inner.origin)};
}

// False, with `*out` the identity, when the map flattens the plane, as a scale of zero does.
static inline bool transform_invert(Transform transform, Transform *out) {
    const float area = vec2_cross(transform.x_axis, transform.y_axis);
    if (!isnormal(area)) {
        *out = TRANSFORM_IDENTITY;
        return false;
    }
    *out = (Transform){{transform.y_axis.y / area, -transform.x_axis.y / area},
                       {-transform.y_axis.x / area, transform.x_axis.x / area},
                       {0, 0}};
    out->origin = vec2_scale(transform_vector(*out, transform.origin), -1);
    return true;
}
