#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT.
#endif
#include "tests/bench/draw/probes.h"

#include <dlfcn.h>
#include <math.h>

_Thread_local Probes probes;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

void *malloc(size_t size) {
    probes.allocations++;
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    probes.allocations++;
    return __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
    probes.allocations++;
    return __libc_realloc(memory, size);
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static Copy copy_of(SDL_Texture *texture, const SDL_Vertex quad[4]) {
    int width = 0, height = 0;
    SDL_QueryTexture(texture, NULL, NULL, &width, &height);
    const SDL_FPoint a = quad[0].position, b = quad[1].position, c = quad[2].position;
    const SDL_FPoint from = quad[0].tex_coord, to = quad[2].tex_coord;
    const float across = hypotf(b.x - a.x, b.y - a.y), up = hypotf(c.x - b.x, c.y - b.y);
    return (Copy){
        texture,
        {(int)(fminf(from.x, to.x) * (float)width), (int)(fminf(from.y, to.y) * (float)height),
         (int)(fabsf(to.x - from.x) * (float)width), (int)(fabsf(to.y - from.y) * (float)height)},
        {(a.x + c.x - across) / 2, (a.y + c.y - up) / 2, across, up},
        (double)atan2f(b.y - a.y, b.x - a.x) * 180 / M_PI,
        quad->color};
}

int SDL_RenderGeometryRaw(SDL_Renderer *renderer, SDL_Texture *texture, const float *xy,
                          int xy_stride, const SDL_Color *color, int color_stride, const float *uv,
                          int uv_stride, int num_vertices, const void *indices, int num_indices,
                          int size_indices) {
    for (int i = 0; probes.copies && i < num_vertices && probes.copy_count < PROBES_COPIES_MAX;
         i += 4) {
        probes.copies[probes.copy_count++] = copy_of(texture, (const SDL_Vertex *)xy + i);
    }
    if (probes.holds_back) {
        return 0;
    }
    __typeof__(SDL_RenderGeometryRaw) *real = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "SDL_RenderGeometryRaw");
    return real(renderer, texture, xy, xy_stride, color, color_stride, uv, uv_stride, num_vertices,
                indices, num_indices, size_indices);
}
