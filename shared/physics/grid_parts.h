// What grid.c shares with its kernel.
#pragma once

#include "shared/physics/grid.h"

typedef struct {
    Vec2 origin;
    Vec2 scale; // Columns and rows to the point.
    uint32_t last_column;
    uint32_t band_mask; // One less than the number of bands. Row r is in band r & band_mask.
} GridLayout;

// Where each box lies.
typedef struct {
    uint32_t *columns; // Of its left side.
    uint32_t *first_rows;
    uint32_t *more_rows; // It is in no band twice, so these stop at the band mask.
} GridCells;

// The boxes of one band in order of column, followed by GRID_GAP that overlap nothing.
typedef struct {
    float *low_x;
    float *low_y;
    float *high_x;
    float *high_y;
    int32_t *columns;
    int32_t *last_columns;
} GridEntries;

// Bit 8 * k + i is set if entry `at + i` overlaps entry `next + i + k`.
typedef struct {
    uint32_t at;
    uint32_t next;
    uint64_t bits;
} GridHits;

enum { GRID_REACH = 8, GRID_GAP = GRID_REACH + LANES_MAX, GRID_HITS_MAX = 16 };

// Each may read and write LANES_MAX items past the end of an array.
struct GridKernel {
    // Gives the bounds of all the boxes, and the sum of their sizes.
    Bounds (*measure)(const Bounds *boxes, uint32_t count, Vec2 *sum);
    void (*locate)(const GridLayout *layout, const Bounds *boxes, uint32_t count,
                   const GridCells *cells);
    // Makes the entries of the boxes with these indices.
    void (*gather)(const GridLayout *layout, const Bounds *boxes, const uint32_t *indices,
                   uint32_t count, const GridEntries *entries);
    // Goes on from `place` until entry `end`, or until it has GRID_HITS_MAX. Returns how many.
    uint32_t (*sweep)(const GridEntries *entries, GridHits *place, uint32_t end, GridHits *hits);
    // Lists the boxes that overlap any child of the node, and returns how many.
    uint32_t (*find_near)(const TreeNode *node, const Bounds *boxes, uint32_t count,
                          uint32_t *indices);
};
