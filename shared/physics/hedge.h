// A balanced binary tree of boxes that, unlike a Tree, is edited one leaf at a time.
#pragma once

#include "shared/base/array.h"
#include "shared/physics/bounds.h"

typedef struct {
    Bounds bounds;
    uint32_t parent;      // In a free node, the next free one.
    uint32_t children[2]; // A leaf has its value first.
    uint32_t height;      // Zero for a leaf.
} HedgeNode;

// All zero is an empty one. Node zero stands for none.
typedef struct {
    ARRAY(HedgeNode) nodes;
    uint32_t root;
    uint32_t first_free;
} Hedge;

// What a search looks for: all that touches a box or, for a ray, a box's path.
typedef struct {
    Bounds bounds;
    bool is_ray;
    Vec2 direction; // Of length 1, or zero.
    double reach;   // How far the box goes. A visitor may lessen it; below zero ends the search.
} HedgeProbe;

typedef void HedgeVisitor(void *context, uint32_t value);

uint32_t hedge_insert(Hedge *hedge, Bounds bounds, uint32_t value); // Its leaf; 0 without memory.
void hedge_remove(Hedge *hedge, uint32_t leaf);

// How far the probe goes before it touches `bounds`: infinity if never. Larger bounds are never
// reached later.
double hedge_entry(const HedgeProbe *probe, Bounds bounds);

// Visits each leaf within the probe's reach, tending to take the nearer first.
void hedge_search(const Hedge *hedge, const HedgeProbe *probe, HedgeVisitor *visit, void *context);
