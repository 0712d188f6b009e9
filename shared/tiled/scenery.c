#include "shared/tiled/scenery.h"

#include <string.h>

#include "shared/node/tiles.h"

// The map gives each layer its group's opacity and visibility too, and the tree would repeat them.
static void show_layer(const Map *map, const MapLayer *layer, Appearance *out) {
    const MapLayer *group = layer->parent < 0 ? NULL : &map->layers[layer->parent];
    const double above = group ? group->opacity : 1;
    out->numbers[NUMBER_ALPHA] = above > 0 ? (float)(layer->opacity / above) : 1;
    out->words[WORD_FLAGS] = !layer->visible && (!group || group->visible) ? FLAG_HIDDEN : 0;
}

Status scenery_make(const Map *map, uint32_t parent, uint32_t first_id, Appearance *out,
                    Error *error) {
    Tiles tiles = {.kind = TILES_MAP};
    if (strlen(map->path) >= sizeof tiles.path) {
        return error_set(error, STATUS_INVALID, "shorten a map's path to at most %d bytes: %s",
                         TILES_PATH_BYTES - 1, map->path);
    }
    memcpy(tiles.path, map->path, strlen(map->path) + 1);
    for (uint32_t i = 0; i <= map->layer_count; i++) {
        out[i] = appearance_default();
        out[i].words[WORD_ID] = first_id + i;
        out[i].words[WORD_PARENT] = parent;
        if (i > 0) {
            tiles.kind = TILES_LAYER;
            tiles.layer = i - 1;
            out[i].words[WORD_PARENT] = first_id + (uint32_t)(map->layers[i - 1].parent + 1);
            show_layer(map, &map->layers[i - 1], &out[i]);
        }
        const Status status = tiles_encode(&tiles, &out[i].declared[DECLARED_TILES], error);
        if (status != STATUS_OK) {
            while (i > 0) {
                appearance_release(&out[--i]);
            }
            return status;
        }
    }
    return STATUS_OK;
}
