// One texture's pixels, taken out of its file and trimmed, ready to be packed.
#pragma once

#include "client/draw/image.h"

typedef struct {
    SDL_Point size;   // Of the whole texture, in pixels. The rectangles lie within that.
    SDL_Rect visible; // All else is transparent. It may be empty.
    SDL_Rect kept;    // That and a pixel more, so that a filtered edge fades as it would untrimmed.
    Image image;      // What is kept. The owner frees it.
} Cutout;

// Nothing of `file` outside `region` is read, so a neighbour there cannot bleed in. A region's
// pixels of the colour `key`, 0xRRGGBBFF, become transparent.
MUST_USE Status cutout_make(const Image *file, CatalogRegion region, uint32_t key, Cutout *out,
                            Error *error);
