// The particles of one emitter. Each is given its whole future at birth, from a seed that every
// client shares, so nothing depends on the frame rate and nothing is stepped while out of sight.
#pragma once

#include "client/draw/canvas.h"
#include "shared/node/emitter.h"

typedef struct {
    double birth; // Seconds into the match.
    float life;
    Vec2 position; // In the target's space.
    Vec2 velocity;
    Vec2 acceleration;
    float scale;
    float rotation;
    float rotation_speed;
    float alpha;
    float color[3]; // With a colour sequence, only what the range adds to it.
    float color_blend;
    float node_scale; // These two are the node's, at the birth.
    float node_alpha;
} Particle;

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
    double start;  // When particle 0 is due.
    uint64_t next; // The number of the next one.
    double last_birth;
    Nozzle nozzle;
    Birthplaces birthplaces[2]; // The newer first; together they cover all that live.
    Particle *ring;             // The caller's, with room for swarm_room.
    uint32_t capacity;
    uint32_t oldest;
    uint32_t count; // From the oldest that lives; some after it may have died.
} Swarm;

uint32_t swarm_room(const Emitter *emitter);

// Starts afresh with the emitter, ring and capacity that `swarm` holds.
void swarm_start(Swarm *swarm, uint64_t seed, double start, const Nozzle *nozzle);

// Gives birth to all that are due, spread along the way from the last nozzle to this one.
void swarm_emit(Swarm *swarm, const Nozzle *nozzle);

void swarm_bury(Swarm *swarm, double time);

// `to_pixels` is from the target's space. Returns how many live or, out of sight, may live.
uint32_t swarm_draw(const Swarm *swarm, Canvas *canvas, const Transform *to_pixels, double time,
                    float alpha, Blend blend);
