// Packs images into pages. Transparent margins are trimmed, edges are extruded so that filtering
// never reaches a neighbour, and an image too big for a page is cut into pieces.
#pragma once

#include <stdint.h>

#include "client/draw/page.h"

enum { ATLAS_PAGES_MAX = 64 };

typedef struct {
    const Piece *pieces;
    uint32_t piece_count; // Zero for an image that is wholly transparent.
    float width;          // In points.
    float height;
} Frame;

// All zero is an empty one. Pieces point into it, so it must not move once packed.
typedef struct {
    Page pages[ATLAS_PAGES_MAX];
    uint32_t page_count;
    Piece *pieces;
} Atlas;

// Sets the pieces of frames[i] to show images[i]. The atlas must be freed, also on failure.
MUST_USE Status atlas_pack(Atlas *atlas, const Image *images, Frame *frames, uint32_t count,
                           Error *error);
void atlas_free(Atlas *atlas);
