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
    float wrap; // Infinite for none.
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

// Moves the pen over a character, and gives its glyph, which starts an advance before the pen.
static const Glyph *step(const Paragraph *paragraph, uint32_t character, uint32_t *before,
                         float *pen) {
    static const Glyph nothing = {0};
    if (character < ' ') {
        return &nothing;
    }
    if (*before) {
        *pen += glyphs_kerning(paragraph->glyphs, paragraph->face, *before, character);
    }
    const Glyph *glyph =
        glyphs_get(paragraph->glyphs, paragraph->batch, paragraph->face, character);
    *pen += glyph->advance;
    *before = character;
    return glyph;
}

// Breaks at the last space that fits or, in a word too long for a line, between letters.
static Line measure_line(const Paragraph *paragraph, size_t start) {
    Line at_space = {.start = start, .end = start};
    float pen = 0;
    uint32_t before = 0;
    for (size_t offset = start; offset < paragraph->size;) {
        const Line so_far = {start, offset, offset, pen};
        const uint32_t character = next_character(paragraph, &offset);
        if (character == '\n') {
            return (Line){start, so_far.end, offset, pen};
        }
        if (character == ' ') {
            at_space = before == ' ' ? at_space : so_far;
            at_space.next = offset;
        }
        step(paragraph, character, &before, &pen);
        if (pen > paragraph->wrap && character != ' ' && so_far.end > start) {
            return at_space.end > start ? at_space : so_far;
        }
    }
    return (Line){start, paragraph->size, paragraph->size + 1, pen};
}

static void draw_line(const Paragraph *paragraph, Line line, const Transform *to_pixels,
                      Paint paint) {
    float pen = 0;
    uint32_t before = 0;
    for (size_t offset = line.start; offset < line.end;) {
        const Glyph *glyph = step(paragraph, next_character(paragraph, &offset), &before, &pen);
        if (glyph->piece.page) {
            const float x = pen - glyph->advance;
            const Box box = {x + glyph->box.left, glyph->box.bottom, x + glyph->box.right,
                             glyph->box.top};
            batch_piece(paragraph->batch, &glyph->piece, to_pixels, box, paint);
        }
    }
}

// Turned or scaled text takes the next of a few sizes, so that a tween does not rasterise them all.
static uint32_t choose_size(float pixels, bool is_plain) {
    const float size = is_plain ? roundf(pixels) : ceilf(exp2f(ceilf(4 * log2f(pixels)) / 4));
    return (uint32_t)batch_least(batch_most(size, 1), GLYPH_SIZE_MAX);
}

static void draw_paragraph(const Paragraph *paragraph, const Placed *placed, TextAlign align,
                           FontMetrics metrics, float height, const Transform *to_pixels,
                           bool snaps) {
    static const float slack_before[ALIGN_COUNT] = {
        [ALIGN_CENTER] = 0.5F, [ALIGN_LEFT] = 0, [ALIGN_RIGHT] = 1};
    const float *numbers = placed->node->appearance.numbers;
    const float em = (float)paragraph->face.size, line_height = roundf(metrics.line_height * em);
    float widest = 0, tall = 0;
    for (Line line = {0}; line.next <= paragraph->size;) {
        line = measure_line(paragraph, line.next);
        widest = batch_most(widest, line.width);
        tall += line_height;
    }
    const bool wraps = isfinite(paragraph->wrap);
    const float width = wraps ? paragraph->wrap : widest;
    const float anchor =
        wraps || align == ALIGN_CENTER ? numbers[NUMBER_ANCHOR_X] : slack_before[align];
    const float middle = (0.5F - numbers[NUMBER_ANCHOR_Y]) * (height > 0 ? height : tall);
    float baseline = middle + tall / 2 - metrics.ascent * em;
    for (Line line = {0}; line.next <= paragraph->size;) {
        line = measure_line(paragraph, line.next);
        const float left = (width - line.width) * slack_before[align] - width * anchor;
        Transform from_line = *to_pixels;
        from_line.origin = transform_point(*to_pixels, (Vec2){left, baseline});
        if (snaps) {
            from_line.origin = (Vec2){roundf(from_line.origin.x), roundf(from_line.origin.y)};
        }
        draw_line(paragraph, line, &from_line, layout_fill(placed));
        baseline -= line_height;
    }
}

void text_draw(Typesetter *setter, Canvas *canvas, const Placed *placed) {
    const Appearance *look = &placed->node->appearance;
    const Blob *text = look->declared[DECLARED_TEXT];
    const TextStyle style = style_of(setter, look->declared[DECLARED_TEXT_STYLE]);
    Transform to_pixels = layout_to_pixels(canvas, placed);
    const float density = batch_most(vec2_length(to_pixels.x_axis), vec2_length(to_pixels.y_axis));
    const float pixels = style.font_size * density;
    FontMetrics metrics;
    if (!(pixels >= 0.5F) || !glyphs_open(setter->glyphs, canvas, style.bold, &metrics)) {
        return;
    }
    const Transform world = placed->world;
    const bool is_plain = world.x_axis.x == 1 && world.y_axis.y == 1 && world.x_axis.y == 0 &&
                          world.y_axis.x == 0 && pixels <= GLYPH_SIZE_MAX;
    const Face face = {choose_size(pixels, is_plain), style.bold};
    const float per_point = is_plain ? density : (float)face.size / style.font_size;
    to_pixels.x_axis = is_plain ? (Vec2){1, 0} : vec2_scale(to_pixels.x_axis, 1 / per_point);
    to_pixels.y_axis = is_plain ? (Vec2){0, -1} : vec2_scale(to_pixels.y_axis, 1 / per_point);
    const float width = look->numbers[NUMBER_WIDTH];
    const Paragraph paragraph = {.glyphs = setter->glyphs,
                                 .batch = &canvas->batch,
                                 .text = (const char *)text->bytes + header_size(text),
                                 .size = text->size - header_size(text),
                                 .face = face,
                                 .wrap = width > 0 ? width * per_point : INFINITY};
    draw_paragraph(&paragraph, placed, style.align, metrics,
                   look->numbers[NUMBER_HEIGHT] * per_point, &to_pixels, is_plain);
}
