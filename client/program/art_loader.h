// Keeps a stage supplied with art that is sharp at the window's size. Files are decoded on another
// thread, so the connection is served and frames are drawn meanwhile.
#pragma once

#include <stdbool.h>

#include "client/draw/stage.h"
#include "shared/base/error.h"
#include "shared/base/log.h"
#include "shared/content/folder.h"

typedef struct ArtLoader ArtLoader;

// All four must outlive the loader. NULL when memory runs out.
ArtLoader *art_loader_create(const Folder *folder, SDL_Renderer *renderer, Stage *stage,
                             const Log *log);
void art_loader_destroy(ArtLoader *loader); // Cancels a load that is under way. Accepts NULL.

// Call it on each frame, with the pixels to a point that are wanted. Only the first load can fail:
// a later one logs a warning and leaves the art as it is.
MUST_USE Status art_loader_update(ArtLoader *loader, float density, double now, Error *error);

// Loads afresh from this folder, and is done with the former. The stage keeps its art meanwhile.
void art_loader_set_folder(ArtLoader *loader, const Folder *folder);
bool art_loader_is_busy(const ArtLoader *loader);

void art_loader_draw_progress(ArtLoader *loader); // In place of the stage, until it has loaded.
bool art_loader_has_loaded(const ArtLoader *loader);
