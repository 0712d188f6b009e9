// What a game declares about itself: the part of game.lua that clients are told.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/content/scale_mode.h"
#include "shared/motion/input.h"

enum {
    GAME_NAME_BYTES = 64, // Each of these counts the terminating zero.
    GAME_TITLE_BYTES = 128,
    INPUT_NAME_BYTES = 32,
    PLAYER_NAME_BYTES = 48,
    GAME_PLAYERS_MAX = 64,
    GAME_TICK_RATE_MAX = 240,
    INPUT_BINDINGS_MAX = 8,
};

typedef enum {
    STICK_LEFT,  // WASD, a controller's left stick and its d-pad; arrows too if no STICK_RIGHT.
    STICK_RIGHT, // Arrows, and a controller's right stick.
} StickSource;

typedef struct {
    char name[INPUT_NAME_BYTES];
    StickSource source;
} StickInfo;

typedef struct {
    char name[INPUT_NAME_BYTES];
    uint32_t binding_count;
    uint16_t bindings[INPUT_BINDINGS_MAX]; // Numbers of control.h, for "space", "pad_a" and so on.
} ButtonInfo;

typedef struct {
    char name[GAME_NAME_BYTES]; // Its folder's.
    char title[GAME_TITLE_BYTES];
    uint32_t width; // Of the view, in points.
    uint32_t height;
    ScaleMode scale_mode;
    uint32_t max_players;
    uint32_t tick_rate;
    uint32_t ticks_per_snapshot;
    bool uses_pointer; // Otherwise clients do not send it.
    uint32_t stick_count;
    uint32_t button_count;
    StickInfo sticks[INPUT_STICKS_MAX]; // Each list is sorted by name.
    ButtonInfo buttons[INPUT_BUTTONS_MAX];
} GameInfo;
