// Where frames go: a resizable window, or nowhere for a run that only takes a screenshot.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "shared/base/error.h"
#include "shared/content/game_info.h"
#include "shared/math/vec2.h"

// Starts SDL, which from then on turns an interrupt into SDL_QUIT. A windowed start fails where
// there is no screen. End with SDL_Quit, also after a failure.
MUST_USE Status display_start_system(bool windowed, Error *error);

typedef struct Display Display;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status display_create(const GameInfo *game, bool windowed, Display **out, Error *error);
void display_destroy(Display *display); // Accepts NULL.

SDL_Renderer *display_renderer(const Display *display);
bool display_is_minimised(const Display *display);

void display_rename(Display *display, const char *title);
void display_set_full_screen(Display *display, bool full); // Does nothing with no window.
// Acts on F11 and Alt+Enter. True if the event was one of those, and so is not for the game.
bool display_handle(Display *display, const SDL_Event *event);

// From the window's points, which SDL's events are in, to the pixels of the renderer's output.
Vec2 display_pixel_of(const Display *display, Vec2 window_point);
Vec2 display_mouse_pixel(const Display *display); // In the renderer's output, from its top left.

// The least time to spend on a frame, for when presenting it does not wait for the screen.
double display_frame_seconds(const Display *display);
