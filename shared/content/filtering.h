// Reads a game's "textures.json", which says which textures are pixel art.
#pragma once

#include "shared/content/catalog.h"

// Sets `is_nearest` in each of the catalogue's `textures`. A game need not have the file.
MUST_USE Status filtering_read(const Folder *folder, const Catalog *catalog,
                               CatalogTexture *textures, Error *error);
