// Textures that are drawn into, and the way back to what the renderer was drawing into before.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "shared/base/error.h"

// All zero is none.
typedef struct {
    SDL_Texture *texture;
    int width;
    int height;
} Target;

typedef struct {
    SDL_Texture *texture;
    SDL_Rect viewport;
} TargetReturn;

// Draws into `target` from now on, first remaking it if it is not of this size. False, with the
// renderer as it was, if the renderer refuses. Flush any batch first.
MUST_USE bool target_enter(Target *target, SDL_Renderer *renderer, int width, int height,
                           TargetReturn *before);
void target_leave(SDL_Renderer *renderer, const TargetReturn *before);
void target_free(Target *target);

// Fills `area`, or the whole viewport if that is NULL.
void target_fill(SDL_Renderer *renderer, const SDL_Rect *area, SDL_Color color, SDL_BlendMode mode);
