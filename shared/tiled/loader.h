// What the parts of map_load share. The first failure sticks: later steps give harmless values and
// loops end, so a reader checks `loader_ok` only where it needs a result.
#pragma once

#include <jansson.h>

#include "shared/base/array.h"
#include "shared/tiled/map.h"

enum {
    MAP_CHUNKS_MAX = 160000,        // Of all layers: room for MAP_CELLS_MAX with ragged edges.
    MAP_VALUES_MAX = 1 << 22,       // Of all properties, with what they inherit.
    MAP_FILE_BYTES_MAX = 256 << 20, // Of all the text that one map reads.
    MAP_USES_BYTES_MAX = 256 << 20, // Of texts, points and shapes, counted wherever they are used.
};

typedef struct MapBlock MapBlock;

// A map and the memory that it points into.
typedef struct {
    Map map;
    MapBlock *blocks;
} OwnedMap;

typedef struct Classes Classes;

typedef struct {
    const Folder *folder;
    MapWarn warn;
    void *context;
    Status status;
    Error *error;

    OwnedMap *owned;
    Map *map;
    size_t byte_count, cell_count, chunk_count, object_count, value_count, file_bytes,
        use_bytes; // Against the limits.

    ARRAY(MapLayer) layers;
    ARRAY(MapTileset) tilesets;
    ARRAY(MapTile) tiles;
    ARRAY(MapProperties) tile_properties; // Each tile's own, without its class's.
    uint32_t listed_gid_end;    // Gids from here on belong to tilesets that only templates name.
    ARRAY(MapObject) templates; // With only their own classes and properties.
    Classes *classes;
    uint32_t stray_gid_count;

    // Tables by text: messages given, a template's index by path, an image's size by path.
    json_t *warnings, *template_indexes, *image_sizes;
} Loader;

static inline bool loader_ok(const Loader *loader) {
    return loader->status == STATUS_OK;
}

// Records that memory ran out unless `succeeded`, and gives `succeeded` back.
bool loader_got_memory(Loader *loader, bool succeeded);

// Adds `amount` to a running total. Past `limit` it fails, naming `what`, and is false.
bool loader_count(Loader *loader, size_t *total, size_t amount, size_t limit, const char *what);

// Zeroed memory that lasts as long as the map. NULL if `count` is 0, or after a failure.
void *loader_allocate(Loader *loader, size_t count, size_t size);
void *loader_copy(Loader *loader, const void *items, size_t count, size_t size);
const char *loader_keep(Loader *loader, const char *text); // "" for NULL, or after a failure.

void loader_warn(Loader *loader, const char *file, const char *format, ...) PRINTF_LIKE(3, 4);

typedef struct {
    char text[2 * FOLDER_PATH_BYTES];
} LoaderPath;

// Where `written` leads when the file `from` names it. One that leaves the folder begins with
// "../", '/' or a drive.
LoaderPath loader_join(const char *from, const char *written);

// The file there, or else, with a warning, one of that name beside `from`, or else NULL.
const FolderFile *loader_find(Loader *loader, const char *from, const char *written);

bool loader_has_extension(const char *path, const char *extension); // In any case.
