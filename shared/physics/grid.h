// Finds the overlaps among boxes that all move. It keeps nothing from one call to the next.
#pragma once

#include "shared/base/array.h"
#include "shared/physics/bounds.h"

// Working memory. All zero is ready.
typedef struct {
    ARRAY(uint32_t) order;
    ARRAY(uint32_t) bands;
    ARRAY(uint32_t) labels;
    ARRAY(float) sides;
} Grid;

typedef void GridVisit(void *context, uint32_t first, uint32_t second);

// Visits each pair of finite boxes that overlap or touch, once, in no useful order. Stops early
// once `*stop` is true. False when memory runs out.
MUST_USE bool grid_find_pairs(Grid *grid, const Bounds *boxes, uint32_t count, GridVisit *visit,
                              void *context, const bool *stop);
void grid_free(Grid *grid);
