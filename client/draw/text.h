// Sets and draws text. Upright text at its own size lands on whole pixels.
#pragma once

#include "client/draw/glyphs.h"
#include "client/draw/layout.h"

typedef struct {
    Glyphs *glyphs;
    Memo styles; // What declarations decode to, by their hashes.
} Typesetter;

// `setter` is all zero at first, and must be freed also when this is false, for want of memory.
MUST_USE bool text_prepare(Typesetter *setter);
void text_free(Typesetter *setter);

// For a node with a DECLARED_TEXT.
void text_draw(Typesetter *setter, Canvas *canvas, const Placed *placed);

// Text with no node. Its box and anchor work as a node's do.
typedef struct {
    const char *text;
    size_t size;
    TextStyle style;
    Vec2 box; // Zero for no width, or no height.
    Vec2 anchor;
    Paint paint;
    bool is_slanted, is_underlined, is_struck_out;
} TextBlock;

void text_draw_block(Typesetter *setter, Canvas *canvas, const TextBlock *block,
                     const Transform *to_pixels);

// The room that the lines take when drawn, in the text's own space.
Box text_bounds(Typesetter *setter, Canvas *canvas, const Placed *placed);
Box text_block_bounds(Typesetter *setter, Canvas *canvas, const TextBlock *block,
                      const Transform *to_pixels);

TextStyle text_style_of(Typesetter *setter, const Placed *placed);
