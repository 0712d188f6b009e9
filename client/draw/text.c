#include "client/draw/text.h"

#include "shared/base/utf8.h"
#include "shared/node/text_style.h"

enum { STYLES_REMEMBERED = 1024, REPLACEMENT_CHARACTER = 0xFFFD };

// Text is set in the pixels of its face, with y up.
typedef struct {
    Glyphs *glyphs;
    Batch *batch;
    const char *text;
    size_t size;
    Face face;
    Vec2 box;   // Zero for no width, or no height.
    float wrap; // The width that exact advances must fit, or zero.
    bool snaps; // To whole pixels of the output.
} Paragraph;

typedef struct {
    size_t start;
    size_t end;
    size_t next; // Past the paragraph's size after the last line.
    float width;
} Line;

bool text_prepare(Typesetter *setter) {
    setter->glyphs = glyphs_create();
    return setter->glyphs && memo_reserve(&setter->styles, STYLES_REMEMBERED, sizeof(TextStyle));
}

void text_free(Typesetter *setter) {
    glyphs_destroy(setter->glyphs);
    memo_free(&setter->styles);
}

static TextStyle style_of(Typesetter *setter, const Blob *blob) {
    const uint64_t key = blob ? blob->hash : 0;
    TextStyle *style = memo_find(&setter->styles, key);
    if (!style) {
        style = memo_add(&setter->styles, key);
        text_style_decode(blob, style);
    }
    return *style;
}

// A declaration is one whole msgpack value, so a string's text is all that follows its header.
// Reading it here spares an allocation for each text in each frame.
static size_t header_size(const Blob *blob) {
    const uint8_t lead = blob->bytes[0];
    const size_t size = (lead & 0xE0) == 0xA0 ? 1 : lead == 0xD9 ? 2 : lead == 0xDA ? 3 : SIZE_MAX;
    return size < blob->size ? size : blob->size;
}

static uint32_t next_character(const Paragraph *paragraph, size_t *offset) {
    const uint32_t character = utf8_next(paragraph->text, paragraph->size, offset);
    return character == UTF8_INVALID ? REPLACEMENT_CHARACTER : character == '\t' ? ' ' : character;
}

// Where a character starts and ends along a line.
typedef struct {
    uint32_t character;
    float start;
    float end;
} Pen;

// Only text that snaps is spaced in whole pixels, so the rest keeps its shape through a zoom.
static void step(const Paragraph *paragraph, bool snaps, uint32_t character, Pen *pen) {
    if (character < ' ') {
        return;
    }
    const Face face = {paragraph->face.font, snaps ? paragraph->face.size : FONT_MEASURED_SIZE};
    const float unit = (float)paragraph->face.size / (float)face.size;
    Glyphs *glyphs = paragraph->glyphs;
    pen->start = pen->end;
    if (pen->character) {
        pen->start += unit * glyphs_kerning(glyphs, face, pen->character, character);
    }
    pen->end = pen->start + unit * glyphs_advance(glyphs, face, character);
    pen->character = character;
}

// Breaks at the last space that fits or, in a word too long for a line, between letters. It goes
// by exact widths, so that every display breaks a text in the same places.
static Line measure_line(const Paragraph *paragraph, size_t start) {
    Line at_space = {.start = start, .end = start};
    Pen pen = {0}, exact = {0};
    for (size_t offset = start; offset < paragraph->size;) {
        const Line so_far = {start, offset, offset, pen.end};
        const uint32_t character = next_character(paragraph, &offset);
        if (character == '\n') {
            return (Line){start, so_far.end, offset, pen.end};
        }
        if (character == ' ') {
            at_space = pen.character == ' ' ? at_space : so_far;
            at_space.next = offset;
        }
        step(paragraph, paragraph->snaps, character, &pen);
        if (paragraph->wrap > 0) {
            step(paragraph, false, character, &exact);
        }
        if (exact.end > paragraph->wrap && exact.end > exact.start && character > ' ' &&
            so_far.end > start) {
            return at_space.end > start ? at_space : so_far;
        }
    }
    return (Line){start, paragraph->size, paragraph->size + 1, pen.end};
}

