// The index behind queries: a hedge of bodies and, for a body of many pieces, a hedge of those in
// its own space. The first query makes it, each later one catches up with what has changed, and a
// long run of steps with no query frees it. None of it is state.
#pragma once

#include "shared/physics/hedge.h"
#include "shared/physics/query.h"
#include "shared/physics/state.h"

typedef struct {
    Bounds local;  // Around its pieces, in its own space.
    Bounds bounds; // Around them in the world.
    Vec2 position;
    Rotation rotation;
    Hedge *pieces; // NULL if they are few.
    uint32_t leaf;
    bool measured; // `local` and `pieces` are of its present shapes.
    bool waiting;  // It is among the `changed`.
} FinderEntry;

// The work that a ray spent on a body, which counts only if the ray ends up reaching its bounds.
typedef struct {
    double entry;
    uint64_t work;
} FinderToll;

struct FinderIndex {
    ARRAY(FinderEntry) entries; // By slot.
    ARRAY(uint32_t) changed;
    Hedge bodies;
    bool indexed; // False while only query_meeting has been used, which needs no `bodies`.
    uint32_t idle_steps;
    ARRAY(QueryHit) hits;
    ARRAY(FinderToll) tolls;
};

void finder_note(World *world, const Body *body, bool reshaped);

// Call these when a body's place, or the place that it is to be carried to, changes; and when it
// is added, removed or given other shapes.
static inline void finder_moved(World *world, const Body *body) {
    if (world->finder) {
        finder_note(world, body, false);
    }
}

static inline void finder_reshaped(World *world, const Body *body) {
    if (world->finder) {
        finder_note(world, body, true);
    }
}

void finder_stepped(World *world, const WorldScratch *scratch); // If the world has a finder.
void finder_free(World *world);
size_t finder_bytes(const World *world);

// These bring one entry, or the whole index, up to date. NULL when memory runs out.
const FinderEntry *finder_entry(World *world, BodyId id);
FinderIndex *finder_index(World *world);

// Bounds with room for the rounding of floats, in sums whose terms are as large as `scale`.
Bounds finder_pad(Bounds bounds, float scale);
// Upright bounds around `bounds`, once they are turned about the origin and then moved.
Bounds finder_transform(Bounds bounds, Rotation rotation, Vec2 shift);
