#include "client/program/overlay.h"

#include <stdio.h>

#include "client/draw/figures.h"
#include "client/draw/stage_overlay.h"

#define MEASURING_SECONDS 0.5

enum { FONT_SIZE = 13, LINE_HEIGHT = 16, MARGIN = 8, PANEL_WIDTH = 230 };
enum { QUIT_PATIENCE_MS = 2000 };

static const uint32_t STATE_COLORS[SURVEYED_STATES] = {0x50A0FFFF, 0x40FF60FF, 0xFFB030FF};

bool overlay_parse(const char *list, uint32_t *shown) {
    static const char *const words[] = {"stats", "bodies", "inspector"};
    *shown = 0;
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        const size_t size = strcspn(list, ", ");
        size_t i = 0;
        while (i < COUNT_OF(words) &&
               (strlen(words[i]) != size || SDL_strncasecmp(list, words[i], size) != 0)) {
            i++;
        }
        if (i == COUNT_OF(words)) {
            return false;
        }
        *shown |= 1U << i;
        list += size;
    }
    return true;
}

void overlay_handle(Overlay *overlay, const SDL_Event *event) {
    if (event->type == SDL_KEYDOWN && !event->key.repeat && !(event->key.keysym.mod & KMOD_ALT)) {
        const SDL_Keycode key = event->key.keysym.sym;
        overlay->shown ^= key == SDLK_F3 ? OVERLAY_STATS : key == SDLK_F4 ? OVERLAY_BODIES : 0U;
    }
}

static bool is_asking_to_quit(const Overlay *overlay) {
    return SDL_GetTicks64() < overlay->asks_until_ms;
}

bool overlay_confirms_quit(Overlay *overlay, const SDL_Event *event) {
    if (event->type != SDL_KEYDOWN || event->key.repeat) {
        return false;
    }
    const bool is_escape = event->key.keysym.sym == SDLK_ESCAPE;
    const bool confirms = is_escape && is_asking_to_quit(overlay);
    overlay->asks_until_ms = is_escape ? SDL_GetTicks64() + QUIT_PATIENCE_MS : 0;
    return confirms;
}

void overlay_update(Overlay *overlay, Connection *connection, const Report *report) {
    BodyWatch *bodies = connection_body_watch(connection);
    bodies->is_wanted = overlay->shown & OVERLAY_BODIES;
    overlay->bodies = bodies;
    const Report *earlier = &overlay->earlier;
    const double seconds = report->seconds - earlier->seconds;
    if (seconds >= MEASURING_SECONDS) {
        const double lost =
            fmax((double)report->mirror.datagrams_lost - (double)earlier->mirror.datagrams_lost, 0);
        const double arrived = (double)(report->mirror.datagrams - earlier->mirror.datagrams);
        snprintf(overlay->rates, sizeof overlay->rates,
                 "%.0f frames a second\nping %.0f ms, loss %.1f%%\nin %.1f kB/s, out %.1f kB/s\n"
                 "buffer %.0f ms",
                 (double)(report->connection.frames - earlier->connection.frames) / seconds,
                 1000 * report->connection.round_trip_seconds, 100 * lost / fmax(lost + arrived, 1),
                 (double)(report->link.bytes_in - earlier->link.bytes_in) / seconds / 1000,
                 (double)(report->link.bytes_out - earlier->link.bytes_out) / seconds / 1000,
                 1000 * report->connection.delay_seconds);
    }
    if (seconds >= MEASURING_SECONDS || !earlier->has_played) {
        overlay->earlier = *report;
    }
}

// A body follows its node's place and rotation, and ignores its scale.
static Transform body_to_pixels(const StageParts *parts, const Placed *placed) {
    float rotation = 0;
    for (const Placed *above = placed;; above = &parts->layout->placed.items[above->node->parent]) {
        rotation += above->node->appearance.numbers[NUMBER_ROTATION];
        if (above->node->parent == PICTURE_NO_PARENT) {
            break;
        }
    }
    return transform_multiply(parts->canvas->views[SPACE_SCENE],
                              transform_from_parts(placed->world.origin, rotation, (Vec2){1, 1}));
}

