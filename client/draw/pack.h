// The pages of one atlas, and where each frame is on them. This is what is cached, and what
// `juggler pack` writes. Edges are extruded, so that filtering never reaches a neighbour, and a
// frame too big for a page is cut up. Each page leaves free the corner that page.h makes white.
#pragma once

#include "client/draw/bins.h"
#include "client/draw/cutout.h"

enum { PACK_BORDER = 1, PACK_CUT_SIDE_MAX = PAGE_SIDE_MAX - PAGE_WHITE_SIDE - 2 * PACK_BORDER };

// These two have no padding and no pointers, so that they can be stored as they are.
typedef struct {
    SDL_Point size; // As in Cutout.
    SDL_Rect visible;
    uint32_t first_cut;
    uint32_t cut_count; // Zero for a frame that is wholly transparent.
} PackFrame;

typedef struct {
    SDL_Rect part; // Of the frame.
    uint32_t page;
    SDL_Point corner; // The top left of its place on the page.
    uint32_t turns;   // 1 if it lies there a quarter turn clockwise, or else 0.
} PackCut;

typedef struct {
    PackFrame *frames;
    PackCut *cuts;
    uint32_t frame_count;
    uint32_t cut_count;
    uint32_t page_count;
    Image pages[BINS_MAX];
} Pack;

// Makes a frame of each cutout. The pack must be freed, also on failure.
MUST_USE Status pack_create(const Cutout *cutouts, uint32_t count, bool may_turn, Pack *out,
                            Error *error);
void pack_free(Pack *pack);

// Where a rectangle of a frame, within one of its cuts, lies on that cut's page.
SDL_Rect pack_locate(const PackCut *cut, SDL_Rect part);
