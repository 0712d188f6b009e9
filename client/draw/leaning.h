// Moves what depends on the view once it is known: the children of a stack, and nodes at an edge.
#pragma once

#include "client/draw/layout.h"

void leaning_apply(Canvas *canvas, Layout *layout);
