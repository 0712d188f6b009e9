#include "shared/tiled/map.h"

#include <string.h>

#include "shared/base/hash.h"
#include "shared/tiled/readers.h"

// The table is a power of two long and at most half full. It holds a chunk's index plus one.
uint32_t map_chunk_slot(const MapLayer *layer, int32_t x, int32_t y) {
    const uint32_t mask = layer->chunk_slot_count - 1;
    uint32_t slot = (uint32_t)hash_add(hash_add(0, (uint32_t)x), (uint32_t)y) & mask;
    for (; layer->chunk_slots[slot]; slot = (slot + 1) & mask) {
        const MapChunk *chunk = &layer->chunks[layer->chunk_slots[slot] - 1];
        if (chunk->x == x && chunk->y == y) {
            break;
        }
    }
    return slot;
}

const MapChunk *map_chunk_at(const MapLayer *layer, int32_t x, int32_t y) {
    if (layer->chunk_slot_count == 0) {
        return NULL;
    }
    const uint32_t entry =
        layer->chunk_slots[map_chunk_slot(layer, x & -MAP_CHUNK_SIDE, y & -MAP_CHUNK_SIDE)];
    return entry ? &layer->chunks[entry - 1] : NULL;
}

uint32_t map_gid_at(const MapLayer *layer, int32_t x, int32_t y) {
    const MapChunk *chunk = map_chunk_at(layer, x, y);
    return chunk ? chunk->gids[(y - chunk->y) * MAP_CHUNK_SIDE + (x - chunk->x)] : 0;
}

const MapTile *map_tile(const Map *map, uint32_t gid) {
    const uint32_t number = gid & MAP_GID_NUMBER;
    if (number == 0) {
        return NULL;
    }
    if (number <= map->tile_count && map->tiles[number - 1].gid == number) {
        return &map->tiles[number - 1]; // Most maps leave no gap between their gids.
    }
    uint32_t low = 0;
    for (uint32_t high = map->tile_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (map->tiles[middle].gid < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < map->tile_count && map->tiles[low].gid == number ? &map->tiles[low] : NULL;
}

static int compare_to_name(const void *name, const void *property) {
    return strcmp(name, ((const MapProperty *)property)->name);
}

const MapProperty *map_property(MapProperties properties, const char *name) {
    return properties.count ? bsearch(name, properties.items, properties.count,
                                      sizeof *properties.items, compare_to_name)
                            : NULL;
}

const char *map_orientation_name(MapOrientation orientation) {
    static const char *const NAMES[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    return NAMES[orientation];
}

MapBounds map_bounds_join(MapBounds a, MapBounds b) {
    if (a.max_x < a.min_x || b.max_x < b.min_x) {
        return a.max_x < a.min_x ? b : a;
    }
    return (MapBounds){a.min_x < b.min_x ? a.min_x : b.min_x, a.min_y < b.min_y ? a.min_y : b.min_y,
                       a.max_x > b.max_x ? a.max_x : b.max_x,
                       a.max_y > b.max_y ? a.max_y : b.max_y};
}

MapCounts map_count(const Map *map) {
    MapCounts counts = {0};
    for (uint32_t index = 0; index < map->layer_count; index++) {
        const MapLayer *layer = &map->layers[index];
        counts.layers += layer->kind != MAP_LAYER_GROUP;
        counts.layers_by_kind[layer->kind]++;
        counts.objects += layer->object_count;
        for (uint32_t chunk = 0; chunk < layer->chunk_count; chunk++) {
            for (uint32_t cell = 0; cell < MAP_CHUNK_CELLS; cell++) {
                counts.nonempty_tiles += layer->chunks[chunk].gids[cell] != 0;
                counts.flipped_tiles += layer->chunks[chunk].gids[cell] > MAP_GID_NUMBER;
            }
        }
    }
    return counts;
}
