#include "client/panel/sketch.h"

#include <stdarg.h>
#include <stdio.h>

#include "client/draw/figures.h"
#include "client/ui/editor.h"
#include "shared/base/utf8.h"

#define ELLIPSIS "…"

enum { TEXT_BYTES = 1024, SPINNER_DOTS = 8 };

Sketch sketch_begin(const StageParts *parts, Vec2 page) {
    const Vec2 pixels = parts->canvas->batch.size;
    const float scale = fminf(pixels.x / page.x, pixels.y / page.y);
    const Vec2 size = vec2_scale(pixels, 1 / scale);
    return (Sketch){parts->canvas,
                    parts->typesetter,
                    scale,
                    {(page.x - size.x) / 2, (page.y - size.y) / 2, size.x, size.y}};
}

float sketch_density(const Sketch *sketch) {
    SDL_Renderer *renderer = sketch->canvas->options.renderer;
    SDL_Window *window = SDL_RenderGetWindow(renderer);
    int pixels = 1, points = 1;
    if (window) {
        SDL_GetRendererOutputSize(renderer, &pixels, NULL);
        SDL_GetWindowSize(window, &points, NULL);
    }
    return (float)pixels / (float)SDL_max(points, 1);
}

Vec2 sketch_point_at(const Sketch *sketch, int x, int y) {
    const float density = sketch_density(sketch);
    const SDL_Rect viewport = sketch->canvas->viewport.pixels;
    return (Vec2){sketch->whole.x + ((float)x * density - (float)viewport.x) / sketch->scale,
                  sketch->whole.y + ((float)y * density - (float)viewport.y) / sketch->scale};
}

static Vec2 pixel_of(const Sketch *sketch, Vec2 point) {
    return (Vec2){(point.x - sketch->whole.x) * sketch->scale,
                  (point.y - sketch->whole.y) * sketch->scale};
}

// On whole pixels, which keeps edges sharp.
static Area pixels_of(const Sketch *sketch, Area area) {
    const Vec2 low = pixel_of(sketch, (Vec2){area.x, area.y});
    const Vec2 high = pixel_of(sketch, (Vec2){area.x + area.width, area.y + area.height});
    return (Area){roundf(low.x), roundf(low.y), roundf(high.x) - roundf(low.x),
                  roundf(high.y) - roundf(low.y)};
}

void sketch_fill(const Sketch *sketch, Area area, uint32_t color) {
    const Area pixels = pixels_of(sketch, area);
    const Transform to_pixels = {{1, 0}, {0, -1}, {pixels.x, pixels.y}};
    batch_rectangle(&sketch->canvas->batch, &to_pixels, (Box){0, -pixels.height, pixels.width, 0},
                    batch_paint(color));
}

static void draw_rect(const Sketch *sketch, Area area, Figure figure) {
    figure.kind = FIGURE_RECT;
    figure.corner_radius *= sketch->scale;
    figure.stroke_width = figure.stroke ? fmaxf(1, roundf(figure.stroke_width * sketch->scale)) : 0;
    const float half = figure.stroke_width / 2;
    const Area pixels = sketch_inset(pixels_of(sketch, area), half, half);
    figure.size = (Vec2){pixels.width, pixels.height};
    if (pixels.width > 0 && pixels.height > 0) {
        figures_draw(sketch->canvas, &figure, &(Transform){{1, 0}, {0, -1}, sketch_middle(pixels)},
                     FIGURES_PLAIN);
    }
}

void sketch_box(const Sketch *sketch, Area area, float radius, uint32_t fill, uint32_t edge) {
    draw_rect(sketch, area,
              (Figure){.corner_radius = radius, .fill = fill, .stroke = edge, .stroke_width = 1});
}

void sketch_ring(const Sketch *sketch, Area area, float radius, uint32_t color) {
    draw_rect(sketch, area, (Figure){.corner_radius = radius, .stroke = color, .stroke_width = 2});
}

void sketch_disc(const Sketch *sketch, Vec2 centre, float radius, uint32_t color) {
    const float side = 2 * radius * sketch->scale;
    const Figure disc = {.kind = FIGURE_ELLIPSE, .size = {side, side}, .fill = color};
    figures_draw(sketch->canvas, &disc, &(Transform){{1, 0}, {0, -1}, pixel_of(sketch, centre)},
                 FIGURES_PLAIN);
}

void sketch_spinner(const Sketch *sketch, Vec2 centre, double now) {
    for (int i = 0; i < SPINNER_DOTS; i++) {
        const double turn = (double)i / SPINNER_DOTS;
        const Vec2 spoke = {(float)cos(2 * M_PI * turn), (float)sin(2 * M_PI * turn)};
        sketch_disc(sketch, vec2_add_scaled(centre, spoke, 9), 2.2F,
                    sketch_faded(INK_ACCENT, 1 - 0.85F * (float)fmod(now + 1 - turn, 1)));
    }
}

