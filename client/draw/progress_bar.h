// What is shown while a game's art loads.
#pragma once

#include <SDL.h>

// Draws over the whole output; the caller then presents it. `part` is from 0 to 1.
void progress_bar_draw(SDL_Renderer *renderer, float part);
