// An angle as its cosine and sine, in floats, for physics and drawing. The same bits everywhere.
#pragma once

#include <stdint.h>

#include "shared/math/elementary.h"
#include "shared/math/vec2.h"

typedef struct {
    float cosine;
    float sine;
} Rotation;

#define ROTATION_NONE ((Rotation){1, 0})

// Each part is within 1e-7 of the truth, for an angle of any size. Zero gives ROTATION_NONE.
static inline Rotation rotation_from_angle(float radians) {
    const double angle = (double)radians;
    if (!(fabs(angle) < 1e6)) {
        return (Rotation){(float)elementary_cos(angle), (float)elementary_sin(angle)};
    }
    const int32_t quarters = (int32_t)(angle * (2 / ELEMENTARY_PI) + copysign(0.5, angle));
    const double x = angle - quarters * (ELEMENTARY_PI / 2);
    const double x2 = x * x;
    const double x4 = x2 * x2;
    const float sine = (float)(x * (1 - x2 * (1.0 / 6) +
                                    x4 * (1.0 / 120 - x2 * (1.0 / 5040) + x4 * (1.0 / 362880))));
    const float cosine =
        (float)(1 - x2 * 0.5 + x4 * (1.0 / 24 - x2 * (1.0 / 720) + x4 * (1.0 / 40320)));
    const Rotation half = quarters & 1 ? (Rotation){-sine, cosine} : (Rotation){cosine, sine};
    return quarters & 2 ? (Rotation){-half.cosine, -half.sine} : half;
}

// From -pi to pi.
static inline float rotation_angle(Rotation rotation) {
    return (float)elementary_atan2((double)rotation.sine, (double)rotation.cosine);
}

static inline Rotation rotation_inverse(Rotation rotation) {
    return (Rotation){rotation.cosine, -rotation.sine};
}

static inline Vec2 rotation_apply(Rotation rotation, Vec2 a) {
    return (Vec2){rotation.cosine * a.x - rotation.sine * a.y,
                  rotation.sine * a.x + rotation.cosine * a.y};
}

static inline Vec2 rotation_unapply(Rotation rotation, Vec2 a) {
    return rotation_apply(rotation_inverse(rotation), a);
}

// The sum of the two angles.
static inline Rotation rotation_multiply(Rotation a, Rotation b) {
    const Vec2 turned = rotation_apply(a, (Vec2){b.cosine, b.sine});
    return (Rotation){turned.x, turned.y};
}
