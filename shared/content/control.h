// The keys, mouse buttons and controller buttons that a game's inputs can name. Their numbers are
// on the wire and never change.
#pragma once

#include <stdint.h>

#include "shared/base/error.h"

enum {
    CONTROL_NONE = 0,

    // A key is its place on the keyboard: its USB usage number, which is also its SDL_Scancode.
    // "a" to "z", "0" to "9", "f1" to "f12", "space", "enter", "left", "left_shift", "keypad_0"...
    CONTROL_KEY_FIRST = 1,

    CONTROL_MOUSE_FIRST = 256,
    CONTROL_MOUSE_LEFT = CONTROL_MOUSE_FIRST, // "mouse_left"
    CONTROL_MOUSE_MIDDLE,
    CONTROL_MOUSE_RIGHT,

    // Up to CONTROL_PAD_RIGHT, these are in the order of SDL_GameControllerButton.
    CONTROL_PAD_FIRST = 288,
    CONTROL_PAD_A = CONTROL_PAD_FIRST, // "pad_a"
    CONTROL_PAD_B,
    CONTROL_PAD_X,
    CONTROL_PAD_Y,
    CONTROL_PAD_BACK,
    CONTROL_PAD_GUIDE,
    CONTROL_PAD_START,
    CONTROL_PAD_LEFT_STICK,
    CONTROL_PAD_RIGHT_STICK,
    CONTROL_PAD_LEFT_SHOULDER,
    CONTROL_PAD_RIGHT_SHOULDER,
    CONTROL_PAD_UP,
    CONTROL_PAD_DOWN,
    CONTROL_PAD_LEFT,
    CONTROL_PAD_RIGHT,
    CONTROL_PAD_LEFT_TRIGGER,
    CONTROL_PAD_RIGHT_TRIGGER,

    CONTROL_LIMIT = 320, // Every number is below this.
};

// Ignores case. An unknown name is STATUS_NOT_FOUND, with the nearest name in the message.
MUST_USE Status control_from_name(const char *name, uint16_t *out, Error *error);
