#include <math.h>

#include "shared/tiled/readers.h"

enum { TEMPLATE_GRID = 16 };

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

void specimen_of_tileset(Loader *loader, Element root) {
    tileset_read(loader, root, 1, MAP_GID_NUMBER + 1);
    if (!loader_ok(loader)) {
        return;
    }
    const MapTileset *set = &loader->tilesets.items[0];
    Map *map = loader->map;
    map->width = larger(set->columns ? set->columns : (uint32_t)ceil(sqrt(map->tile_count)), 1);
    map->height = (map->tile_count + map->width - 1) / map->width;
    map->tile_width = map->tile_height = 1;
    uint32_t *gids = calloc((size_t)map->width * map->height + 1, sizeof *gids);
    if (!gids) {
        loader_got_memory(loader, false);
        return;
    }
    for (uint32_t i = 0; i < map->tile_count; i++) {
        gids[i] = map->tiles[i].gid;
        map->tile_width = larger(map->tile_width, map->tiles[i].width);
        map->tile_height = larger(map->tile_height, map->tiles[i].height);
    }
    MapLayer layer = layers_blank(MAP_LAYER_TILES);
    layer.name = set->name;
    loader->listed_gid_end = UINT32_MAX;
    cells_fill(loader, gids, map->width, map->height, &layer);
    free(gids);
    loader_got_memory(loader, array_push(&loader->layers, layer));
}

static uint32_t cells_across(double pixels) {
    return (uint32_t)fmin(fmax(ceil(pixels / TEMPLATE_GRID), 1), MAP_CELL_MAX);
}

void specimen_of_template(Loader *loader, Element root) {
    MapObject object = objects_read_template(loader, root);
    const MapTile *tile = map_tile(loader->map, object.gid);
    const MapPoint origin =
        tile ? loader->tilesets.items[tile->tileset].alignment : (MapPoint){0, 0};
    MapPoint low = {-origin.x * object.width, -origin.y * object.height};
    MapPoint high = {low.x + object.width, low.y + object.height};
    for (uint32_t i = 0; i < object.point_count; i++) {
        low = (MapPoint){fmin(low.x, object.points[i].x), fmin(low.y, object.points[i].y)};
        high = (MapPoint){fmax(high.x, object.points[i].x), fmax(high.y, object.points[i].y)};
    }
    object.x = 0 - low.x;
    object.y = 0 - low.y;
    Map *map = loader->map;
    map->tile_width = map->tile_height = TEMPLATE_GRID;
    map->width = cells_across(high.x - low.x);
    map->height = cells_across(high.y - low.y);
    MapLayer layer = layers_blank(MAP_LAYER_OBJECTS);
    layer.objects = loader_copy(loader, &object, 1, sizeof object);
    layer.object_count = 1;
    loader_got_memory(loader, array_push(&loader->layers, layer));
}
