// The inside of an Art, for the rest of client/draw.
#pragma once

#include "client/draw/art.h"
#include "client/draw/atlas.h"
#include "client/draw/map_art.h"
#include "shared/content/emitter_shelf.h"

typedef struct {
    char name[TEXTURE_NAME_BYTES];
    const char *undrawn; // As in CatalogTexture.
} ArtLabel;

struct Art {
    uint32_t count;
    ArtLabel *labels; // Sorted by name.
    Frame *frames;    // One for each label, and then the marker for what is missing.
    Atlas atlas;
    MapArt maps;
    EmitterShelf *emitters; // For bursts, which name their files. NULL with no folder.
};

const Frame *art_find(const Art *art, const char *name); // NULL if there is none.

static inline const Frame *art_marker(const Art *art) {
    return &art->frames[art->count];
}
