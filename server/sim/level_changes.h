// What the rules have changed in the layers of maps, for this folder alone. The truth is in the
// patch nodes of shared/node/tiles.h, which are replicated, cloned and saved as any node is. This
// keeps an index of them, which is made when first wanted and on which no result depends.
#pragma once

#include "server/sim/state.h"
#include "shared/node/tiles.h"

// `layer` is a TILES_LAYER node. Leaves `*gid` alone unless there is a change at (x, y).
MUST_USE Status level_changes_get(Scene *scene, const Node *layer, int32_t x, int32_t y,
                                  uint32_t *gid, Error *error);

// Each changes nothing if it fails.
MUST_USE Status level_changes_put(Scene *scene, const Node *layer, TileChange change, Error *error);
MUST_USE Status level_changes_drop(Scene *scene, const Node *layer, int32_t x, int32_t y,
                                   Error *error);

void level_changes_forget(Scene *scene, NodeId id); // As any node with DECLARED_TILES is removed.
void level_changes_free(Scene *scene);
