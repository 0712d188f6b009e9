#include "client/draw/software.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    SDL_Rect source;
    SDL_Rect target;
    SDL_RendererFlip flip;
} Copy;

static SDL_Rect rect_between(SDL_FPoint a, SDL_FPoint b) {
    return (SDL_Rect){(int)fminf(a.x, b.x), (int)fminf(a.y, b.y), (int)fabsf(b.x - a.x),
                      (int)fabsf(b.y - a.y)};
}

static bool is_upright(SDL_FPoint a, SDL_FPoint b, SDL_FPoint c, SDL_FPoint d) {
    return a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x;
}

static bool is_one_color(const SDL_Vertex *quad) {
    for (int i = 1; i < 4; i++) {
        if (memcmp(&quad[0].color, &quad[i].color, sizeof quad->color) != 0) {
            return false;
        }
    }
    return true;
}

// False unless the quad shows whole texels in one colour, and is not turned.
static bool as_copy(const SDL_Vertex *quad, SDL_Point size, Copy *out) {
    SDL_FPoint texels[4];
    for (int i = 0; i < 4; i++) {
        texels[i] =
            (SDL_FPoint){quad[i].tex_coord.x * (float)size.x, quad[i].tex_coord.y * (float)size.y};
        if (texels[i].x != floorf(texels[i].x) || texels[i].y != floorf(texels[i].y)) {
            return false;
        }
    }
    const SDL_FPoint from = quad[0].position, to = quad[2].position;
    const bool flips_x = (from.x < to.x) != (texels[0].x < texels[2].x);
    const bool flips_y = (from.y < to.y) != (texels[0].y < texels[2].y);
    *out = (Copy){rect_between(texels[0], texels[2]), rect_between(from, to),
                  (flips_x ? SDL_FLIP_HORIZONTAL : 0) | (flips_y ? SDL_FLIP_VERTICAL : 0)};
    return is_upright(from, quad[1].position, to, quad[3].position) &&
           is_upright(texels[0], texels[1], texels[2], texels[3]) && is_one_color(quad);
}

void software_draw(SDL_Renderer *renderer, SDL_Texture *texture, SDL_Vertex *vertices,
                   uint32_t quad_count, const uint16_t indices[6]) {
    SDL_Point size = {0};
    SDL_QueryTexture(texture, NULL, NULL, &size.x, &size.y);
    for (SDL_Vertex *quad = vertices; quad < vertices + 4 * (size_t)quad_count; quad += 4) {
        // Rounding corners, and not places and sizes, keeps neighbours touching.
        for (int i = 0; i < 4; i++) {
            quad[i].position.x = floorf(quad[i].position.x + 0.5F);
            quad[i].position.y = floorf(quad[i].position.y + 0.5F);
        }
        Copy copy;
        if (!as_copy(quad, size, &copy)) {
            // SDL would copy any upright rectangle as though its texture were not turned. A corner
            // that is a hair out keeps it from that short cut.
            quad[1].position.x += copysignf(1.0F / 64, quad[1].position.x);
            SDL_RenderGeometryRaw(renderer, texture, &quad->position.x, sizeof *quad, &quad->color,
                                  sizeof *quad, &quad->tex_coord.x, sizeof *quad, 4, indices, 6,
                                  sizeof *indices);
        } else if (copy.target.w > 0 && copy.target.h > 0) {
            SDL_SetTextureColorMod(texture, quad->color.r, quad->color.g, quad->color.b);
            SDL_SetTextureAlphaMod(texture, quad->color.a);
            SDL_RenderCopyEx(renderer, texture, &copy.source, &copy.target, 0, NULL, copy.flip);
        }
    }
}
