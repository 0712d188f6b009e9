// Turns textures into packs, one for each atlas and one for the loose files, with pixel art apart.
// Each comes from the cache or is decoded and packed, on all cores. It needs no renderer.
#pragma once

#include <stdatomic.h>

#include "client/draw/pack_cache.h"

// Shared with the thread that waits. All zero before a load.
typedef struct {
    atomic_uint done; // Steps; `total` is zero until the files have been listed.
    atomic_uint total;
    atomic_bool is_cancelled; // Set by that thread, to make the load fail soon.
} PackingProgress;

typedef struct PackingOptions {
    const Folder *folder;
    float
        density; // Pixels to a point. SVG files are rasterised for it, and it chooses among "@2x".
    bool may_turn;
    bool is_one_pack;          // Whatever the atlases and the filtering.
    const PackCache *cache;    // May be NULL.
    PackingProgress *progress; // May be NULL.
} PackingOptions;

typedef struct PackingGroup {
    const CatalogTexture *const *textures; // For each of the pack's frames.
    uint32_t count;
    bool is_nearest;
    bool was_cached;
    Pack pack;
} PackingGroup;

typedef struct {
    PackingGroup *groups;
    uint32_t group_count;
    const CatalogTexture **textures; // Those of all groups, in their order.
} Packing;

// Borrows `textures`. A file that many of a group share is decoded once. `out` must be freed, also
// on failure.
MUST_USE Status packing_run(const PackingOptions *options, const CatalogTexture *textures,
                            uint32_t count, Packing *out, Error *error);
void packing_free(Packing *packing);
