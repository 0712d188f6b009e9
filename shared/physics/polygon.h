// Checks a polygon's outline, and cuts it into convex pieces, in time that grows as n log n.
//
// Every decision about which side of a line a point lies on is exact, so the pieces cover the
// polygon with no gap or overlap. Their corners are its own, and neighbours share a whole side.
#pragma once

#include <stdbool.h>

#include "shared/physics/shape.h"

// Takes the corners of one piece, counter-clockwise and with no three in line. False stops.
typedef bool (*PolygonSink)(void *context, const Vec2 *corners, uint32_t count);

// `shape` has from 3 to SHAPE_POLYGON_POINTS_MAX different points, all within range. Gives
// STATUS_INVALID, before any piece, if it has no area or crosses or touches itself, and
// STATUS_NO_MEMORY if `sink` stops. With a NULL `sink`, it only checks.
MUST_USE Status polygon_split(const Shape *shape, PolygonSink sink, void *context, Error *error);
