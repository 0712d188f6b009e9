// Decides what a picture shows of its scene, and where on the output.
#pragma once

#include "client/draw/layout.h"

// For the renderer's output as it is now, with the camera where the last picture left it.
Viewport framing_of_output(const Canvas *canvas);

// For an image of the game's own size.
Viewport framing_of_game(const Canvas *canvas);

// Places the picture's nodes and aims its camera, which sets the canvas' `viewport` and `views`.
// False for no memory.
MUST_USE bool framing_place(Canvas *canvas, Layout *layout, const Picture *picture,
                            Viewport viewport);
