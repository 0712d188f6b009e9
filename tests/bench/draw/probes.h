// Stands between the program and its libraries: counts allocations, and can keep quads from SDL.
#pragma once

#include <SDL.h>
#include <stdbool.h>

enum { PROBES_COPIES_MAX = 1 << 17 };

// A quad, as SDL_RenderCopyExF takes it.
typedef struct {
    SDL_Texture *texture;
    SDL_Rect source;
    SDL_FRect target;
    double degrees;
    SDL_Color color;
} Copy;

typedef struct {
    uint64_t allocations;
    bool holds_back; // Quads do not reach SDL.
    Copy *copies;    // If set, quads are also added here.
    uint32_t copy_count;
} Probes;

extern _Thread_local Probes probes; // The functions that it serves take no context.
