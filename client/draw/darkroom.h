// Turns recorded quads into a filtered image. The renderer draws them and the processor filters
// what it drew, since SDL has no shaders; so every renderer gives the same result.
#pragma once

#include "client/draw/filter_pixels.h"
#include "client/draw/quad_list.h"
#include "client/draw/target.h"

enum {
    PRINT_SIDE_MAX = PAGE_SIDE_MAX - 16, // Leaves room for a border and the page's white corner.
    PRINT_PIXELS_MAX = 32 << 20,         // Of the pages of all prints together.
};

// A filtered image. All zero is an empty one. It must stay in place while a batch refers to it.
typedef struct {
    Page solid;
    Page light;
    bool has_light;
    SDL_Rect part; // Of each page.
    Box place;     // What that shows of the recording, whose y runs down from `bottom`.
} Print;

typedef struct {
    const QuadList *recording;
    const Filter *filter;
    Box area;         // The part of the recording that is wanted.
    float scale;      // The recording's pixels to a point.
    float resolution; // The print's pixels to one of the recording's.
    bool multiplies;  // The print will be multiplied with what is behind it.
} Exposure;

// All zero is ready. It keeps its memory from print to print.
typedef struct {
    Target target;
    ARRAY(SDL_Color) pixels;
    Blur blur;
    size_t page_pixels;
} Darkroom;

// The batch must be flushed. False, with `print` empty, past PRINT_PIXELS_MAX or for no memory.
MUST_USE bool darkroom_develop(Darkroom *darkroom, Batch *batch, const Exposure *exposure,
                               Print *print);
void darkroom_discard(Darkroom *darkroom, Print *print);
void darkroom_free(Darkroom *darkroom);

// `to_pixels` is from the recording's space.
void darkroom_show(Print *print, Batch *batch, const Transform *to_pixels, Paint paint);
