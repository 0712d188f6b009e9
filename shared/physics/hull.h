// Convex outlines in world space, and exact tests on them. They are in doubles, so that a small
// shape is judged as well far from the origin as near it.
#pragma once

#include "shared/physics/piece.h"
#include "shared/physics/query.h"

typedef struct {
    double x;
    double y;
} HullPoint;

// One corner is a circle or a point, and two are an edge.
typedef struct {
    uint32_t count;
    double radius;
    HullPoint corners[SHAPE_PIECE_CORNERS_MAX];
} Hull;

typedef struct {
    HullPoint from;
    HullPoint direction; // Of length 1.
    double length;
} HullRay;

typedef struct {
    double distance;
    HullPoint normal;
} HullHit;

void hull_from_piece(Hull *hull, const PlacedPiece *placed);
void hull_from_area(Hull *hull, const QueryArea *area);
Bounds hull_bounds(const Hull *hull); // Rounded to the nearest floats.

bool hull_touches(const Hull *a, const Hull *b);

HullRay hull_ray(Vec2 from, Vec2 to);
bool hull_cast(const Hull *hull, const HullRay *ray, HullHit *out); // For the hull of a piece.