// Text lands on whole pixels only at the stage's own density, so it is sized in the stage's points.
typedef struct {
    TextBlock block;
    Transform to_pixels;
    float ratio; // The stage's points to one of the sketch's.
} Setting;

static Setting setting_of(const Sketch *sketch, Pen pen, const char *text, size_t size,
                          float width) {
    const float density = sketch->canvas->viewport.views[SPACE_SCREEN].x_axis.x;
    const float ratio = sketch->scale / density;
    return (Setting){.block = {.text = text,
                               .size = size,
                               .style = {.font_size = pen.size * ratio,
                                         .align = pen.align,
                                         .bold = pen.is_bold,
                                         .line_spacing = 1.15F},
                               .box = {width * ratio, 0},
                               .anchor = {0.5F, 0.5F},
                               .paint = batch_paint(pen.color)},
                     .to_pixels = {{density, 0}, {0, -density}, {0, 0}},
                     .ratio = ratio};
}

static Vec2 measure(const Sketch *sketch, Pen pen, const char *text, size_t size, float width) {
    const Setting setting = setting_of(sketch, pen, text, size, width);
    const Box box =
        text_block_bounds(sketch->typesetter, sketch->canvas, &setting.block, &setting.to_pixels);
    return vec2_scale((Vec2){box.right - box.left, box.top - box.bottom}, 1 / setting.ratio);
}

float sketch_width(const Sketch *sketch, Pen pen, const char *text, size_t size) {
    return measure(sketch, pen, text, size, 0).x;
}

float sketch_height(const Sketch *sketch, float width, Pen pen, const char *text) {
    return measure(sketch, pen, text, strlen(text), width).y;
}

static bool fits(const Sketch *sketch, Area area, Pen pen, const char *text, bool wraps) {
    return wraps ? area.height == 0 || sketch_height(sketch, area.width, pen, text) <= area.height
                 : sketch_width(sketch, pen, text, strlen(text)) <= area.width + 0.01F;
}

// Gives `text` itself, or as much of it as fits, in `room`.
static const char *shorten(const Sketch *sketch, Area area, Pen pen, const char *text, bool wraps,
                           char room[TEXT_BYTES]) {
    if (fits(sketch, area, pen, text, wraps)) {
        return text;
    }
    utf8_copy(room, TEXT_BYTES - sizeof ELLIPSIS, text);
    size_t least = 0;
    for (size_t most = strlen(room); least < most;) {
        const size_t middle = editor_step(text, (least + most) / 2, true);
        snprintf(room, TEXT_BYTES, "%.*s" ELLIPSIS, (int)middle, text);
        if (fits(sketch, area, pen, room, wraps)) {
            least = middle;
        } else {
            most = editor_step(text, middle, false);
        }
    }
    snprintf(room, TEXT_BYTES, "%.*s" ELLIPSIS, (int)least, text);
    return room;
}

void sketch_line(const Sketch *sketch, Area area, Pen pen, const char *text) {
    static const float across[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTER] = 0.5F, [ALIGN_RIGHT] = 1};
    char room[TEXT_BYTES];
    text = shorten(sketch, area, pen, text, false, room);
    Setting setting = setting_of(sketch, pen, text, strlen(text), 0);
    setting.to_pixels.origin =
        pixel_of(sketch, (Vec2){area.x + area.width * across[pen.align], sketch_middle(area).y});
    text_draw_block(sketch->typesetter, sketch->canvas, &setting.block, &setting.to_pixels);
}

void sketch_format(const Sketch *sketch, Area area, Pen pen, const char *format, ...) {
    char text[TEXT_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    sketch_line(sketch, area, pen, text);
}

void sketch_paragraph(const Sketch *sketch, Area area, Pen pen, const char *text) {
    char room[TEXT_BYTES];
    text = shorten(sketch, area, pen, text, true, room);
    Setting setting = setting_of(sketch, pen, text, strlen(text), area.width);
    setting.block.style.vertical_align = VERTICAL_TOP;
    setting.to_pixels.origin = pixel_of(sketch, (Vec2){sketch_middle(area).x, area.y});
    text_draw_block(sketch->typesetter, sketch->canvas, &setting.block, &setting.to_pixels);
}

uint32_t sketch_color_of(uint32_t number) {
    static const uint32_t colors[] = {0xFFB638FF, 0x4FD8A8FF, 0x6CB2FFFF, 0xFF8595FF,
                                      0xC29BFFFF, 0xB9E05AFF, 0x5CDCE8FF, 0xFF9A5CFF};
    return colors[number % COUNT_OF(colors)];
}
