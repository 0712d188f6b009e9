// The objects of a layer that are drawn, in their order, under a tree of boxes, so that those in
// sight are found without a look at the rest.
#pragma once

#include "shared/tiled/placement.h"

// All zero is an empty one.
typedef struct {
    const MapObject **objects;
    uint32_t count;
    uint32_t leaves; // A power of two, no less than `count`.
    // In the map's pixels. Box 1 is around all; box n is around boxes 2n and 2n + 1, and box
    // `leaves` + i around object i.
    MapRect *boxes;
} MapPlan;

// One for each layer. False for no memory; they must be destroyed either way.
MUST_USE bool map_plans_create(const Placement *placement, MapPlan **out);
void map_plans_destroy(MapPlan *plans, uint32_t count); // Accepts NULL.

// The first object from `from` on that may meet `sight`, or else `count`. Adds to `*visits` the
// number of boxes that it looked at.
uint32_t map_plan_next(const MapPlan *plan, MapRect sight, uint32_t from, uint32_t *visits);