static void draw_line(const Paragraph *paragraph, Line line, const Transform *to_pixels,
                      Paint paint, float spread) {
    const float reach = 2 * (float)paragraph->face.size + spread;
    Pen pen = {0};
    for (size_t offset = line.start; offset < line.end;) {
        const uint32_t character = next_character(paragraph, &offset);
        step(paragraph, paragraph->snaps, character, &pen);
        const Quad around =
            batch_quad(to_pixels, (Box){pen.start - reach, -reach, pen.end + reach, reach});
        if (character <= ' ' || !batch_sees(paragraph->batch, batch_bounds(&around))) {
            continue;
        }
        const Glyph *glyph =
            glyphs_get(paragraph->glyphs, paragraph->batch, paragraph->face, character, spread);
        if (glyph->piece.page) {
            const Box box = {pen.start + glyph->box.left, glyph->box.bottom,
                             pen.start + glyph->box.right, glyph->box.top};
            batch_piece(paragraph->batch, &glyph->piece, to_pixels, box, paint);
        }
    }
}

// Turned or scaled text takes the next of a few sizes, so that a tween does not rasterise them all.
static uint32_t choose_size(float pixels, bool snaps) {
    const float size = snaps ? roundf(pixels) : ceilf(exp2f(ceilf(4 * log2f(pixels)) / 4));
    return (uint32_t)batch_least(batch_most(size, 1), GLYPH_SIZE_MAX);
}

// Where a paragraph's lines go.
typedef struct {
    Box used;
    float pitch;
    float slack; // The share of a line's spare room that comes before it.
} Lines;

static Lines place_lines(const Paragraph *paragraph, const TextBlock *block) {
    static const float slack_before[ALIGN_COUNT] = {
        [ALIGN_CENTER] = 0.5F, [ALIGN_LEFT] = 0, [ALIGN_RIGHT] = 1};
    static const float slack_below[VERTICAL_COUNT] = {
        [VERTICAL_CENTER] = 0.5F, [VERTICAL_TOP] = 1, [VERTICAL_BOTTOM] = 0};
    const TextStyle *style = &block->style;
    const Font *font = paragraph->face.font;
    const float em = (float)paragraph->face.size,
                spaced = font->line_height * em * style->line_spacing;
    const float pitch = paragraph->snaps ? roundf(spaced) : spaced;
    Vec2 used = {0, font->line_height * em - pitch};
    for (Line line = {0}; line.next <= paragraph->size;) {
        line = measure_line(paragraph, line.next);
        used = (Vec2){batch_most(used.x, line.width), used.y + pitch};
    }
    const Vec2 given = paragraph->box;
    const Vec2 box = {given.x > 0 ? given.x : used.x, given.y > 0 ? given.y : used.y};
    const Vec2 slack = {slack_before[style->align], slack_below[style->vertical_align]};
    const Vec2 anchor = {given.x > 0 || style->align == ALIGN_CENTER ? block->anchor.x : slack.x,
                         given.y > 0 || style->vertical_align == VERTICAL_CENTER ? block->anchor.y
                                                                                 : slack.y};
    const Vec2 low = {(box.x - used.x) * slack.x - box.x * anchor.x,
                      (box.y - used.y) * slack.y - box.y * anchor.y};
    return (Lines){{low.x, low.y, low.x + used.x, low.y + used.y}, pitch, slack.x};
}

static void draw_rule(const Paragraph *paragraph, Line line, const Transform *to_pixels,
                      Paint paint, float ems_up) {
    const float size = (float)paragraph->face.size, bottom = roundf(ems_up * size);
    batch_rectangle(paragraph->batch, to_pixels,
                    (Box){0, bottom, line.width, bottom + fmaxf(1, roundf(size / 16))}, paint);
}

static void draw_paragraph(const Paragraph *paragraph, const TextBlock *block,
                           const Transform *to_pixels, Paint paint, float spread) {
    const Lines lines = place_lines(paragraph, block);
    float baseline = lines.used.top - paragraph->face.font->ascent * (float)paragraph->face.size;
    for (Line line = {0}; line.next <= paragraph->size;) {
        line = measure_line(paragraph, line.next);
        const float left =
            lines.used.left + (lines.used.right - lines.used.left - line.width) * lines.slack;
        Transform from_line = *to_pixels;
        from_line.origin = transform_point(*to_pixels, (Vec2){left, baseline});
        if (paragraph->snaps) {
            from_line.origin = (Vec2){roundf(from_line.origin.x), roundf(from_line.origin.y)};
        }
        Transform from_letters = from_line;
        if (block->is_slanted) {
            from_letters.y_axis = vec2_add_scaled(from_line.y_axis, from_line.x_axis, 0.2F);
        }
        draw_line(paragraph, line, &from_letters, paint, spread);
        if (block->is_underlined) {
            draw_rule(paragraph, line, &from_line, paint, -0.12F);
        }
        if (block->is_struck_out) {
            draw_rule(paragraph, line, &from_line, paint, 0.26F);
        }
        baseline -= lines.pitch;
    }
}

