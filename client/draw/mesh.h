// Cuts a contour into quads that never overlap: rings for the stroke, a ring one pixel wide that
// fades at each edge, and the fill inside them.
#pragma once

#include "client/draw/contour.h"

enum { MESH_RIBS_MAX = 1024, MESH_QUADS_MAX = 4 * MESH_RIBS_MAX };

// A clear ink keeps the colour of what fades into it.
typedef enum { INK_FILL, INK_STROKE, INK_CLEAR_FILL, INK_CLEAR_STROKE, INK_COUNT } Ink;

typedef struct {
    Vec2 corners[4];
    uint8_t inks[2]; // Of the first two corners, and of the last two.
} MeshQuad;

// Gives the number of quads, or zero if the rings would overlap, as where a path crosses itself.
uint32_t mesh_build(const Contour *contour, bool is_filled, MeshQuad out[MESH_QUADS_MAX]);
