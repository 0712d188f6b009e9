// Finds the slots that lie near a part of the plane. Cells are hashed, so the plane has no edge.
#pragma once

#include "server/replicate/slot_set.h"
#include "shared/math/vec2.h"

typedef struct {
    Vec2 low;
    Vec2 high;
} Area;

static inline Area area_grown(Area area, Vec2 by) {
    return (Area){vec2_subtract(area.low, by), vec2_add(area.high, by)};
}

static inline bool area_meets(Area area, Vec2 centre, float reach) {
    return centre.x + reach >= area.low.x && centre.x - reach <= area.high.x &&
           centre.y + reach >= area.low.y && centre.y - reach <= area.high.y;
}

typedef struct {
    Vec2 centre;
    float reach;     // Half the side of a square that holds it. It may be infinite.
    uint32_t tick;   // When it was last put.
    uint32_t bucket; // Plus one, or zero if it is not in the chart.
    uint32_t next;   // Slots, plus one. A bucket's list begins with the one put last.
    uint32_t previous;
} ChartItem;

// All zero but for `cell` is an empty one.
typedef struct {
    float cell; // The side of one.
    ARRAY(ChartItem) items;
    ARRAY(uint32_t) buckets; // The last is for what is larger than a cell.
} Chart;

// Growing may put every item again, at `tick`.
MUST_USE bool chart_reserve(Chart *chart, uint32_t slot_count, uint32_t tick);
void chart_free(Chart *chart);

void chart_put(Chart *chart, uint32_t slot, Vec2 centre, float reach, uint32_t tick);
void chart_remove(Chart *chart, uint32_t slot);

// Visits, perhaps more than once, each slot that meets `area` and was put at `since` or later.
typedef void ChartVisitor(void *context, uint32_t slot);
void chart_visit(const Chart *chart, Area area, uint32_t since, ChartVisitor *visit, void *context);
