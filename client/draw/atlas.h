// Mounts packs on the pages that a renderer draws from. Small packs share a page, so a game with
// little art takes one draw call however it is divided into atlases.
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

// All zero is an empty one. Pieces point into it, so it must not move once it is mounted.
typedef struct {
    Page pages[ATLAS_PAGES_MAX];
    uint32_t page_count;
    Piece *pieces;
} Atlas;

typedef struct PackingGroup PackingGroup;

// Takes the groups' pixels. Their cuts become the atlas' pieces, in the same order. The atlas must
// be freed, also on failure.
MUST_USE Status atlas_mount(Atlas *atlas, PackingGroup *groups, uint32_t count, Error *error);
void atlas_free(Atlas *atlas);

// For when the renderer has lost its textures. The next use makes them again.
void atlas_forget_textures(Atlas *atlas);
