// Quads that a batch keeps instead of drawing, so that they can be measured, compared with an
// earlier picture's and drawn elsewhere. It works alike for whatever made them.
#pragma once

#include "client/draw/batch.h"
#include "shared/base/array.h"

typedef struct {
    SDL_Vertex corners[4];
    Page *page;
    Blend blend;
} RecordedQuad;

// All zero is an empty one. It keeps its memory from picture to picture.
typedef struct QuadList {
    ARRAY(RecordedQuad) quads;
    Vec2 origin; // Added to each position as it comes.
    Box bounds;  // Of the quads, if there are any.
} QuadList;

void quad_list_begin(QuadList *list, Vec2 origin);
void quad_list_free(QuadList *list);

// Keeps the batch's first `count` quads. They are left out when memory runs out.
void quad_list_add(QuadList *list, const Batch *batch, uint32_t count);

// Whether both would draw the same, but for what rounding does to a place or a colour.
bool quad_list_matches(const QuadList *a, const QuadList *b);

// Each quad of blend mode m is drawn with `blends[m]`.
void quad_list_play(const QuadList *list, Batch *batch, const Transform *to_pixels, float alpha,
                    const Blend blends[BLEND_COUNT]);
