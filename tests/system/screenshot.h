// A PNG that the client saved. Any failure fails the test.
#pragma once

#include <stdint.h>

typedef struct {
    int left, top, right, bottom; // In pixels from the top left. The last two are outside.
} Region;

typedef struct {
    int image_width, image_height;
    int pixels;
    double x, y; // Their middle, from the top left.
} Patch;

// The pixels of `region` that are `rgb`, or that colour in up to a quarter less light.
Patch screenshot_find(const char *path, Region region, uint32_t rgb);
