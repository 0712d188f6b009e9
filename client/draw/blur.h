// A Gaussian blur whose cost does not grow with its radius: a wide one is worked out on a coarser
// grid, and read back by interpolation.
#pragma once

#include "client/draw/image.h"
#include "shared/base/array.h"
#include "shared/math/vec2.h"

// Red, green, blue and alpha, from 0 to 255.
typedef float Channels __attribute__((vector_size(16), aligned(4)));

// All zero is ready. It keeps its memory from use to use.
typedef struct {
    ARRAY(Channels) cells;
    ARRAY(Channels) across; // Blurred along each row.
    ARRAY(Channels) line;
    ARRAY(Channels) row;
    int columns;
    int rows;
    int cell_side; // In pixels.
    int width;     // Of the image.
} Blur;

// `sigma` is the standard deviation in pixels. All outside the image counts as zero. False for no
// memory.
MUST_USE bool blur_image(Blur *blur, const Image *image, float sigma);

// Row `y` of the blurred image after moving it by `shift`. It lasts until the next call.
const Channels *blur_row(Blur *blur, int y, Vec2 shift);

void blur_free(Blur *blur);

static inline Channels blur_channels(SDL_Color color) {
    typedef int32_t Whole __attribute__((vector_size(16)));
    return __builtin_convertvector((Whole){color.r, color.g, color.b, color.a}, Channels);
}
