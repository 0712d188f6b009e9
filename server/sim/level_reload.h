// Brings the maps of a scene into line with their changed files; docs/reloading.md says how.
//
// A scene cannot be restored with a map that differs, so: strip a copy of it, save that and restore
// it with the new levels, then rebuild. The original, whose ids are the same, says what was there.
#pragma once

#include "server/sim/level_set.h"
#include "server/sim/scene.h"

// Whether any map of the scene differs in `levels`, in more than its looks.
bool level_reload_is_needed(const Scene *scene, const LevelSet *levels);

// Leaves those maps as plain nodes. The scene is then fit only to be saved.
MUST_USE Status level_reload_strip(Scene *scene, const LevelSet *levels, Error *error);

// Also call this when nothing was stripped, for the layers' looks. `categories` are as for
// map_bodies_add. After a failure the scene is fit only to be destroyed.
MUST_USE Status level_reload_rebuild(Scene *scene, const Scene *original,
                                     const char *const *categories, uint32_t category_count,
                                     Error *error);
