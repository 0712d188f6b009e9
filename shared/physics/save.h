// Writes a world as msgpack, and reads it back to the very same future. docs/saves.md describes the
// format, which goes by owners and never by ids, slots or struct layout.
#pragma once

#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/physics/world.h"

// Bodies can travel and turn past where they may be put, until a step is too small to add.
#define SAVE_POSE_MAX 1e14f

// What each category of a save is now, since a game may have reordered them.
typedef struct {
    uint32_t bits[32]; // Zero for one that is gone.
    uint32_t missing;  // Gathers those that were asked for and are gone.
} CategoryMap;

CategoryMap category_map_unchanged(void);
uint32_t category_map_apply(CategoryMap *map, uint32_t mask); // "All" stays all.

void world_encode(const World *world, Writer *writer); // As one value, between steps.

// Takes one value, which may come from anyone, into a world fresh from world_create. The bodies
// get the ids 1, 2, 3... in order of owner. After a failure the world is fit only to be destroyed.
MUST_USE Status world_decode(World *world, Reader *reader, CategoryMap *categories, Error *error);
