// SDL_image, held to limits. Left alone, it lets a file of a few bytes take all memory or run for
// ever, and a game's files come from whoever runs the server. Any thread may call these.
#pragma once

#include <SDL.h>

#include "shared/base/blob.h"

enum {
    DECODERS_DRAWING_SECONDS_MAX = 10, // Of the processor's time.
    DECODERS_DRAWING_MIB_MAX = 256,    // Beside its pixels.
    DECODERS_JPEG_SCANS_MAX = 500,     // Encoders write about ten.
};

// Each gives NULL on failure, and SDL_GetError then says why. The caller frees the surface.
SDL_Surface *decoders_rasterise(const Blob *svg, int width, int height);
SDL_Surface *decoders_load(const Blob *file); // Its size in pixels must have been checked.
