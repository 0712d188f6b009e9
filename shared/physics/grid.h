// Finds the overlaps among boxes that all move. It keeps nothing from one call to the next.
#pragma once

#include "shared/base/array.h"
#include "shared/physics/tree.h"

enum { LANES_MAX = 8 }; // In the widest vector of floats.

typedef struct GridKernel GridKernel;

// Working memory. All zero is ready.
typedef struct {
    ARRAY(uint32_t) order;
    ARRAY(uint32_t) bands;
    ARRAY(uint32_t) dealt;
    ARRAY(int32_t) columns;
    ARRAY(float) sides;
} Grid;

typedef struct {
    uint32_t first;
    uint32_t second;
} GridPair;

// Returns whether to go on.
typedef bool GridVisit(void *context, const GridPair *pairs, uint32_t count);

// Visits each pair of finite boxes that overlap or touch, once, in no useful order. `boxes` must
// have room for LANES_MAX more. False when memory runs out.
MUST_USE bool grid_find_pairs(Grid *grid, const GridKernel *kernel, const Bounds *boxes,
                              uint32_t count, GridVisit *visit, void *context);
void grid_free(Grid *grid);