static void draw_outline(Canvas *canvas, const SurveyOutline *outline, Transform to_pixels) {
    const Vec2 first = outline->points[0], last = outline->points[outline->point_count - 1];
    const uint32_t color = STATE_COLORS[outline->state];
    const float zoom = vec2_length(canvas->views[SPACE_SCENE].x_axis);
    Figure figure = {.kind = first.x == last.x && first.y == last.y ? FIGURE_POLYGON : FIGURE_PATH,
                     .points = outline->points,
                     .point_count = outline->point_count,
                     .stroke = color,
                     .stroke_width = 1.5F * canvas->views[SPACE_SCREEN].x_axis.x / zoom,
                     .join = STROKE_JOIN_ROUND};
    const Vec2 spoke[] = {{0, 0}, {outline->radius, 0}}; // It shows how a circle has turned.
    if (outline->radius > 0) {
        to_pixels.origin = transform_point(to_pixels, first);
        Figure circle = figure;
        circle.kind = FIGURE_ELLIPSE;
        circle.size = (Vec2){2 * outline->radius, 2 * outline->radius};
        circle.point_count = 0;
        figures_draw(canvas, &circle, &to_pixels, FIGURES_PLAIN);
        figure.kind = FIGURE_PATH;
        figure.points = spoke;
        figure.point_count = COUNT_OF(spoke);
    }
    figures_draw(canvas, &figure, &to_pixels, FIGURES_PLAIN);
}

static void draw_bodies(const BodyWatch *bodies, const StageParts *parts) {
    uint32_t index = 0;
    for (uint32_t i = 0; i < bodies->outlines.count; i++) {
        const SurveyOutline *outline = &bodies->outlines.items[i];
        const Placed *placed = layout_find(parts->layout, outline->node, &index);
        if (placed) {
            draw_outline(parts->canvas, outline, body_to_pixels(parts, placed));
        }
    }
}

// Draws lines on a dark panel, `top` points below the top left corner, and gives its bottom.
static float draw_panel(const StageParts *parts, float top, const char *text, int lines) {
    const Vec2 size = {PANEL_WIDTH, (float)(lines * LINE_HEIGHT + MARGIN)};
    const float density = parts->canvas->views[SPACE_SCREEN].x_axis.x;
    const Transform to_pixels = {{density, 0},
                                 {0, -density},
                                 {(MARGIN + size.x / 2) * density, (top + size.y / 2) * density}};
    // Opaque, or a hud's text would show through the figures.
    const Figure panel = {
        .kind = FIGURE_RECT, .size = size, .corner_radius = 4, .fill = 0x14181EFF};
    figures_draw(parts->canvas, &panel, &to_pixels, FIGURES_PLAIN);
    const TextBlock block = {
        .text = text,
        .size = strlen(text),
        .style = {.font_size = FONT_SIZE, .align = ALIGN_LEFT, .line_spacing = 1},
        .box = {size.x - 2 * MARGIN, size.y},
        .anchor = {0.5F, 0.5F},
        .paint = FIGURES_PLAIN};
    text_draw_block(parts->typesetter, parts->canvas, &block, &to_pixels);
    return top + size.y;
}

void overlay_draw(void *context, const StageParts *parts) {
    const Overlay *overlay = context;
    const bool shows_bodies = overlay->bodies && (overlay->shown & OVERLAY_BODIES);
    if (shows_bodies) {
        draw_bodies(overlay->bodies, parts);
    }
    float top = 0;
    if (overlay->shown & OVERLAY_STATS) {
        char text[512];
        snprintf(text, sizeof text, "%s\n%u nodes, %u particles\n%u draw calls, %u quads",
                 overlay->rates[0] ? overlay->rates : "measuring\n\n\n", parts->stats.nodes,
                 parts->stats.particles, parts->stats.draw_calls, parts->stats.quads);
        top = draw_panel(parts, MARGIN, text, 6);
    }
    if (shows_bodies && overlay->bodies->is_refused) {
        top = draw_panel(parts, top + MARGIN, "This server does not show bodies", 2);
    }
    if (is_asking_to_quit(overlay)) {
        draw_panel(parts, top + MARGIN, "Press Escape again to quit", 1);
    }
}
