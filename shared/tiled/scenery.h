// The nodes that show a whole map, as shared/node/tiles.h lays them out. It needs no scene.
#pragma once

#include "shared/node/appearance.h"
#include "shared/tiled/map.h"

// Fills `out`, which has room for map->layer_count + 1: the map's node, and then one for each
// layer. Their ids rise from `first_id`, and the first is a child of `parent`. The caller gives
// each to appearance_release, unless it fails.
MUST_USE Status scenery_make(const Map *map, uint32_t parent, uint32_t first_id, Appearance *out,
                             Error *error);
