// Draws figures with smooth edges, in the same batch as sprites, touching no pixel twice. Each is
// cut up once for each zoom, whatever its colours, and remembered.
//
//     const Figure panel = {.kind = FIGURE_RECT, .size = {120, 40}, .corner_radius = 8,
//                           .fill = 0x203040FF, .stroke = 0xFFFFFFFF, .stroke_width = 2};
//     figures_draw(canvas, &panel, &to_pixels, FIGURES_PLAIN);
#pragma once

#include "client/draw/layout.h"
#include "shared/node/figure.h"

#define FIGURES_PLAIN ((Paint){{255, 255, 255, 255}, BLEND_ALPHA})

typedef struct Figures Figures; // The canvas has one.

Figures *figures_create(void);          // NULL when memory runs out.
void figures_destroy(Figures *figures); // Accepts NULL.

// The paint multiplies the figure's colours.
void figures_draw(Canvas *canvas, const Figure *figure, const Transform *to_pixels, Paint paint);

// For a node with a DECLARED_SHAPE, which is fitted to its size and anchor.
void figures_draw_node(Canvas *canvas, const Placed *placed);
bool figures_node_holds(Canvas *canvas, const Placed *placed, Vec2 point); // Of its own space.
