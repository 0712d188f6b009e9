// Keeps a swarm for each emitter and burst of the scene, until its last particle has died.
#pragma once

#include "client/draw/draw_list.h"
#include "client/draw/layout.h"
#include "client/draw/swarm.h"
#include "shared/base/id_map.h"

enum { PARTICLES_MAX = 1 << 20, PARTICLES_SWARMS_MAX = 8192 };

// All zero is an empty one. Finished swarms leave their memory to later ones.
typedef struct {
    ARRAY(struct Source) sources; // Those past `active` are finished.
    uint32_t active;
    IdMap by_node;     // The source of each node's present emitter.
    uint32_t reserved; // Particles that the sources have room for.
    double time;
    uint64_t last_bursts; // A hash of the last picture's, as one picture may be drawn twice.
    SwarmWork work;       // For the last picture.
    Unpacker unpacker;
} Particles;

void particles_free(Particles *particles);

// Brings every swarm to the picture's moment, and adds an ITEM_SWARM for each that has particles.
void particles_advance(Particles *particles, Canvas *canvas, Layout *layout, const Picture *picture,
                       DrawList *list);

void particles_draw(Particles *particles, Canvas *canvas, uint32_t index); // That of an ITEM_SWARM.

// The index in the picture of the node that an ITEM_SWARM belongs to: its emitter or, once that has
// gone, its target. PICTURE_NO_PARENT if both have gone.
uint32_t particles_owner(const Particles *particles, uint32_t index);
