// Draws parallax layers.
#pragma once

#include "client/draw/layout.h"

typedef struct {
    Memo layers; // What declarations decode to, by their hashes.
    Memo scrolls;
    Memo courses; // How each layer was last drawn, by its node's id.
} Layers;

// `layers` is all zero at first, and must be freed also when this is false, for want of memory.
MUST_USE bool layers_prepare(Layers *layers);
void layers_free(Layers *layers);

// For a node with a DECLARED_PARALLAX.
void layers_draw(Layers *layers, Canvas *canvas, const Placed *placed, const Picture *picture);
