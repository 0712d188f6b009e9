// Draws a batch with SDL's software renderer, whose triangles are unfiltered and lose a texel
// along each side. Upright quads, which most are, go through its exact and faster copying instead.
#pragma once

#include <SDL.h>
#include <stdint.h>

// Each quad is four vertices, which are rounded in place; `indices` are those of any one quad.
void software_draw(SDL_Renderer *renderer, SDL_Texture *texture, SDL_Vertex *vertices,
                   uint32_t quad_count, const uint16_t indices[6]);
