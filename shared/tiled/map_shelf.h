// A game's maps, each named after its file without folders or extension. A shelf never changes, so
// threads may share it.
#pragma once

#include "shared/tiled/map.h"

enum {
    MAP_NAME_BYTES = 128, // Counts the terminating zero.
    MAP_SHELF_MAX = 1024,
};

typedef struct MapShelf MapShelf;

typedef struct {
    char name[MAP_NAME_BYTES];
    const Map *map;
    uint64_t hash;  // map_hash's.
    uint32_t index; // On the shelf.
} ShelvedMap;

// Reads every map of the folder. Fails for a damaged one, and for two of one name. `warn` may be
// NULL. The shelf borrows nothing. The caller owns `*out`, which is NULL on failure.
MUST_USE Status map_shelf_create(const Folder *folder, MapWarn warn, void *context, MapShelf **out,
                                 Error *error);
void map_shelf_destroy(MapShelf *shelf); // Accepts NULL.

// A NULL shelf is an empty one. What these give lasts as long as the shelf.
uint32_t map_shelf_count(const MapShelf *shelf);
const ShelvedMap *map_shelf_at(const MapShelf *shelf, uint32_t index);     // In order of name.
const ShelvedMap *map_shelf_find(const MapShelf *shelf, const char *name); // In any case; or NULL.
const ShelvedMap *map_shelf_find_file(const MapShelf *shelf, const char *path); // By its last part.

// As map_shelf_find, but an unknown name is STATUS_NOT_FOUND, with the nearest in the message.
MUST_USE Status map_shelf_resolve(const MapShelf *shelf, const char *name, const ShelvedMap **out,
                                  Error *error);
