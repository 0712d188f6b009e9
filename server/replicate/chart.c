#include "server/replicate/chart.h"

#include <string.h>

enum { SLOTS_PER_BUCKET = 4, BUCKETS_LEAST = 16 };

static int32_t cell_of(const Chart *chart, float coordinate) {
    const float limit = 1e9F;
    const float cells = coordinate / chart->cell;
    const float bounded = cells > limit ? limit : cells > -limit ? cells : -limit;
    const int32_t whole = (int32_t)bounded;
    return whole - ((float)whole > bounded);
}

static uint32_t bucket_of(const Chart *chart, int32_t column, int32_t row) {
    const uint32_t mixed = ((uint32_t)column * 0x9E3779B1U + (uint32_t)row) * 0x85EBCA6BU;
    return (uint32_t)((uint64_t)mixed * (chart->buckets.count - 1) >> 32);
}

void chart_remove(Chart *chart, uint32_t slot) {
    ChartItem *items = chart->items.items;
    ChartItem *item = &items[slot];
    if (!item->bucket) {
        return;
    }
    *(item->previous ? &items[item->previous - 1].next : &chart->buckets.items[item->bucket - 1]) =
        item->next;
    if (item->next) {
        items[item->next - 1].previous = item->previous;
    }
    item->bucket = 0;
}

void chart_put(Chart *chart, uint32_t slot, Vec2 centre, float reach, uint32_t tick) {
    chart_remove(chart, slot);
    const uint32_t bucket = reach <= chart->cell / 2 ? bucket_of(chart, cell_of(chart, centre.x),
                                                                 cell_of(chart, centre.y))
                                                     : chart->buckets.count - 1;
    const uint32_t next = chart->buckets.items[bucket];
    chart->items.items[slot] = (ChartItem){centre, reach, tick, bucket + 1, next, 0};
    if (next) {
        chart->items.items[next - 1].previous = slot + 1;
    }
    chart->buckets.items[bucket] = slot + 1;
}

bool chart_reserve(Chart *chart, uint32_t slot_count, uint32_t tick) {
    if (!array_reserve(&chart->items, slot_count)) {
        return false;
    }
    chart->items.count = slot_count;
    if (chart->buckets.count > slot_count / SLOTS_PER_BUCKET) {
        return true;
    }
    const uint32_t count = BUCKETS_LEAST + 2 * slot_count / SLOTS_PER_BUCKET;
    if (!array_reserve(&chart->buckets, count)) {
        return false;
    }
    chart->buckets.count = count;
    memset(chart->buckets.items, 0, count * sizeof *chart->buckets.items);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        ChartItem *item = &chart->items.items[slot];
        if (item->bucket) {
            item->bucket = 0;
            chart_put(chart, slot, item->centre, item->reach, tick);
        }
    }
    return true;
}

void chart_free(Chart *chart) {
    array_free(&chart->items);
    array_free(&chart->buckets);
}

static void visit_bucket(const Chart *chart, uint32_t bucket, Area area, uint32_t since,
                         ChartVisitor *visit, void *context) {
    for (uint32_t next = chart->buckets.items[bucket]; next;) {
        const ChartItem *item = &chart->items.items[next - 1];
        if (item->tick < since) {
            return;
        }
        if (area_meets(area, item->centre, item->reach)) {
            visit(context, next - 1);
        }
        next = item->next;
    }
}

void chart_visit(const Chart *chart, Area area, uint32_t since, ChartVisitor *visit,
                 void *context) {
    const uint32_t last = chart->buckets.count - 1;
    const Area centres = area_grown(area, (Vec2){chart->cell / 2, chart->cell / 2});
    const int32_t left = cell_of(chart, centres.low.x), right = cell_of(chart, centres.high.x);
    const int32_t bottom = cell_of(chart, centres.low.y), top = cell_of(chart, centres.high.y);
    if (((int64_t)right - left + 1) * ((int64_t)top - bottom + 1) >= last) {
        for (uint32_t bucket = 0; bucket < last; bucket++) {
            visit_bucket(chart, bucket, area, since, visit, context);
        }
    } else {
        for (int32_t row = bottom; row <= top; row++) {
            for (int32_t column = left; column <= right; column++) {
                visit_bucket(chart, bucket_of(chart, column, row), area, since, visit, context);
            }
        }
    }
    visit_bucket(chart, last, area, since, visit, context);
}
