// Pixels in ordinary memory, top row first, with colours that are not multiplied by their alpha.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "shared/base/error.h"
#include "shared/content/catalog.h"

typedef struct {
    SDL_Color *pixels;
    int width;
    int height;
} Image;

MUST_USE bool image_create(int width, int height, Image *out); // Transparent. False for no memory.
void image_free(Image *image);

MUST_USE bool image_from_surface(SDL_Surface *surface, Image *out); // False for no memory.

// Which of a texture's files suits `density`, in pixels to a point: the coarsest that is fine
// enough, or else the finest.
int image_choose_variant(const CatalogTexture *texture, float density);

// Decodes the bytes of the file at `path`. A drawing gets the texture's size at that density.
MUST_USE Status image_decode(const Blob *file, const char *path, const CatalogTexture *texture,
                             float density, Image *out, Error *error);

static inline SDL_Color *image_at(const Image *image, int x, int y) {
    return &image->pixels[(size_t)y * (size_t)image->width + (size_t)x];
}

// The smallest rectangle outside which all is transparent; it may be empty.
SDL_Rect image_visible_part(const Image *image);

// Gives each transparent pixel the colour of its visible neighbours, which filtering would
// otherwise darken.
void image_bleed(Image *image);

// Copies `part` so that its corner lands at (x, y). Where `part` overhangs the source, the
// source's edge is repeated.
void image_copy(const Image *source, SDL_Rect part, Image *target, int x, int y);

// The same, but the copy is turned a quarter clockwise.
void image_copy_turned(const Image *source, SDL_Rect part, Image *target, int x, int y);