// Upright, and at the display's own density, give or take the rounding of its viewport.
static bool is_plain(const Canvas *canvas, const Transform *to_pixels) {
    const float density = canvas->viewport.views[SPACE_SCREEN].x_axis.x;
    return to_pixels->x_axis.y == 0 && to_pixels->y_axis.x == 0 &&
           fabsf(to_pixels->x_axis.x - density) < density * 1e-5F &&
           fabsf(to_pixels->y_axis.y + density) < density * 0.01F;
}

// Gives the face's pixels to a point. Leaves `out` alone if nothing can be drawn.
static float open_paragraph(Typesetter *setter, Canvas *canvas, const TextBlock *block,
                            const Transform *to_pixels, Paragraph *out) {
    const TextStyle *style = &block->style;
    const float density =
        batch_most(vec2_length(to_pixels->x_axis), vec2_length(to_pixels->y_axis));
    const float pixels = style->font_size * density;
    const Font *font =
        pixels >= 0.5F ? glyphs_open(setter->glyphs, canvas, style->font, style->bold) : NULL;
    if (!font) {
        return 0;
    }
    const bool snaps = is_plain(canvas, to_pixels) && pixels <= GLYPH_SIZE_MAX;
    const Face face = {font, choose_size(pixels, snaps)};
    const float exact_per_point = (float)face.size / style->font_size;
    const float per_point = snaps ? density : exact_per_point;
    *out = (Paragraph){.glyphs = setter->glyphs,
                       .batch = &canvas->batch,
                       .text = block->text,
                       .size = block->size,
                       .face = face,
                       .box = vec2_scale(block->box, per_point),
                       .wrap = batch_most(block->box.x, 0) * exact_per_point,
                       .snaps = snaps};
    return per_point;
}

void text_draw_block(Typesetter *setter, Canvas *canvas, const TextBlock *block,
                     const Transform *to_pixels) {
    Paragraph paragraph = {0};
    const float per_point = open_paragraph(setter, canvas, block, to_pixels, &paragraph);
    if (!paragraph.face.font) {
        return;
    }
    const TextStyle *style = &block->style;
    const bool snaps = paragraph.snaps;
    const Transform from_face = {
        snaps ? (Vec2){1, 0} : vec2_scale(to_pixels->x_axis, 1 / per_point),
        snaps ? (Vec2){0, -1} : vec2_scale(to_pixels->y_axis, 1 / per_point), to_pixels->origin};
    if (style->outline > 0) { // All of it first, so that it covers no neighbouring letter.
        const uint32_t rgb = style->outline_color;
        const SDL_Color color = {(Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb,
                                 block->paint.color.a};
        draw_paragraph(&paragraph, block, &from_face, (Paint){color, block->paint.blend},
                       style->outline * per_point);
    }
    draw_paragraph(&paragraph, block, &from_face, block->paint, 0);
}

Box text_block_bounds(Typesetter *setter, Canvas *canvas, const TextBlock *block,
                      const Transform *to_pixels) {
    Paragraph paragraph = {0};
    const float per_point = open_paragraph(setter, canvas, block, to_pixels, &paragraph);
    if (!paragraph.face.font) {
        return (Box){0};
    }
    const Box used = place_lines(&paragraph, block).used;
    return (Box){used.left / per_point, used.bottom / per_point, used.right / per_point,
                 used.top / per_point};
}

TextStyle text_style_of(Typesetter *setter, const Placed *placed) {
    return style_of(setter, placed->node->appearance.declared[DECLARED_TEXT_STYLE]);
}

static TextBlock block_of(Typesetter *setter, const Placed *placed) {
    const Appearance *look = &placed->node->appearance;
    const Blob *text = look->declared[DECLARED_TEXT];
    return (TextBlock){.text = (const char *)text->bytes + header_size(text),
                       .size = text->size - header_size(text),
                       .style = text_style_of(setter, placed),
                       .box = {look->numbers[NUMBER_WIDTH], look->numbers[NUMBER_HEIGHT]},
                       .anchor = {look->numbers[NUMBER_ANCHOR_X], look->numbers[NUMBER_ANCHOR_Y]},
                       .paint = layout_fill(placed)};
}

void text_draw(Typesetter *setter, Canvas *canvas, const Placed *placed) {
    const TextBlock block = block_of(setter, placed);
    const Transform to_pixels = layout_to_pixels(canvas, placed);
    text_draw_block(setter, canvas, &block, &to_pixels);
}

Box text_bounds(Typesetter *setter, Canvas *canvas, const Placed *placed) {
    const TextBlock block = block_of(setter, placed);
    const Transform to_pixels = layout_to_pixels(canvas, placed);
    return text_block_bounds(setter, canvas, &block, &to_pixels);
}
