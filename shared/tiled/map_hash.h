// Tells whether a map is still the one that a saved match was played on.
#pragma once

#include "shared/tiled/map.h"

// Covers what a match can depend on: the grid, the order and cells of layers, objects, collision
// shapes, classes and properties. It leaves out the file's place and encoding, and what is only
// for the eye. Saves hold it, so it must never change.
uint64_t map_hash(const Map *map);
