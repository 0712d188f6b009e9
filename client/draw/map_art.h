// Maps made ready to draw: their tiles and images on pages of their own, with extruded edges, and
// their objects in drawing order. A tile that many maps share is packed once. It needs no renderer.
#pragma once

#include "client/draw/atlas.h"
#include "client/draw/map_plan.h"
#include "client/draw/packing.h"
#include "shared/base/array.h"

typedef struct {
    const Map *map; // NULL if it cannot be read...
    char *fault;    // ...and then this says why.
    Map *owned;     // The same map, unless it is borrowed.
    const char *path;
    Frame *frames; // One for each tile, and then one for each layer. No pieces where no image is.
    Placement placement;
    MapPlan *plans; // One for each layer.
} ArtMap;

// All zero is an empty one. It must not move once it is filled.
typedef struct {
    ARRAY(ArtMap) maps;
    Atlas atlas;
} MapArt;

// Adds every map of a folder. One that cannot be read is kept with its fault.
MUST_USE Status map_art_add_all(MapArt *art, const Folder *folder, Error *error);
MUST_USE Status map_art_add(MapArt *art, const Map *map, Error *error); // Borrows `map`.

// Call it once, after adding. An image is filtered as its texture in `catalog` is, which may be
// NULL, or else as `is_nearest` says.
MUST_USE Status map_art_pack(MapArt *art, const PackingOptions *options, const Catalog *catalog,
                             bool is_nearest, Error *error);

void map_art_free(MapArt *art);

const ArtMap *map_art_find(const MapArt *art, const char *path); // NULL if there is none.

static inline const Frame *map_art_tile(const ArtMap *map, const MapTile *tile) {
    return &map->frames[tile - map->map->tiles];
}

static inline const Frame *map_art_image(const ArtMap *map, const MapLayer *layer) {
    return &map->frames[map->map->tile_count + (layer - map->map->layers)];
}
