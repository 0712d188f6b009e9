// What the files that reload maps share.
#pragma once

#include "server/sim/level.h"
#include "server/sim/state.h"

enum { LAYER_NONE = MAP_LAYERS_MAX };

// The reloading of one map's file.
typedef struct {
    Scene *scene;
    const Scene *original;
    const char *const *categories;
    uint32_t category_count;
    const Level *before, *after;
    Appearance *looks_before, *looks_after; // As scenery_make gives them.
    uint32_t successors[MAP_LAYERS_MAX];    // Each old layer's index now, or LAYER_NONE.
    uint32_t forerunners[MAP_LAYERS_MAX];   // The reverse.
} LevelReload;

// level_reload_solids.c. The first gives each solid a stand-in for a body, which carries its
// settings and handlers through the save.
MUST_USE Status level_reload_strip_solids(Scene *scene, LevelPart map, Error *error);
MUST_USE Status level_reload_solids(const LevelReload *reload, NodeId map, Error *error);
