// Draws any contour, however it crosses itself, as runs of whole pixels that each get one colour.
// It costs more than a mesh, but needs no more of a renderer than upright rectangles.
#pragma once

#include "client/draw/batch.h"
#include "client/draw/contour.h"

enum { SPANS_EDGES_MAX = CONTOUR_CORNERS_MAX * (CONTOUR_FAN_MAX + 6) };

typedef struct {
    Vec2 from;
    Vec2 to;
    bool is_stroke;
} SpanEdge;

typedef struct Spans Spans; // Room to work in.

Spans *spans_create(void);        // NULL when memory runs out.
void spans_destroy(Spans *spans); // Accepts NULL.

// The edges that wind round the fill, and round the stroke. Gives their number.
uint32_t spans_outline(const Contour *contour, bool is_filled, SpanEdge out[SPANS_EDGES_MAX]);

// `colors` are the fill's and the stroke's.
void spans_draw(Spans *spans, Batch *batch, const SpanEdge *edges, uint32_t count,
                const Transform *to_pixels, const SDL_Color colors[2], Blend blend);
