// An image that many things are drawn from, and the renderer's copies of it. Its top left corner
// is white, so that plain rectangles join any batch.
#pragma once

#include "client/draw/image.h"

enum { PAGE_SIDE_MAX = 2048, PAGE_WHITE_SIDE = 4 };

typedef struct {
    float left;
    float bottom;
    float right;
    float top;
} Box;

typedef struct {
    Image image;
    SDL_Texture
        *textures[2]; // As it is, and multiplied by its alpha. Each is made when first used.
    bool is_nearest;  // Pixel art, which is not smoothed. Set it before the first use.
} Page;

// A rectangle of a page, and the part of a picture that it shows.
typedef struct {
    Page *page;
    Box source;     // The texture coordinates of the bottom left and the top right of `place`.
    Box place;      // Within the picture, which runs from (0, 0) at its bottom left to (1, 1).
    bool is_turned; // It lies on the page a quarter turn clockwise.
} Piece;

// The texture coordinates of the other two corners.
static inline SDL_FPoint page_bottom_right(const Piece *piece) {
    const Box *source = &piece->source;
    return piece->is_turned ? (SDL_FPoint){source->left, source->top}
                            : (SDL_FPoint){source->right, source->bottom};
}

static inline SDL_FPoint page_top_left(const Piece *piece) {
    const Box *source = &piece->source;
    return piece->is_turned ? (SDL_FPoint){source->right, source->bottom}
                            : (SDL_FPoint){source->left, source->top};
}

// The sides are powers of two, which makes texture coordinates exact. False for no memory.
MUST_USE bool page_create(int width, int height, Page *out);
void page_free(Page *page);

// For when the renderer has lost its textures. The next use makes them again.
void page_forget_textures(Page *page);

// NULL if the renderer refuses it.
SDL_Texture *page_texture(Page *page, SDL_Renderer *renderer, bool premultiplied);

// Passes on a change of the image to the renderer's copies.
void page_update(Page *page, SDL_Rect changed);

Piece page_piece(Page *page, SDL_Rect part); // It fills its picture.
Piece page_white(Page *page);
