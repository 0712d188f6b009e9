// The pieces around a body that could push it, and those pieces as shapes, from which another world
// can be given the same surroundings. Nothing here changes the world's state.
#pragma once

#include "shared/physics/bounds.h"
#include "shared/physics/world.h"

typedef struct {
    uint32_t owner;
    BodyId body;
    uint32_t number; // Of the piece, within its body.
} NearbyPiece;

// Whether to look at a body. It is asked only of those that push the one in the middle.
typedef bool NearbyFilter(void *context, BodyId body);

typedef struct {
    Bounds region;
    bool with_dynamic;
    NearbyFilter *filter;
    void *context;
    uint32_t capacity;
} NearbySearch;

// Gives how many there are, in order of owner and then of number; or `capacity` + 1 if too many.
uint32_t nearby_find(World *world, BodyId id, const NearbySearch *search, NearbyPiece *out);

bool nearby_is_jointed(const World *world, BodyId id);
uint32_t nearby_piece_count(const World *world, BodyId id); // Zero for a terrain.
float nearby_radius(const World *world, BodyId id);         // Around its origin, at least.

// In the body's space. A polygon, or the chain that an edge becomes, borrows `points`.
Shape nearby_shape(const World *world, BodyId id, uint32_t number,
                   Vec2 points[SHAPE_PIECE_CORNERS_MAX]);
