// Terrains as the rest of the engine sees them. Each `body` has BODY_TERRAIN.
#pragma once

#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/physics/state.h"

static inline Ground *ground_of(const World *world, const Body *body) {
    return &world->grounds.items[body->first_piece];
}

// Around all its pieces, in its own space and in the world's. Either may be BOUNDS_EMPTY.
Bounds ground_bounds(const Ground *ground);
Bounds ground_extent(const World *world, const Body *body);

// Visits at least the pieces that meet a region of the world. Returns the work done.
uint64_t ground_search(const World *world, const Body *body, Bounds region, TerrainVisit visit,
                       void *context);

// A terrain cannot look for what it touches, so after one changes, every body has to look for it.
void ground_begin_step(World *world);

MUST_USE Status ground_clone(World *world, BodyId id, const BodyOptions *options, BodyId *out,
                             Error *error);
void ground_remove(World *world, const Body *body);
void ground_free_all(World *world);
size_t ground_bytes(const World *world);

// One value each. `body` is about to take the world's next slot.
void ground_write(const Ground *ground, Writer *writer);
MUST_USE Status ground_read(World *world, Body *body, Reader *reader, Error *error);
