// What a match has changed in one layer, gathered from its patches so that a cell can be looked up.
#pragma once

#include "client/draw/layout.h"
#include "shared/node/tiles.h"
#include "shared/tiled/map.h"

// All zero is one with no changes. It keeps its memory from picture to picture.
typedef struct {
    ARRAY(TileChange) changes;
    ARRAY(uint32_t) slots; // A hash table of indices plus one; its size is a power of two.
    MapBounds bounds;      // Of the changes that set a tile.
    uint64_t hash;         // Of the patches.
} MapChanges;

// Whether any child of the node at this index is a patch. `*hash` tells them from others.
bool map_changes_exist(const Layout *layout, uint32_t index, uint64_t *hash);

// Reads those patches. Any that is malformed, or for which there is no memory, is left out.
void map_changes_read(MapChanges *changes, const Layout *layout, uint32_t index, uint64_t hash);

const TileChange *map_changes_find(const MapChanges *changes, int32_t x, int32_t y); // Or NULL.
MapBounds map_changes_widen(const MapChanges *changes, MapBounds bounds); // To hold every new tile.
void map_changes_free(MapChanges *changes);
