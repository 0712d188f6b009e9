// Draws a node's texture or, if it has none, a rectangle of its colour.
#pragma once

#include "client/draw/layout.h"

// The size of a root, or of a node that declares another look, is not a rectangle to be filled.
bool sprite_is_present(const PictureNode *node);

void sprite_draw(Canvas *canvas, const Placed *placed);
