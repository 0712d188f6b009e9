// A body whose shapes the world does not hold. A terrain is asked for the pieces in a region when
// something comes there, so its size costs a world nothing, and any number of worlds and threads
// can share one. It may be a grid, in which a world can give single cells other values: these
// changes, and the terrain's name and key, are all that is saved and hashed.
//
// Such a body can be placed, but has no velocity, and two of them never touch.
#pragma once

#include "shared/base/id_map.h"
#include "shared/physics/piece.h"
#include "shared/physics/world.h"

enum { TERRAIN_CELL_MAX = 32767, TERRAIN_CHANGES_MAX = 1 << 20, TERRAIN_TEXT_MAX = 1024 };

typedef struct {
    int32_t x, y; // Within TERRAIN_CELL_MAX of zero.
    uint32_t value;
} TerrainCell;

// What one world has changed. All zero is nothing.
typedef struct {
    ARRAY(TerrainCell) cells; // In the order in which each was first changed.
    IdMap places;
    Bounds bounds; // Around their `cell_bounds`, once there are any.
} TerrainChanges;

typedef struct Terrain Terrain;

typedef bool (*TerrainVisit)(void *context, uint32_t number); // False ends the search.

// All is in the body's space. A piece keeps its number for as long as its cell is unchanged.
// A terrain with no cells has neither of the last two methods.
typedef struct {
    // Visits each piece whose bounds meet or touch the region, once, in a repeatable order.
    // Returns about how many cells and pieces it looked at.
    uint64_t (*search)(const Terrain *terrain, const TerrainChanges *changes, Bounds region,
                       TerrainVisit visit, void *context);
    // Of a number that a search gave since the last change. It has no rotation.
    PlacedPiece (*piece)(const Terrain *terrain, const TerrainChanges *changes, uint32_t number);
    // Whether the value gives the cell other pieces than it has.
    bool (*alters)(const Terrain *terrain, const TerrainChanges *changes, TerrainCell cell);
    // Around all that any value could give the cell.
    Bounds (*cell_bounds)(const Terrain *terrain, TerrainCell cell);
} TerrainMethods;

struct Terrain {
    const TerrainMethods *methods;
    const void *source; // For the methods.
    const char *name;   // Of what it is part of, such as a map.
    const char *key;    // Which part. Both are shorter than TERRAIN_TEXT_MAX.
    Bounds bounds;      // Around its unchanged pieces, or BOUNDS_EMPTY.
    float stride;       // How much of a long ray is worth searching at a time.
    bool is_sensor;     // It reports touches and answers queries, but pushes nothing.
};

// As world_add_body, without the options' shapes. The terrain must outlast the body.
MUST_USE Status world_add_terrain(World *world, const BodyOptions *options, const Terrain *terrain,
                                  BodyId *out, Error *error);
const Terrain *world_body_terrain(const World *world, BodyId id); // NULL for any other body.

// Changes a cell in this world alone, and wakes what sleeps there.
MUST_USE Status world_set_cell(World *world, BodyId id, TerrainCell cell, Error *error);

// How a world that is being restored finds its terrains again. NULL if there is no such one.
typedef const Terrain *(*TerrainLookup)(const void *context, const char *name, const char *key);
void world_set_terrain_lookup(World *world, TerrainLookup lookup, const void *context);

static inline uint32_t terrain_place(int32_t x, int32_t y) {
    return (uint32_t)(x + TERRAIN_CELL_MAX + 1) << 16 | (uint32_t)(y + TERRAIN_CELL_MAX + 1);
}

// Finds a cell's index among the changed ones.
static inline bool terrain_find_change(const TerrainChanges *changes, int32_t x, int32_t y,
                                       uint32_t *index) {
    return changes->cells.count > 0 && id_map_get(&changes->places, terrain_place(x, y), index);
}
