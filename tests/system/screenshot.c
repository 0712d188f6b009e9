#include "tests/system/screenshot.h"

#include <SDL_image.h>
#include <math.h>

#include "tests/support/testing.h"

static bool is_shade_of(const uint8_t *pixel, uint32_t rgb) {
    const double wanted[3] = {rgb >> 16, rgb >> 8 & 255, rgb & 255};
    const double light = (pixel[0] + pixel[1] + pixel[2]) / (wanted[0] + wanted[1] + wanted[2]);
    for (int i = 0; i < 3; i++) {
        if (fabs(pixel[i] - light * wanted[i]) > 3) {
            return false;
        }
    }
    return light > 0.75 && light < 1.02;
}

Patch screenshot_find(const char *path, Region region, uint32_t rgb) {
    SDL_Surface *file = IMG_Load(path);
    assert_that(file);
    SDL_Surface *image = SDL_ConvertSurfaceFormat(file, SDL_PIXELFORMAT_RGB24, 0);
    SDL_FreeSurface(file);
    assert_that(image && region.right <= image->w && region.bottom <= image->h);
    Patch patch = {.image_width = image->w, .image_height = image->h};
    for (int y = region.top; y < region.bottom; y++) {
        const uint8_t *row = (const uint8_t *)image->pixels + y * image->pitch;
        for (int x = region.left; x < region.right; x++) {
            if (is_shade_of(row + 3 * x, rgb)) {
                patch.pixels++;
                patch.x += (x + 0.5 - patch.x) / patch.pixels;
                patch.y += (y + 0.5 - patch.y) / patch.pixels;
            }
        }
    }
    SDL_FreeSurface(image);
    return patch;
}
