// Places rectangles on as few and as small pages as it can find. The same rectangles in the same
// order always get the same places, and the cost is in step with their number.
#pragma once

#include "client/draw/page.h"

enum { BINS_MAX = 64 };

typedef struct {
    int width; // Given. With `corner`, each side is at most PAGE_SIDE_MAX.
    int height;
    uint32_t page; // The rest is found.
    int x;
    int y;
    bool is_turned; // It takes up height x width.
} BinItem;

typedef struct {
    int corner;    // The side of a square that is left free at each page's top left. If it is
                   // zero, an item is there.
    bool may_turn; // Nothing is turned unless that makes the pages smaller.
} BinRules;

typedef struct {
    SDL_Point sizes[BINS_MAX];
    uint32_t count;
} Bins;

MUST_USE Status bins_fill(BinItem *items, uint32_t count, BinRules rules, Bins *out, Error *error);
