// Draws the client's own screens over a stage, at a size that follows the window and not the game.
// Places are in points, with y downwards. Colours are 0xRRGGBBAA.
#pragma once

#include "client/draw/stage_overlay.h"

#define INK_TEXT 0xF2F5FCFFU
#define INK_MUTED 0x9AA6C6FFU
#define INK_FAINT 0x66729AFFU
#define INK_ACCENT 0xFFB638FFU
#define INK_GOOD 0x4FD8A8FFU
#define INK_BAD 0xFF7078FFU
#define INK_WELL 0x0C101DFFU
#define INK_CARD 0x192038FFU
#define INK_EDGE 0x303B60FFU
#define INK_RAISED 0x263052FFU
#define INK_LIT 0x35426FFFU

typedef struct {
    float x, y, width, height;
} Area;

typedef struct {
    float size; // Points to the em.
    uint32_t color;
    bool is_bold;
    TextAlign align;
} Pen;

static inline Pen sketch_plain(float size, uint32_t color) {
    return (Pen){size, color, false, ALIGN_LEFT};
}

static inline Pen sketch_bold(float size, uint32_t color) {
    return (Pen){size, color, true, ALIGN_LEFT};
}

static inline Pen sketch_aligned(Pen pen, TextAlign align) {
    pen.align = align;
    return pen;
}

static inline Area sketch_inset(Area area, float across, float down) {
    return (Area){area.x + across, area.y + down, area.width - 2 * across, area.height - 2 * down};
}

static inline Vec2 sketch_middle(Area area) {
    return (Vec2){area.x + area.width / 2, area.y + area.height / 2};
}

static inline bool sketch_holds(Area area, Vec2 point) {
    return point.x >= area.x && point.x < area.x + area.width && point.y >= area.y &&
           point.y < area.y + area.height;
}

static inline uint32_t sketch_faded(uint32_t color, float alpha) {
    return (color & 0xFFFFFF00) | (uint32_t)((float)(color & 0xFF) * batch_unit(alpha));
}

typedef struct {
    Canvas *canvas;
    Typesetter *typesetter;
    float scale; // Pixels to a point.
    Area whole;  // The viewport, which reaches beyond the page along one axis.
} Sketch;

// For use within a StageOverlay. A page of this size is fitted into the middle of the viewport.
Sketch sketch_begin(const StageParts *parts, Vec2 page);

// These two may be called at any time.
float sketch_density(const Sketch *sketch);               // Pixels to one of the window's points.
Vec2 sketch_point_at(const Sketch *sketch, int x, int y); // Of a mouse event.

void sketch_fill(const Sketch *sketch, Area area, uint32_t color);
void sketch_box(const Sketch *sketch, Area area, float radius, uint32_t fill, uint32_t edge);
void sketch_ring(const Sketch *sketch, Area area, float radius, uint32_t color); // A thick edge.
void sketch_disc(const Sketch *sketch, Vec2 centre, float radius, uint32_t color);
void sketch_spinner(const Sketch *sketch, Vec2 centre, double now);

// One line, in the middle of the area's height. What does not fit gives way to an ellipsis.
void sketch_line(const Sketch *sketch, Area area, Pen pen, const char *text);
void sketch_format(const Sketch *sketch, Area area, Pen pen, const char *format, ...)
    PRINTF_LIKE(4, 5);
float sketch_width(const Sketch *sketch, Pen pen, const char *text, size_t size);

// Wrapped, from the area's top. With a height of zero there is no limit to its lines.
void sketch_paragraph(const Sketch *sketch, Area area, Pen pen, const char *text);
float sketch_height(const Sketch *sketch, float width, Pen pen, const char *text);

uint32_t sketch_color_of(uint32_t number); // One of a few bright colours, to tell things apart.
