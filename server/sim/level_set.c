#include "server/sim/level_set.h"

#include <stdlib.h>

struct LevelSet {
    MapShelf *shelf;
    Level levels[]; // In the shelf's order.
};

Status level_set_create(const Folder *folder, MapWarn warn, void *context, LevelSet **out,
                        Error *error) {
    *out = NULL;
    MapShelf *shelf = NULL;
    Status status = map_shelf_create(folder, warn, context, &shelf, error);
    if (status != STATUS_OK) {
        return status;
    }
    LevelSet *set = calloc(1, sizeof *set + map_shelf_count(shelf) * sizeof(Level));
    if (!set) {
        map_shelf_destroy(shelf);
        return error_set(error, STATUS_NO_MEMORY, "no memory for the game's maps");
    }
    set->shelf = shelf;
    size_t byte_count = 0;
    for (uint32_t i = 0; i < map_shelf_count(shelf) && status == STATUS_OK; i++) {
        const ShelvedMap *entry = map_shelf_at(shelf, i);
        Level *level = &set->levels[i];
        *level = (Level){entry->name, entry->map, entry->hash, placement_of(entry->map), NULL};
        status = solids_create(entry->map, entry->name, warn, context, &level->solids, error);
        status =
            status == STATUS_OK ? solids_count_bytes(level->solids, &byte_count, error) : status;
    }
    if (status != STATUS_OK) {
        level_set_destroy(set);
        return status;
    }
    *out = set;
    return STATUS_OK;
}

void level_set_destroy(LevelSet *set) {
    if (set) {
        for (uint32_t i = 0; i < map_shelf_count(set->shelf); i++) {
            solids_destroy(set->levels[i].solids);
        }
        map_shelf_destroy(set->shelf);
        free(set);
    }
}

Status level_set_resolve(const LevelSet *set, const char *name, const Level **out, Error *error) {
    const ShelvedMap *entry = NULL;
    const Status status = map_shelf_resolve(set ? set->shelf : NULL, name, &entry, error);
    *out = set && entry ? &set->levels[entry->index] : NULL;
    return status;
}

const Level *level_set_find_file(const LevelSet *set, const char *path) {
    const ShelvedMap *entry = set ? map_shelf_find_file(set->shelf, path) : NULL;
    return entry ? &set->levels[entry->index] : NULL;
}

const Terrain *level_set_find_terrain(const void *set, const char *name, const char *key) {
    const LevelSet *own = set;
    const ShelvedMap *entry = own ? map_shelf_find(own->shelf, name) : NULL;
    return entry ? solids_find(own->levels[entry->index].solids, key) : NULL;
}
