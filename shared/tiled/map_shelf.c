#include "shared/tiled/map_shelf.h"

#include <string.h>

#include "shared/base/array.h"
#include "shared/base/suggest.h"
#include "shared/content/name.h"
#include "shared/tiled/map_hash.h"

struct MapShelf {
    size_t byte_count;
    ARRAY(ShelvedMap) maps;
};

// False, with an empty name, if it is too long.
static bool name_of_file(const char *path, char name[MAP_NAME_BYTES]) {
    const char *slash = strrchr(path, '/');
    const char *start = slash ? slash + 1 : path;
    const char *dot = strrchr(start, '.');
    const size_t length = dot ? (size_t)(dot - start) : strlen(start);
    const size_t kept = length < MAP_NAME_BYTES ? length : 0;
    memcpy(name, start, kept);
    name[kept] = '\0';
    return kept == length;
}

static Status add_map(MapShelf *shelf, const Folder *folder, const char *path, MapWarn warn,
                      void *context, Error *error) {
    ShelvedMap entry = {0};
    if (!name_of_file(path, entry.name)) {
        return error_set(error, STATUS_INVALID, "%s: shorten its name to at most %d bytes", path,
                         MAP_NAME_BYTES - 1);
    }
    if (shelf->maps.count == MAP_SHELF_MAX) {
        return error_set(error, STATUS_FULL, "%s: a game has at most %d maps; move some out", path,
                         MAP_SHELF_MAX);
    }
    if (!array_reserve(&shelf->maps, shelf->maps.count + 1)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for %s", path);
    }
    Map *map = NULL;
    const Status status = map_load(folder, path, warn, context, &map, error);
    if (status == STATUS_OK) {
        entry.map = map;
        entry.hash = map_hash(map);
        shelf->maps.items[shelf->maps.count++] = entry;
        return map_count_bytes(map, &shelf->byte_count, error);
    }
    return status;
}

static int compare_maps(const void *first, const void *second) {
    const ShelvedMap *a = first, *b = second;
    const int by_name = name_compare(a->name, b->name);
    return by_name ? by_name : strcmp(a->map->path, b->map->path);
}

static Status sort_maps(MapShelf *shelf, Error *error) {
    ShelvedMap *maps = shelf->maps.items;
    if (!maps) {
        return STATUS_OK;
    }
    qsort(maps, shelf->maps.count, sizeof *maps, compare_maps);
    for (uint32_t i = 1; i < shelf->maps.count; i++) {
        maps[i].index = i;
        if (name_compare(maps[i - 1].name, maps[i].name) == 0) {
            return error_set(error, STATUS_INVALID,
                             "%s and %s are both the map \"%s\"; rename one of them, or move it "
                             "out of the game",
                             maps[i - 1].map->path, maps[i].map->path, maps[i].name);
        }
    }
    return STATUS_OK;
}

Status map_shelf_create(const Folder *folder, MapWarn warn, void *context, MapShelf **out,
                        Error *error) {
    REQUIRE(folder && out && error);
    *out = NULL;
    MapShelf *shelf = calloc(1, sizeof *shelf);
    if (!shelf) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the game's maps");
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < folder_file_count(folder); i++) {
        const char *path = folder_file(folder, i)->path;
        if (map_file_kind(folder, path) == MAP_FILE_MAP) {
            status = add_map(shelf, folder, path, warn, context, error);
        }
    }
    if (status == STATUS_OK) {
        status = sort_maps(shelf, error);
    }
    if (status != STATUS_OK) {
        map_shelf_destroy(shelf);
        return status;
    }
    *out = shelf;
    return STATUS_OK;
}

void map_shelf_destroy(MapShelf *shelf) {
    if (shelf) {
        for (uint32_t i = 0; i < shelf->maps.count; i++) {
            map_destroy((Map *)shelf->maps.items[i].map);
        }
        array_free(&shelf->maps);
        free(shelf);
    }
}

uint32_t map_shelf_count(const MapShelf *shelf) {
    return shelf ? shelf->maps.count : 0;
}

const ShelvedMap *map_shelf_at(const MapShelf *shelf, uint32_t index) {
    REQUIRE(shelf && index < shelf->maps.count);
    return &shelf->maps.items[index];
}

static int compare_name(const void *name, const void *entry) {
    return name_compare(name, ((const ShelvedMap *)entry)->name);
}

const ShelvedMap *map_shelf_find(const MapShelf *shelf, const char *name) {
    return shelf && shelf->maps.items ? bsearch(name, shelf->maps.items, shelf->maps.count,
                                                sizeof(ShelvedMap), compare_name)
                                      : NULL;
}

const ShelvedMap *map_shelf_find_file(const MapShelf *shelf, const char *path) {
    char name[MAP_NAME_BYTES];
    return name_of_file(path, name) ? map_shelf_find(shelf, name) : NULL;
}

Status map_shelf_resolve(const MapShelf *shelf, const char *name, const ShelvedMap **out,
                         Error *error) {
    *out = map_shelf_find(shelf, name);
    if (*out) {
        return STATUS_OK;
    }
    char bare[MAP_NAME_BYTES];
    name_of_file(name, bare);
    Suggestion suggestion = suggest_begin(bare);
    for (uint32_t i = 0; i < map_shelf_count(shelf); i++) {
        suggest_offer(&suggestion, map_shelf_at(shelf, i)->name);
    }
    if (suggestion.nearest) {
        return error_set(error, STATUS_NOT_FOUND, "there is no map \"%s\"; did you mean \"%s\"?",
                         name, suggestion.nearest);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "there is no map \"%s\"; save %s.tmx in the game's folder", name, bare);
}
