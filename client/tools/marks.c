#include "client/tools/marks.h"

enum { FONT_SIZE = 12, LINE_WIDTH = 2, CROSS_REACH = 5, PADDING = 5, LABEL_BYTES_MAX = 96 };

// Pixels to one of the window's points. A screenshot that is drawn very small counts as 1.
static float density_of(const StageParts *parts) {
    return fmaxf(1, parts->canvas->views[SPACE_SCREEN].x_axis.x);
}

void marks_line(const StageParts *parts, Vec2 from, Vec2 to, uint32_t color) {
    const Vec2 step = vec2_subtract(to, from), along = vec2_unit(step);
    const float half = LINE_WIDTH * density_of(parts) / 2;
    batch_rectangle(&parts->canvas->batch, &(Transform){along, vec2_left(along), from},
                    (Box){-half, -half, vec2_length(step) + half, half}, batch_paint(color));
}

void marks_cross(const StageParts *parts, Vec2 at, uint32_t color) {
    const float reach = CROSS_REACH * density_of(parts);
    marks_line(parts, (Vec2){at.x - reach, at.y}, (Vec2){at.x + reach, at.y}, color);
    marks_line(parts, (Vec2){at.x, at.y - reach}, (Vec2){at.x, at.y + reach}, color);
}

void marks_box(const StageParts *parts, Transform to_pixels, Box box, uint32_t color) {
    const Quad quad = batch_quad(&to_pixels, box);
    for (size_t i = 0; i < COUNT_OF(quad.corners); i++) {
        marks_line(parts, quad.corners[i], quad.corners[(i + 1) % COUNT_OF(quad.corners)], color);
    }
}

static TextBlock block_of(const char *text, uint32_t color) {
    TextBlock block = {.text = text,
                       .size = strlen(text),
                       .style = text_style_default(),
                       .anchor = {0.5F, 0.5F},
                       .paint = batch_paint(color)};
    block.style.font_size = FONT_SIZE;
    block.style.vertical_align = VERTICAL_TOP;
    return block;
}

// The last `size` bytes of `text`, or a few fewer, after an ellipsis if that is not all of it.
static void keep_end(const char *text, size_t size, char out[LABEL_BYTES_MAX + sizeof "…"]) {
    const char *end = text + strlen(text) - size;
    while ((*end & 0xC0) == 0x80) {
        end++;
    }
    snprintf(out, LABEL_BYTES_MAX + sizeof "…", "%s%s", end == text ? "" : "…", end);
}

void marks_label(const StageParts *parts, Vec2 top, float room, const char *text, uint32_t color) {
    const float density = density_of(parts);
    const Transform to_pixels = {{density, 0}, {0, -density}, top};
    const Box place = {top.x - room / 2, top.y, top.x + room / 2, top.y + 2 * FONT_SIZE * density};
    size_t size = batch_sees(&parts->canvas->batch, place) ? strnlen(text, LABEL_BYTES_MAX) : 0;
    while (size > 0) {
        char kept[LABEL_BYTES_MAX + sizeof "…"];
        keep_end(text, size, kept);
        TextBlock block = block_of(kept, color);
        block.style.outline = 1; // It has to be read on any ground.
        const Box bounds = text_block_bounds(parts->typesetter, parts->canvas, &block, &to_pixels);
        const float width = (bounds.right - bounds.left) * density;
        if (width <= room) {
            text_draw_block(parts->typesetter, parts->canvas, &block, &to_pixels);
            return;
        }
        size = SDL_min(size - 1, (size_t)((float)size * room / width));
    }
}

void marks_footer(const StageParts *parts, const char *text) {
    const float density = density_of(parts);
    const Vec2 size = parts->canvas->batch.size;
    Transform to_pixels = {{density, 0}, {0, -density}, {size.x / 2, 0}};
    TextBlock block = block_of(text, MARKS_WHITE);
    block.box.x = size.x / density - 2 * PADDING;
    const Box bounds = text_block_bounds(parts->typesetter, parts->canvas, &block, &to_pixels);
    to_pixels.origin.y = roundf(size.y - (bounds.top - bounds.bottom + PADDING) * density);
    batch_rectangle(&parts->canvas->batch, &TRANSFORM_IDENTITY,
                    (Box){0, to_pixels.origin.y - PADDING * density, size.x, size.y},
                    batch_paint(0x000000D0));
    text_draw_block(parts->typesetter, parts->canvas, &block, &to_pixels);
}
