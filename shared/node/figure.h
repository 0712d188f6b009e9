// A shape for the eye: an outline with a fill and a stroke. It is what a node's `shape` declares.
#pragma once

#include <stdbool.h>

#include "shared/base/blob.h"
#include "shared/math/vec2.h"
#include "shared/node/declaration.h"

enum { FIGURE_POINTS_MAX = 256 };

typedef enum { FIGURE_ELLIPSE, FIGURE_RECT, FIGURE_POLYGON, FIGURE_PATH, FIGURE_KINDS } FigureKind;
typedef enum { STROKE_JOIN_MITER, STROKE_JOIN_ROUND, STROKE_JOIN_BEVEL, STROKE_JOINS } StrokeJoin;
typedef enum { STROKE_CAP_BUTT, STROKE_CAP_ROUND, STROKE_CAP_SQUARE, STROKE_CAPS } StrokeCap;

typedef struct {
    FigureKind kind;
    Vec2 size; // Of an ellipse or a rectangle, whose centre is the origin.
    float corner_radius;
    const Vec2 *points; // Of a polygon, or of a path, which is open and has no fill.
    uint32_t point_count;
    uint32_t fill;      // 0xRRGGBBAA, so zero is none.
    uint32_t stroke;    // The same. It takes the place of the fill where the two meet.
    float stroke_width; // Half of it lies on each side of the outline.
    StrokeJoin join;
    StrokeCap cap;
} Figure;

typedef struct {
    Vec2 size;
    Vec2 anchor; // Where the origin is in that size, from 0 to 1 if it is inside.
} FigureBox;

static inline bool figure_has_points(const Figure *figure) {
    return figure->kind == FIGURE_POLYGON || figure->kind == FIGURE_PATH;
}

// The bounds of the outline or, as a path is nothing but its stroke, of that.
FigureBox figure_box(const Figure *figure);

// Whether the point is on the stroke or within the outline, even one that has no fill.
bool figure_holds(const Figure *figure, Vec2 point);

// Checks a maker's description and makes its DECLARED_SHAPE, which the caller releases.
MUST_USE Status figure_declare(const Description *description, Blob **out, Error *error);

// `out` points into `points`. False for a malformed blob.
bool figure_decode(const Blob *blob, Vec2 points[FIGURE_POINTS_MAX], Figure *out);
