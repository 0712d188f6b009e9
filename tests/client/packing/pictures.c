#include "tests/client/packing/pictures.h"

#include <SDL_image.h>

#include "shared/base/hash.h"
#include "tests/support/testing.h"

SDL_Color pictures_color(uint32_t seed, int x, int y) {
    const uint64_t bits = hash_add(hash_add(hash_add(0, seed), (uint64_t)x), (uint64_t)y);
    return (SDL_Color){(Uint8)bits, (Uint8)(bits >> 8), (Uint8)(bits >> 16), 255};
}

void pictures_save(const ScratchPath *folder, const char *name, SDL_Point size, SDL_Rect visible,
                   uint32_t seed) {
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, size.x, size.y, 32, SDL_PIXELFORMAT_RGBA32);
    assert_that(surface);
    const Image image = {surface->pixels, size.x, size.y};
    for (int y = visible.y; y < visible.y + visible.h; y++) {
        for (int x = visible.x; x < visible.x + visible.w; x++) {
            *image_at(&image, x, y) = pictures_color(seed, x, y);
        }
    }
    assert_int_equal(IMG_SavePNG(surface, scratch_write(folder, name, "").text), 0);
    SDL_FreeSurface(surface);
}
