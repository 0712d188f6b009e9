// The points of a shape, without those that add nothing.
#pragma once

#include "shared/physics/shape.h"

// Copies the points but for repeats, and for the first point where a closed shape ends on it.
// `out` has room for them all, or is NULL to count them.
uint32_t outline_distinct(const Shape *shape, Vec2 *out);

// Positive if the points run counter-clockwise.
float outline_area(const Vec2 *points, uint32_t count);
