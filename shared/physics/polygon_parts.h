// What polygon.c, which sweeps an outline, shares with polygon_mesh.c, which cuts it up.
#pragma once

#include "shared/physics/polygon.h"

// In units of 2^-40 points, which hold every coordinate but the tiniest exactly.
typedef struct {
    int64_t x;
    int64_t y;
} ExactPoint;

typedef struct {
    uint32_t from;
    uint32_t to;
} Diagonal;

typedef struct {
    Vec2 *points;
    ExactPoint *exact;
    uint32_t count;
    // These leave faces that each have one side of the outline as a base, and whose other corners
    // run from one end of it to the other in the order of polygon_precedes.
    Diagonal *diagonals;
    uint32_t diagonal_count;
} Polygon;

// 1 if the path a, b, c turns left, -1 if it turns right, and 0 if they are in line.
static inline int polygon_turn(const Polygon *polygon, uint32_t a, uint32_t b, uint32_t c) {
    const ExactPoint *at = polygon->exact;
    const __int128 left = (__int128)(at[b].x - at[a].x) * (at[c].y - at[a].y);
    const __int128 right = (__int128)(at[b].y - at[a].y) * (at[c].x - at[a].x);
    return (left > right) - (left < right);
}

// By x, then y.
static inline bool polygon_precedes(const Polygon *polygon, uint32_t a, uint32_t b) {
    const ExactPoint *at = polygon->exact;
    return at[a].x != at[b].x ? at[a].x < at[b].x : at[a].y < at[b].y;
}

// `polygon` runs counter-clockwise. False when memory runs out or `sink` stops.
MUST_USE bool polygon_mesh_cut(const Polygon *polygon, PolygonSink sink, void *context);
