#include "client/ui/way.h"

#include <math.h>

#define FIRST_REPEAT_SECONDS 0.4
#define REPEAT_SECONDS 0.08
// Parts of a stick's travel. The gap between them keeps a trembling thumb from stepping twice.
#define STICK_ENGAGES 0.6F
#define STICK_RESTS 0.2F

Way way_of_key(SDL_Keycode key) {
    switch (key) {
    case SDLK_LEFT:
        return WAY_LEFT;
    case SDLK_RIGHT:
        return WAY_RIGHT;
    case SDLK_UP:
        return WAY_UP;
    case SDLK_DOWN:
        return WAY_DOWN;
    default:
        return WAY_NONE;
    }
}

Way way_of_button(Uint8 button) {
    switch (button) {
    case SDL_CONTROLLER_BUTTON_DPAD_LEFT:
        return WAY_LEFT;
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT:
        return WAY_RIGHT;
    case SDL_CONTROLLER_BUTTON_DPAD_UP:
        return WAY_UP;
    case SDL_CONTROLLER_BUTTON_DPAD_DOWN:
        return WAY_DOWN;
    default:
        return WAY_NONE;
    }
}

static bool is_left_stick(const SDL_Event *event) {
    return event->type == SDL_CONTROLLERAXISMOTION &&
           event->caxis.axis <= SDL_CONTROLLER_AXIS_LEFTY;
}

static float tilt_of(const SDL_Event *event) {
    return (float)event->caxis.value / SDL_JOYSTICK_AXIS_MAX;
}

bool way_is_tilt(const SDL_Event *event) {
    return is_left_stick(event) && fabsf(tilt_of(event)) > STICK_RESTS;
}

static Way follow_stick(WayStepper *stepper, const SDL_Event *event) {
    const bool is_across = event->caxis.axis == SDL_CONTROLLER_AXIS_LEFTX;
    *(is_across ? &stepper->stick.x : &stepper->stick.y) = tilt_of(event);
    const Vec2 stick = stepper->stick;
    const float tilt = fmaxf(fabsf(stick.x), fabsf(stick.y));
    if (stepper->stick_way && tilt < STICK_ENGAGES / 2) {
        stepper->held = stepper->stick_way = WAY_NONE;
    } else if (!stepper->stick_way && tilt > STICK_ENGAGES) {
        stepper->stick_way = fabsf(stick.x) > fabsf(stick.y) ? (stick.x < 0 ? WAY_LEFT : WAY_RIGHT)
                                                             : (stick.y < 0 ? WAY_UP : WAY_DOWN);
        return stepper->stick_way;
    }
    return WAY_NONE;
}

Way way_step(WayStepper *stepper, const SDL_Event *event, double now) {
    Way way = WAY_NONE;
    if (is_left_stick(event)) {
        way = follow_stick(stepper, event);
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN) {
        way = way_of_button(event->cbutton.button);
    } else if (event->type == SDL_CONTROLLERDEVICEREMOVED ||
               (event->type == SDL_CONTROLLERBUTTONUP &&
                way_of_button(event->cbutton.button) == stepper->held)) {
        stepper->held = WAY_NONE;
    }
    if (way) {
        stepper->held = way;
        stepper->next_repeat = now + FIRST_REPEAT_SECONDS;
    }
    return way;
}

Way way_repeat(WayStepper *stepper, double now) {
    if (now < stepper->next_repeat) {
        return WAY_NONE;
    }
    stepper->next_repeat = now + REPEAT_SECONDS;
    return stepper->held;
}
