// A game's maps, and its images packed into atlas pages in ordinary memory. Loading needs no
// renderer, so it can run on any thread while the connection is being served.
#pragma once

#include "shared/base/error.h"
#include "shared/content/catalog.h"
#include "shared/tiled/map.h"

typedef struct Art Art;

// `density` is pixels to a point (see stage_density): SVG files are rasterised for it, and it
// chooses among "@2x" and "@3x" files. A NULL folder gives art with no images. The art does not
// need the folder afterwards. The caller owns `*out`, which is NULL on failure.
MUST_USE Status art_load(const Folder *folder, float density, Art **out, Error *error);
// The same, with a cache, a report of progress and turned frames as packing.h describes them.
typedef struct PackingOptions PackingOptions;
MUST_USE Status art_load_with(const PackingOptions *options, Art **out, Error *error);

// Art with one map and its images, and nothing else of the folder that it was read from. `map` must
// outlive the art. With `is_nearest`, its pixels are not smoothed.
MUST_USE Status art_load_map(const Folder *folder, const Map *map, bool is_nearest, Art **out,
                             Error *error);

// Art with these textures alone, which are sorted by name_compare and have distinct names.
MUST_USE Status art_load_textures(const PackingOptions *options, const CatalogTexture *textures,
                                  uint32_t count, Art **out, Error *error);

void art_destroy(Art *art); // Accepts NULL.
