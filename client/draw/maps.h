// Draws the nodes that show a map, as shared/node/tiles.h lays them out.
#pragma once

#include "client/draw/draw_list.h"
#include "client/draw/map_changes.h"
#include "client/draw/stage_overlay.h"
#include "shared/base/id_map.h"

typedef struct {
    Memo subjects;                 // What declarations refer to, by their hashes.
    ARRAY(struct Changed) changed; // For the layers that have patches.
    IdMap by_node;                 // Indices of those.
    uint32_t picture;              // Counts them.
    uint32_t visits;               // As in StageStats.
    bool is_still;                 // Layers are not shifted by their parallax.
} Maps;

// `maps` is all zero at first, and must be freed also when this is false, for want of memory.
MUST_USE bool maps_prepare(Maps *maps);
void maps_free(Maps *maps);
void maps_forget_art(Maps *maps); // Call it when the canvas' art changes.
void maps_begin(Maps *maps);      // Call it before each picture.

// How far a layer is moved when `middle` is in the middle of the view. Both are in the map's
// pixels.
Vec2 maps_parallax_shift(const Map *map, const MapLayer *layer, Vec2 middle);

// For a node with a DECLARED_TILES, at this index of the picture. The first adds any ITEM_MAP.
void maps_list(DrawList *list, const Placed *placed, uint32_t index);
void maps_draw(Maps *maps, const StageParts *parts, uint32_t index, const Picture *picture);
