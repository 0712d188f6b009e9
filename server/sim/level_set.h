// A game's maps, each with what is worked out from it once. A set never changes, so every match
// and thread shares it.
#pragma once

#include "shared/solids/solids.h"
#include "shared/tiled/map_shelf.h"

typedef struct LevelSet LevelSet;

typedef struct {
    const char *name;
    const Map *map;
    uint64_t hash;
    Placement placement;
    Solids *solids;
} Level;

// `warn` may be NULL. The set borrows nothing. The caller owns `*out`, which is NULL on failure.
MUST_USE Status level_set_create(const Folder *folder, MapWarn warn, void *context, LevelSet **out,
                                 Error *error);
void level_set_destroy(LevelSet *set); // Accepts NULL.

// A NULL set is an empty one. These are as map_shelf_resolve and map_shelf_find_file.
MUST_USE Status level_set_resolve(const LevelSet *set, const char *name, const Level **out,
                                  Error *error);
const Level *level_set_find_file(const LevelSet *set, const char *path);

const Terrain *level_set_find_terrain(const void *set, const char *name, const char *key);
