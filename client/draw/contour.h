// A figure's outline as straight sides, and the directions in which its stroke stands out from it.
#pragma once

#include "shared/node/figure.h"

enum { CONTOUR_CORNERS_MAX = 2 * FIGURE_POINTS_MAX, CONTOUR_FAN_MAX = 17 };

// Closed, and counter-clockwise if it does not cross itself. An open path runs there and back.
typedef struct {
    Vec2 points[CONTOUR_CORNERS_MAX];
    uint32_t count; // Zero if there is nothing to draw; otherwise neighbours differ.
    bool is_open;
    bool is_convex; // Known to be.
    StrokeJoin join;
    StrokeCap cap;
    float pixel;      // The size of one, in the figure's space.
    float half_width; // Zero with no stroke, and otherwise at least half a pixel.
} Contour;

// Directions are to the right of travel, which is outwards, and are for a distance of 1.
typedef struct {
    Vec2 point;
    Vec2 before; // The normals of the sides that meet here.
    Vec2 after;
    Vec2 miter;                // Where those sides meet when both are moved out.
    Vec2 fan[CONTOUR_FAN_MAX]; // The join, for the side to which the corner points.
    uint32_t fan_count;
    Vec2 end; // At a flat cap, the way out of the path; otherwise zero.
    bool turns_left;
    bool is_cap;
} Corner;

void contour_trace(Contour *contour, const Figure *figure, float pixel);
Corner contour_corner(const Contour *contour, uint32_t index);
