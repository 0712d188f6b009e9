// The particles of one emitter. Each is given its whole future at birth, from a seed that every
// client shares, so nothing depends on the frame rate. A swarm notes where its emitter goes, and
// makes particles along that path only when they may be seen.
#pragma once

#include "client/draw/canvas.h"
#include "client/draw/lanes.h"
#include "shared/node/emitter.h"

enum {
    SWARM_PATH_PARTS = 24, // Of a lifetime; out of sight, the path is straight for each.
    SWARM_PATH_MAX = 32,
};

// Particles side by side, one to a lane.
typedef struct {
    double birth[LANES]; // Seconds into the match.
    Lanes life;
    Lanes position[2]; // In the target's space.
    Lanes velocity[2];
    Lanes acceleration[2];
    Lanes scale;
    Lanes rotation;
    Lanes rotation_speed;
    Lanes alpha;
    Lanes color[3]; // With a colour sequence, only what the range adds to it.
    Lanes color_blend;
    Lanes node_scale; // These two are the node's, at the birth.
    Lanes node_alpha;
} Brood;

static inline Lanes swarm_ages(const Brood *brood, double time) {
    const double *birth = brood->birth;
    // Rounding can put a birth a hair after the moment that brought it about.
    return lanes_most((Lanes){(float)(time - birth[0]), (float)(time - birth[1]),
                              (float)(time - birth[2]), (float)(time - birth[3])},
                      lanes_of(0));
}

// Where an emitter was at one moment.
typedef struct {
    double time;
    Transform place; // From its node's space to its target's.
    float alpha;
} Nozzle;

// Holds every birth since `since`, and how far the node's scale stretched them.
typedef struct {
    double since;
    Box box;
    float scale;
} Birthplaces;

typedef struct {
    Emitter emitter;
    uint64_t seed;
    double start;               // When particle 0 is due.
    uint64_t due;               // How many are, by the end of the path...
    double last_birth;          // ...and when the last of those is.
    uint64_t next;              // The first that has been neither made nor passed over.
    Birthplaces birthplaces[2]; // The newer first; together they cover all that live.
    Brood *ring;                // The caller's, of swarm_bytes(capacity).
    uint32_t capacity;          // In particles.
    uint32_t oldest;
    uint32_t count;   // From the oldest that lives; some after it may have died.
    bool has_courses; // See course.h.
    uint32_t path_count;
    Nozzle path[SWARM_PATH_MAX]; // From the last birth that was made to the present.
} Swarm;

uint32_t swarm_room(const Emitter *emitter); // Particles, in whole broods.
size_t swarm_bytes(uint32_t room);

// Starts afresh with the emitter, ring and capacity that `swarm` holds.
void swarm_start(Swarm *swarm, uint64_t seed, double start, const Nozzle *nozzle);

// Moves the emitter on. Births are spread along the way, unless it jumped.
void swarm_move(Swarm *swarm, const Nozzle *nozzle, bool has_jumped);

// Makes the particles that are due and alive at `time`, and drops the dead. Returns how many it
// made.
uint32_t swarm_catch_up(Swarm *swarm, double time);

uint32_t swarm_most_alive(const Swarm *swarm, double time); // Without making any.

typedef struct {
    uint32_t alive; // Out of sight, an upper bound.
    uint32_t steps; // Particles that were made, and that were worked out.
} SwarmWork;

// `to_pixels` is from the target's space.
SwarmWork swarm_draw(Swarm *swarm, Canvas *canvas, const Transform *to_pixels, double time,
                     float alpha, Blend blend);
