#include "server/replicate/grid.h"

#include <string.h>

enum { SLOTS_PER_BUCKET = 4, BUCKETS_LEAST = 16 };

static int32_t cell_of(const Grid *grid, float coordinate) {
    const float limit = 1e9F;
    const float cells = coordinate / grid->cell;
    const float bounded = cells > limit ? limit : cells > -limit ? cells : -limit;
    const int32_t whole = (int32_t)bounded;
    return whole - ((float)whole > bounded);
}

static uint32_t bucket_of(const Grid *grid, int32_t column, int32_t row) {
    const uint32_t mixed = ((uint32_t)column * 0x9E3779B1U + (uint32_t)row) * 0x85EBCA6BU;
    return (uint32_t)((uint64_t)mixed * (grid->buckets.count - 1) >> 32);
}

void grid_remove(Grid *grid, uint32_t slot) {
    GridItem *items = grid->items.items;
    GridItem *item = &items[slot];
    if (!item->bucket) {
        return;
    }
    *(item->previous ? &items[item->previous - 1].next : &grid->buckets.items[item->bucket - 1]) =
        item->next;
    if (item->next) {
        items[item->next - 1].previous = item->previous;
    }
    item->bucket = 0;
}

void grid_put(Grid *grid, uint32_t slot, Vec2 centre, float reach, uint32_t tick) {
    grid_remove(grid, slot);
    const uint32_t bucket = reach <= grid->cell / 2
                                ? bucket_of(grid, cell_of(grid, centre.x), cell_of(grid, centre.y))
                                : grid->buckets.count - 1;
    const uint32_t next = grid->buckets.items[bucket];
    grid->items.items[slot] = (GridItem){centre, reach, tick, bucket + 1, next, 0};
    if (next) {
        grid->items.items[next - 1].previous = slot + 1;
    }
    grid->buckets.items[bucket] = slot + 1;
}

bool grid_reserve(Grid *grid, uint32_t slot_count, uint32_t tick) {
    if (!array_reserve(&grid->items, slot_count)) {
        return false;
    }
    grid->items.count = slot_count;
    if (grid->buckets.count > slot_count / SLOTS_PER_BUCKET) {
        return true;
    }
    const uint32_t count = BUCKETS_LEAST + 2 * slot_count / SLOTS_PER_BUCKET;
    if (!array_reserve(&grid->buckets, count)) {
        return false;
    }
    grid->buckets.count = count;
    memset(grid->buckets.items, 0, count * sizeof *grid->buckets.items);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        GridItem *item = &grid->items.items[slot];
        if (item->bucket) {
            item->bucket = 0;
            grid_put(grid, slot, item->centre, item->reach, tick);
        }
    }
    return true;
}

void grid_free(Grid *grid) {
    array_free(&grid->items);
    array_free(&grid->buckets);
}

static void visit_bucket(const Grid *grid, uint32_t bucket, Area area, uint32_t since,
                         GridVisitor *visit, void *context) {
    for (uint32_t next = grid->buckets.items[bucket]; next;) {
        const GridItem *item = &grid->items.items[next - 1];
        if (item->tick < since) {
            return;
        }
        if (area_meets(area, item->centre, item->reach)) {
            visit(context, next - 1);
        }
        next = item->next;
    }
}

void grid_visit(const Grid *grid, Area area, uint32_t since, GridVisitor *visit, void *context) {
    const uint32_t last = grid->buckets.count - 1;
    const Area centres = area_grown(area, (Vec2){grid->cell / 2, grid->cell / 2});
    const int32_t left = cell_of(grid, centres.low.x), right = cell_of(grid, centres.high.x);
    const int32_t bottom = cell_of(grid, centres.low.y), top = cell_of(grid, centres.high.y);
    if (((int64_t)right - left + 1) * ((int64_t)top - bottom + 1) >= last) {
        for (uint32_t bucket = 0; bucket < last; bucket++) {
            visit_bucket(grid, bucket, area, since, visit, context);
        }
    } else {
        for (int32_t row = bottom; row <= top; row++) {
            for (int32_t column = left; column <= right; column++) {
                visit_bucket(grid, bucket_of(grid, column, row), area, since, visit, context);
            }
        }
    }
    visit_bucket(grid, last, area, since, visit, context);
}
