// The way that the arrow keys, a d-pad or a stick point.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "shared/math/vec2.h"

typedef enum { WAY_NONE, WAY_LEFT, WAY_RIGHT, WAY_UP, WAY_DOWN } Way;

Way way_of_key(SDL_Keycode key);
Way way_of_button(Uint8 button);

// Turns controllers into steps, which repeat while they are held. All zero is at rest.
typedef struct {
    Way held;
    Way stick_way;
    Vec2 stick;
    double next_repeat;
} WayStepper;

// Each gives the step to take now, if any. The first takes any event. `now` is in seconds.
Way way_step(WayStepper *stepper, const SDL_Event *event, double now);
Way way_repeat(WayStepper *stepper, double now);

bool way_is_tilt(const SDL_Event *event); // Of the left stick, and not its coming to rest.
