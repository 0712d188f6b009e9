// Where a camera looks at one moment.
#pragma once

#include "shared/math/vec2.h"

typedef struct {
    Vec2 centre; // The point of the scene that is in the middle of the view.
    float zoom;  // Points of the screen to one of the scene.
} Shot;
