// Bodies and motions as groups of four fields. See lanes.h.
#pragma once

#include "shared/physics/lanes.h"

// Where each group begins.
enum {
    BODY_POSE = offsetof(Body, owner),
    BODY_PACE = offsetof(Body, velocity),
    BODY_FACING = offsetof(Body, rotation),
    BODY_BULK = offsetof(Body, half),
    BODY_MASKS = offsetof(Body, category),
    BODY_MATTER = offsetof(Body, restitution),
    MOTION_PACE = offsetof(Motion, velocity),
    MOTION_GAIN = offsetof(Motion, gain),
    MOTION_TRAVEL = offsetof(Motion, travel),
};

_Static_assert(BODY_PACE == 16 && BODY_FACING == 32 && BODY_BULK == 48 &&
                   BODY_MATTER == BODY_MASKS + 16,
               "see Body");
_Static_assert(MOTION_GAIN == 16 && MOTION_TRAVEL == 32, "see Motion");

LANE_FIELDS(Poses, owner, x, y, angle);
LANE_FIELDS(Paces, x, y, spin, flags);
LANE_FIELDS(Facings, cosine, sine, reach, max_speed);
LANE_FIELDS(Bulks, half_x, half_y, linear_damping, angular_damping);
LANE_FIELDS(Masks, category, collides, contacts, friction);
LANE_FIELDS(Matters, restitution, density, area, gyration);
LANE_FIELDS(MotionPaces, x, y, spin, max_speed);
LANE_FIELDS(MotionParts, x, y, angular, unused); // The gain, or the travel.

#define IN_BODY(lane) ((char *)bodies[lane] + offset)

KERNEL_INLINE Fields lanes_load_each(Body *const *bodies, size_t offset) {
    return LOAD_FIELDS(IN_BODY);
}

KERNEL_INLINE void lanes_store_each(Body *const *bodies, size_t offset, Fields fields) {
    const Fields records = lanes_transpose(fields);
    STORE_RECORDS(IN_BODY, records);
}

// As motion_swing.
KERNEL_INLINE Lanes swings_of(const MotionParts *travel, const Facings *facing) {
    return lanes_lesser(lanes_size(travel->angular), lanes_all(2)) * facing->reach;
}
