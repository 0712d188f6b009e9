// Letters of the default font, each rasterised once for each size onto one page. When the page
// fills, it is wiped and filled again with those in use.
#pragma once

#include "client/draw/canvas.h"

enum { GLYPH_SIZE_MAX = 256 };

typedef struct Glyphs Glyphs;

typedef struct {
    uint32_t size; // Pixels to the em, from 1 to GLYPH_SIZE_MAX.
    bool bold;
} Face;

// In whole pixels from the pen, with y up.
typedef struct {
    Piece piece; // It has no page if there is nothing to draw.
    Box box;
    float advance;
} Glyph;

typedef struct {
    float ascent; // Both in ems.
    float line_height;
} FontMetrics;

Glyphs *glyphs_create(void);                 // NULL when memory runs out.
void glyphs_destroy(Glyphs *glyphs);         // Accepts NULL.
void glyphs_forget_textures(Glyphs *glyphs); // As page_forget_textures.

// Opens the font on first use. False, with a warning, if it is not installed; the functions below
// are then not to be called.
bool glyphs_open(Glyphs *glyphs, Canvas *canvas, bool bold, FontMetrics *out);

// It lasts until the next call, which may flush the batch.
const Glyph *glyphs_get(Glyphs *glyphs, Batch *batch, Face face, uint32_t character);

float glyphs_kerning(Glyphs *glyphs, Face face, uint32_t before, uint32_t character);
