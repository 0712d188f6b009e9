// Letters, each rasterised once for each size onto one page. When the page fills, it is wiped and
// filled again with those in use.
#pragma once

#include "client/draw/fonts.h"

enum { GLYPH_SIZE_MAX = 512, GLYPH_SPREAD_MAX = 32 };

typedef struct Glyphs Glyphs;

typedef struct {
    const Font *font;
    uint32_t size; // Pixels to the em, from 1 to GLYPH_SIZE_MAX.
} Face;

// In whole pixels from the pen, with y up.
typedef struct {
    Piece piece; // It has no page if there is nothing to draw.
    Box box;
} Glyph;

Glyphs *glyphs_create(void);                 // NULL when memory runs out.
void glyphs_destroy(Glyphs *glyphs);         // Accepts NULL.
void glyphs_forget_textures(Glyphs *glyphs); // As page_forget_textures.

const Font *glyphs_open(Glyphs *glyphs, Canvas *canvas, const char *name, bool bold); // fonts_open

// A character that the font lacks comes from its stand-in, or else is the replacement character.
// `spread` fattens it by that many pixels, for an outline. The result lasts until the next call,
// which may flush the batch.
const Glyph *glyphs_get(Glyphs *glyphs, Batch *batch, Face face, uint32_t character, float spread);

// These are in whole pixels. The size may also be FONT_MEASURED_SIZE.
float glyphs_advance(Glyphs *glyphs, Face face, uint32_t character);
float glyphs_kerning(Glyphs *glyphs, Face face, uint32_t before, uint32_t character);
