// The default font and the game's own, each opened when it is first wanted.
#pragma once

#include <SDL_ttf.h>

#include "client/draw/canvas.h"
#include "shared/content/font_list.h"

enum { FONT_MEASURED_SIZE = 1024 }; // So large that rounding to pixels does not show.

typedef struct Font {
    TTF_Font *handle;
    Blob *file;                  // Of a game's font.
    const struct Font *stand_in; // For the characters that it lacks; may be NULL.
    uint32_t number;
    uint32_t size; // That the handle is set to.
    bool tried;
    float ascent; // Both in ems.
    float line_height;
} Font;

// All zero is ready, once SDL_ttf has been started. It must not move.
typedef struct {
    Font fonts[2 * (1 + FONTS_MAX)]; // Each plain, then bold. The default is first.
    FontList list;
    bool is_listed;
} Fonts;

void fonts_free(Fonts *fonts);

// An empty name is the default font, which with a warning also stands for any that cannot be had.
// NULL, with a warning, if that is not installed.
const Font *fonts_open(Fonts *fonts, Canvas *canvas, const char *name, bool bold);

TTF_Font *fonts_at_size(Fonts *fonts, const Font *font, uint32_t size);
