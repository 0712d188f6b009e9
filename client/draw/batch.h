// The one way to the renderer. Quads are drawn in the order given, in one call for as long as the
// page and the blend mode stay the same; those out of sight are dropped.
#pragma once

#include <math.h>

#include "client/draw/atlas.h"
#include "shared/math/transform.h"
#include "shared/node/appearance.h"

enum {
    BATCH_QUADS_MAX = 16384, // Indices then fit 16 bits.
    BATCH_GUARD = 2048,      // A quad that reaches further than this many pixels out is clipped.
};

typedef struct {
    SDL_Color color; // Multiplies the texture.
    Blend blend;
} Paint;

// `color` is 0xRRGGBBAA.
static inline Paint batch_paint(uint32_t color) {
    return (Paint){{(Uint8)(color >> 24), (Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color},
                   BLEND_ALPHA};
}

typedef struct {
    SDL_Renderer *renderer;
    bool is_software;
    Vec2 size; // Of the viewport, in pixels.
    Page *page;
    Blend blend;
    uint32_t count; // Quads that wait in `vertices`.
    uint32_t quads; // These two count from batch_begin.
    uint32_t draw_calls;
    struct QuadList *recording; // If set, it takes the quads in the renderer's place.
    SDL_Vertex vertices[4 * BATCH_QUADS_MAX];
    uint16_t indices[6 * BATCH_QUADS_MAX];
} Batch;

void batch_prepare(Batch *batch, SDL_Renderer *renderer);

// Starts a picture. `page` is any page, for rectangles that come before the first texture.
void batch_begin(Batch *batch, Vec2 size, Page *page);

// Draws what is waiting. Call it at the end, and before changing a page or the renderer's state.
void batch_flush(Batch *batch);

// Draws any convex polygon of 3 or 4 corners, in pixels from the top left, however large.
void batch_polygon(Batch *batch, Page *page, Blend blend, const SDL_Vertex *corners, int count);

// Fills `box` with the paint's colour.
void batch_rectangle(Batch *batch, const Transform *to_pixels, Box box, Paint paint);

// fminf and fmaxf are calls; these are one instruction.
static inline float batch_least(float a, float b) {
    return a < b ? a : b;
}

static inline float batch_most(float a, float b) {
    return a > b ? a : b;
}

static inline float batch_unit(float value) { // From 0 to 1; NaN gives 0.
    return batch_least(batch_most(value, 0), 1);
}

static inline SDL_Color batch_color(float red, float green, float blue, float alpha) {
    return (SDL_Color){
        (Uint8)(batch_unit(red) * 255 + 0.5F), (Uint8)(batch_unit(green) * 255 + 0.5F),
        (Uint8)(batch_unit(blue) * 255 + 0.5F), (Uint8)(batch_unit(alpha) * 255 + 0.5F)};
}

// A colour that is `amount` of the way from white to `rgb`.
static inline SDL_Color batch_tint(const float rgb[3], float amount, float alpha) {
    const float part = batch_unit(amount);
    return batch_color(1 + (rgb[0] - 1) * part, 1 + (rgb[1] - 1) * part, 1 + (rgb[2] - 1) * part,
                       alpha);
}

// The corners of a box, counter-clockwise from its bottom left.
typedef struct {
    Vec2 corners[4];
} Quad;

static inline Quad batch_quad(const Transform *transform, Box box) {
    return (Quad){{transform_point(*transform, (Vec2){box.left, box.bottom}),
                   transform_point(*transform, (Vec2){box.right, box.bottom}),
                   transform_point(*transform, (Vec2){box.right, box.top}),
                   transform_point(*transform, (Vec2){box.left, box.top})}};
}

static inline Box batch_bounds(const Quad *quad) {
    const Vec2 *c = quad->corners;
    return (Box){batch_least(batch_least(c[0].x, c[1].x), batch_least(c[2].x, c[3].x)),
                 batch_least(batch_least(c[0].y, c[1].y), batch_least(c[2].y, c[3].y)),
                 batch_most(batch_most(c[0].x, c[1].x), batch_most(c[2].x, c[3].x)),
                 batch_most(batch_most(c[0].y, c[1].y), batch_most(c[2].y, c[3].y))};
}

// Whether bounds in pixels meet the viewport.
static inline bool batch_sees(const Batch *batch, Box bounds) {
    return bounds.right > 0 && bounds.left < batch->size.x && bounds.top > 0 &&
           bounds.bottom < batch->size.y;
}

// Room for one quad's vertices.
static inline SDL_Vertex *batch_take(Batch *batch, Page *page, Blend blend) {
    if (page != batch->page || blend != batch->blend || batch->count == BATCH_QUADS_MAX) {
        batch_flush(batch);
        batch->page = page;
        batch->blend = blend;
    }
    return &batch->vertices[4 * (size_t)batch->count++];
}

// Draws a piece with its corners at these pixels.
static inline void batch_piece_at(Batch *batch, const Piece *piece, const Quad *quad, Paint paint) {
    const Box source = piece->source;
    const Box bounds = batch_bounds(quad);
    if (!batch_sees(batch, bounds)) {
        return;
    }
    const Vec2 *c = quad->corners;
    const bool is_near = bounds.left > -BATCH_GUARD && bounds.right < batch->size.x + BATCH_GUARD &&
                         bounds.bottom > -BATCH_GUARD && bounds.top < batch->size.y + BATCH_GUARD;
    SDL_Vertex far[4];
    SDL_Vertex *out = is_near ? batch_take(batch, piece->page, paint.blend) : far;
    out[0] = (SDL_Vertex){{c[0].x, c[0].y}, paint.color, {source.left, source.bottom}};
    out[1] = (SDL_Vertex){{c[1].x, c[1].y}, paint.color, page_bottom_right(piece)};
    out[2] = (SDL_Vertex){{c[2].x, c[2].y}, paint.color, {source.right, source.top}};
    out[3] = (SDL_Vertex){{c[3].x, c[3].y}, paint.color, page_top_left(piece)};
    if (!is_near) {
        batch_polygon(batch, piece->page, paint.blend, far, 4);
    }
}

// Draws a piece of a picture that fills `box`, in a space with y up. Boxes with a common edge meet
// with no gap, because that edge is worked out in the same way for both.
static inline void batch_piece(Batch *batch, const Piece *piece, const Transform *to_pixels,
                               Box box, Paint paint) {
    const Box place = piece->place;
    const Quad quad =
        batch_quad(to_pixels, (Box){box.left * (1 - place.left) + box.right * place.left,
                                    box.bottom * (1 - place.bottom) + box.top * place.bottom,
                                    box.left * (1 - place.right) + box.right * place.right,
                                    box.bottom * (1 - place.top) + box.top * place.top});
    batch_piece_at(batch, piece, &quad, paint);
}

static inline void batch_frame(Batch *batch, const Frame *frame, const Transform *to_pixels,
                               Box box, Paint paint) {
    for (uint32_t i = 0; i < frame->piece_count; i++) {
        batch_piece(batch, &frame->pieces[i], to_pixels, box, paint);
    }
}
