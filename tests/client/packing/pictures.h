// Image files for tests of packing, in which no two pixels need be alike.
#pragma once

#include "client/draw/packing.h"
#include "tests/support/scratch.h"

// Opaque, and different at each place and for each seed.
SDL_Color pictures_color(uint32_t seed, int x, int y);

// Saves a PNG that has those colours in `visible`, and is transparent elsewhere.
void pictures_save(const ScratchPath *folder, const char *name, SDL_Point size, SDL_Rect visible,
                   uint32_t seed);
