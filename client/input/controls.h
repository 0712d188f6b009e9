// Turns SDL's keyboard, mouse and controller events into the inputs that a game declares. Every
// device works the same player, and controllers may come and go at any time.
#pragma once

#include <SDL.h>

#include "shared/content/game_info.h"
#include "shared/motion/input.h"

enum { CONTROLS_PADS_MAX = 8 }; // Further controllers are ignored until one is unplugged.

typedef struct Controls Controls;

// Copies `game`, and opens the controllers that are plugged in, if SDL_INIT_GAMECONTROLLER is on.
// NULL when memory runs out.
Controls *controls_create(const GameInfo *game);
void controls_destroy(Controls *controls); // Accepts NULL. Call it before SDL_Quit.

void controls_set_game(Controls *controls, const GameInfo *game); // What is held stays held.

// Takes any event. Losing the focus releases everything, as the real releases go to another window.
void controls_handle(Controls *controls, const SDL_Event *event);

// What is held now, and what was pressed or flicked since the last call even if it is already over.
// The pointer is zero: only the stage knows what is under the mouse.
InputFrame controls_take(Controls *controls);
