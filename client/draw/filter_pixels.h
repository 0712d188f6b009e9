// What filters do to pixels. Here colours are multiplied by their alpha, so that what is
// transparent lends no colour to a blur, and a colour above its alpha is added light.
#pragma once

#include "client/draw/blur.h"
#include "shared/node/filter.h"

// How far past its content a filter can draw, in points.
float filter_pixels_reach(const Filter *filter);

// `scale` is pixels to a point. False for no memory.
MUST_USE bool filter_pixels_apply(const Filter *filter, float scale, Image *image, Blur *blur);

// These two part an image into an ordinary one and an opaque one to be added to it, because not
// every renderer can draw it whole. Each writes to `out` from column `left` on.
bool filter_pixels_solid(const Image *image, Image *out, int left); // True if light is left over.
void filter_pixels_light(const Image *image, Image *out, int left);
