#include "client/draw/software.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    SDL_Rect source;
    SDL_Rect target;
    SDL_RendererFlip flip;
    double degrees; // Clockwise, about the top left of `target`.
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

// For a piece that lies turned on its page. SDL's triangles would miss texels, and not smooth them.
static Copy turned_copy(SDL_FPoint from, SDL_FPoint to, const SDL_FPoint texels[4]) {
    const SDL_Rect place = rect_between(from, to);
    const bool flips_x = (from.y < to.y) == (texels[0].x < texels[2].x);
    const bool flips_y = (from.x < to.x) != (texels[0].y < texels[2].y);
    return (Copy){rect_between(texels[0], texels[2]),
                  {place.x, place.y + place.h, place.h, place.w},
                  (flips_x ? SDL_FLIP_HORIZONTAL : 0) | (flips_y ? SDL_FLIP_VERTICAL : 0),
                  270};
}

// False unless the quad shows whole texels in one colour, and is upright on the screen.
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
                  (flips_x ? SDL_FLIP_HORIZONTAL : 0) | (flips_y ? SDL_FLIP_VERTICAL : 0), 0};
    const bool is_straight = is_upright(texels[0], texels[1], texels[2], texels[3]);
    const bool is_turned = !is_straight && is_upright(texels[0], texels[3], texels[2], texels[1]);
    if (is_turned) {
        *out = turned_copy(from, to, texels);
    }
    return is_upright(from, quad[1].position, to, quad[3].position) && (is_straight || is_turned) &&
           is_one_color(quad);
}

static SDL_FPoint mix_corners(const SDL_FPoint c[4], float u, float v) {
    return (SDL_FPoint){
        (c[0].x + (c[1].x - c[0].x) * u) * (1 - v) + (c[3].x + (c[2].x - c[3].x) * u) * v,
        (c[0].y + (c[1].y - c[0].y) * u) * (1 - v) + (c[3].y + (c[2].y - c[3].y) * u) * v};
}

static SDL_FPoint extent(const SDL_FPoint corners[4]) {
    SDL_FPoint low = corners[0], high = corners[0];
    for (int i = 1; i < 4; i++) {
        low = (SDL_FPoint){fminf(low.x, corners[i].x), fminf(low.y, corners[i].y)};
        high = (SDL_FPoint){fmaxf(high.x, corners[i].x), fmaxf(high.y, corners[i].y)};
    }
    return (SDL_FPoint){high.x - low.x, high.y - low.y};
}

// SDL multiplies a triangle's area by its span of texels in 32 bits, and reads outside the texture
// when that overflows, so a large quad is cut into a grid with this many cells along each side.
static int cells_needed(const SDL_FPoint places[4], const SDL_FPoint texels[4], SDL_Point size) {
    const SDL_FPoint place = extent(places), source = extent(texels);
    const float span = fmaxf(source.x * (float)size.x, source.y * (float)size.y);
    const float load = place.x * place.y * span / 1e8F;
    return load > 1 ? (int)ceilf(cbrtf(load)) : 1;
}

static void draw_triangles(SDL_Renderer *renderer, SDL_Texture *texture, SDL_Point size,
                           const SDL_Vertex *quad, const uint16_t indices[6]) {
    SDL_FPoint places[4], texels[4];
    for (int i = 0; i < 4; i++) {
        places[i] = quad[i].position;
        texels[i] = quad[i].tex_coord;
    }
    const int cells = cells_needed(places, texels, size);
    for (int cell = 0; cell < cells * cells; cell++) {
        SDL_Vertex part[4] = {quad[0], quad[1], quad[2], quad[3]};
        for (int i = 0; i < 4 && cells > 1; i++) {
            const int column = cell % cells + (i == 1 || i == 2), row = cell / cells + (i >= 2);
            const float u = (float)column / (float)cells, v = (float)row / (float)cells;
            const SDL_FPoint place = mix_corners(places, u, v);
            part[i].position = (SDL_FPoint){floorf(place.x + 0.5F), floorf(place.y + 0.5F)};
            part[i].tex_coord = mix_corners(texels, u, v);
        }
        // SDL would copy any upright rectangle as though its texture were not turned. A corner
        // that is a hair out keeps it from that short cut.
        part[1].position.x += copysignf(1.0F / 64, part[1].position.x);
        SDL_RenderGeometryRaw(renderer, texture, &part->position.x, sizeof *part, &part->color,
                              sizeof *part, &part->tex_coord.x, sizeof *part, 4, indices, 6,
                              sizeof *indices);
    }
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
        // A quad that is a quarter turn from upright is upright when begun at its next corner.
        const SDL_Vertex turned[4] = {quad[1], quad[2], quad[3], quad[0]};
        Copy copy;
        if (!as_copy(quad, size, &copy) && !as_copy(turned, size, &copy)) {
            draw_triangles(renderer, texture, size, quad, indices);
        } else if (copy.target.w > 0 && copy.target.h > 0) {
            SDL_SetTextureColorMod(texture, quad->color.r, quad->color.g, quad->color.b);
            SDL_SetTextureAlphaMod(texture, quad->color.a);
            SDL_RenderCopyEx(renderer, texture, &copy.source, &copy.target, copy.degrees,
                             copy.degrees != 0 ? &(SDL_Point){0} : NULL, copy.flip);
        }
    }
}
