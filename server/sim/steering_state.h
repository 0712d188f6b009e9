// What steering keeps, for this folder alone.
#pragma once

#include "server/sim/state.h"
#include "server/sim/steering.h"
#include "shared/physics/crowd.h"

// Where a target was on the last tick, which gives the velocity of one that has none of its own.
typedef struct {
    Vec2 position;
    bool valid;
} Sighting;

// Where a node is and how it moves, in scene space.
typedef struct {
    Vec2 position;
    Vec2 velocity;
} Bearing;

// What a tick has decided for a node, in its parent's space but for the velocity.
typedef struct {
    Vec2 velocity;
    Vec2 position; // For a node with no body.
    float rotation;
} Decision;

typedef struct {
    NodeId id;
    SteeringOptions options;
    Vec2 velocity; // The last that it chose, which is the only one that a node with no body has.
    Vec2 course;   // Of its wandering.
    float bend;    // How that course is turning, from -1 to 1.
    Random random;
    Sighting sightings[2]; // For pursue and for evade.
    Decision next;         // Scratch.
} Steerer;

typedef struct {
    NodeId id;
    Steerer *steerer;
} SteererEntry;

struct Steering {
    ARRAY(SteererEntry) entries; // In order of id. Those of removed nodes go at the next step.
    Crowd crowd;                 // Scratch.
};

// steering.c
Steerer *steering_find(const Scene *scene, NodeId id); // NULL if it is not steered.
Bearing steering_bearing(const Scene *scene, const Node *node);

// steering_wishes.c
// The velocity that the node's behaviours want. It changes nothing that another node can see.
Vec2 steering_wish(const Scene *scene, const Node *node, Steerer *steerer, Bearing own,
                   float seconds, uint64_t *work);
