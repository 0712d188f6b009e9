// The broad phase's arithmetic. See lanes.h.
#pragma once

#include "shared/physics/lanes.h"

LANE_FIELDS(Boxes, low_x, low_y, high_x, high_y);

KERNEL_INLINE Boxes load_boxes(const Bounds *boxes) {
    return (Boxes){.all = lanes_load(boxes, sizeof *boxes, 0)};
}

KERNEL_INLINE LaneFlags cells_of(Lanes places, float origin, float scale) {
    return __builtin_convertvector((places - origin) * scale, LaneFlags);
}

KERNEL_INLINE LaneFlags overlap_each(const Boxes *boxes, Bounds box) {
    return (boxes->low_x <= box.high.x) & (boxes->low_y <= box.high.y) &
           (boxes->high_x >= box.low.x) & (boxes->high_y >= box.low.y);
}

// Here a vector holds whole boxes. The sum depends on the width, but only guides the layout.
KERNEL_TARGET static Bounds measure_boxes(const Bounds *boxes, uint32_t count, Vec2 *sum) {
    enum { AT_ONCE = LANES / 4 };
    Lanes low = lanes_of_quads(&boxes[count - 1], &boxes[count - 1]); // The loop may miss this one.
    Lanes high = low;
    Lanes sizes = {0};
    for (const Bounds *end = boxes + count / AT_ONCE * AT_ONCE; boxes < end; boxes += AT_ONCE) {
        const Lanes sides = *(const LooseLanes *)boxes;
        low = lanes_lesser(low, sides);
        high = lanes_greater(high, sides);
        sizes += SHUFFLE(sides, sides, 2, 3, 2, 3) - sides;
    }
    Bounds all = BOUNDS_EMPTY;
    *sum = (Vec2){0, 0};
    for (int i = 0; i < LANES; i += 4) {
        all = bounds_join(all, (Bounds){{low[i], low[i + 1]}, {high[i + 2], high[i + 3]}});
        *sum = vec2_add(*sum, (Vec2){sizes[i], sizes[i + 1]});
    }
    return all;
}

KERNEL_TARGET static void locate_boxes(const GridLayout *grid, const Bounds *boxes, uint32_t count,
                                       const GridCells *out) {
    const GridLayout layout = *grid;
    const GridCells cells = *out;
    const int32_t most = (int32_t)layout.band_mask;
    for (uint32_t i = 0; i < count; i += LANES) {
        const Boxes some = load_boxes(boxes + i);
        *(LooseFlags *)(cells.columns + i) = cells_of(some.low_x, layout.origin.x, layout.scale.x);
        if (most > 0) {
            const LaneFlags first = cells_of(some.low_y, layout.origin.y, layout.scale.y);
            const LaneFlags last = cells_of(some.high_y, layout.origin.y, layout.scale.y);
            const LaneFlags more = (LaneFlags)((LaneCounts)last - (LaneCounts)first);
            *(LooseFlags *)(cells.first_rows + i) = first;
            *(LooseFlags *)(cells.more_rows + i) = (more & (more <= most)) | (most & (more > most));
        }
    }
}

KERNEL_TARGET static void gather_boxes(const GridLayout *grid, const Bounds *boxes,
                                       const uint32_t *indices, uint32_t count,
                                       const GridEntries *out) {
    const GridLayout layout = *grid;
    const GridEntries entries = *out;
    for (size_t i = 0; i < count; i += LANES) {
        const Boxes some = {.all = lanes_gather((const Quad *)boxes, indices + i)};
        *(LooseLanes *)(entries.low_x + i) = some.low_x;
        *(LooseLanes *)(entries.low_y + i) = some.low_y;
        *(LooseLanes *)(entries.high_x + i) = some.high_x;
        *(LooseLanes *)(entries.high_y + i) = some.high_y;
        *(LooseFlags *)(entries.columns + i) =
            cells_of(some.low_x, layout.origin.x, layout.scale.x);
        *(LooseFlags *)(entries.last_columns + i) =
            cells_of(some.high_x, layout.origin.x, layout.scale.x);
    }
    for (size_t i = 0; i < GRID_GAP; i += LANES) {
        *(LooseLanes *)(entries.low_x + count + i) = lanes_all(INFINITY);
        *(LooseLanes *)(entries.high_x + count + i) = lanes_all(-INFINITY);
        *(LooseFlags *)(entries.columns + count + i) = (LaneFlags){0} + INT32_MAX;
        *(LooseFlags *)(entries.last_columns + count + i) = (LaneFlags){0};
    }
}

KERNEL_INLINE Boxes entries_at(const GridEntries *entries, size_t at) {
    return (Boxes){
        {*(const LooseLanes *)(entries->low_x + at), *(const LooseLanes *)(entries->low_y + at),
         *(const LooseLanes *)(entries->high_x + at), *(const LooseLanes *)(entries->high_y + at)}};
}

// Whether a box overlaps anything is a toss of a coin, so hits are listed without a branch.
KERNEL_TARGET static uint32_t sweep_boxes(const GridEntries *all, GridHits *place, uint32_t end,
                                          GridHits *hits) {
    const GridEntries entries = *all;
    size_t at = place->at;
    size_t next = place->next;
    size_t count = 0;
    while (at < end && count < GRID_HITS_MAX) {
        const Boxes some = entries_at(&entries, at);
        uint64_t bits = 0;
        for (size_t k = 0; k < GRID_REACH; k++) {
            const Boxes others = entries_at(&entries, next + k);
            const LaneFlags overlap = (others.low_x <= some.high_x) &
                                      (others.low_y <= some.high_y) &
                                      (others.high_x >= some.low_x) & (others.high_y >= some.low_y);
            bits |= (uint64_t)lanes_bits(overlap) << (LANES_MAX * k);
        }
        hits[count] = (GridHits){(uint32_t)at, (uint32_t)next, bits};
        count += bits != 0;
        next += GRID_REACH;
        if (!lanes_bits(*(const LooseFlags *)(entries.columns + next - 1) <=
                        *(const LooseFlags *)(entries.last_columns + at))) {
            at += LANES;
            next = at + 1;
        }
    }
    *place = (GridHits){(uint32_t)at, (uint32_t)next, 0};
    return (uint32_t)count;
}

KERNEL_TARGET static uint32_t find_near_node(const TreeNode *node, const Bounds *boxes,
                                             uint32_t count, uint32_t *indices) {
    int children = BOUNDS_AT_ONCE;
    while (children > 0 && node->low_x[children - 1] > node->high_x[children - 1]) {
        children--;
    }
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const Boxes some = load_boxes(boxes + i);
        LaneFlags near = {0};
        for (int child = 0; child < children; child++) {
            near |= overlap_each(&some, (Bounds){{node->low_x[child], node->low_y[child]},
                                                 {node->high_x[child], node->high_y[child]}});
        }
        // The first two are listed without a branch, and there are seldom more.
        uint32_t bits = lanes_bits(near) & lanes_below(count - i);
        for (int listed = 0; listed < 2 || bits; listed++, bits &= bits - 1) {
            indices[found] = i + (uint32_t)__builtin_ctz(bits | 1U << LANES);
            found += bits != 0;
        }
    }
    return found;
}

static const GridKernel GRID_KERNEL = {measure_boxes, locate_boxes, gather_boxes, sweep_boxes,
                                       find_near_node};
