// The part of a particle's life that a Brood cannot tell: end values of its own, an orbit, and
// accelerations about its emitter. Swarms that have none of these never touch a Course.
#pragma once

#include "client/draw/swarm.h"
#include "shared/base/random.h"

// Beside each Brood, one to a lane. Speeds are changes per second.
typedef struct {
    Lanes scale_speed;
    Lanes alpha_speed;
    Lanes color_speed[3];
    Lanes radius;
    Lanes radius_speed;
    Lanes orbit_speed;
    Lanes outward[2]; // Unit steps of the node's space, along the particle's angle...
    Lanes onward[2];  // ...and a quarter turn from it.
    Lanes centre[2];  // Where the emitter was at the birth.
    Lanes radial;
    Lanes tangential;
    Lanes steps; // How many the Brood's position and velocity have been moved on by.
} Course;

bool course_is_needed(const Emitter *emitter);

// A swarm's courses follow its broods, in one allocation.
static inline Course *course_of(const Swarm *swarm, uint32_t brood) {
    return (Course *)(swarm->ring + swarm->capacity / LANES) + brood;
}

// Completes a particle whose rotation is still its own, without its node's.
void course_conceive(Course *course, Brood *brood, uint32_t lane, const Emitter *emitter,
                     const Transform *place, float angle, Random random);

// Gives a brood that, drawn at `time` like any other, shows these particles.
void course_follow(Course *course, Brood *brood, const Emitter *emitter, double time, Brood *out);

float course_reach(const Emitter *emitter); // How much farther a course can take a particle.
