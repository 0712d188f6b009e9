// What is to be drawn, sorted by space, then z, then tree order, in time linear in its length.
#pragma once

#include "client/draw/canvas.h"
#include "shared/base/array.h"

typedef enum { ITEM_NODE, ITEM_SWARM, ITEM_GROUP, ITEM_MAP } DrawKind;

typedef struct {
    uint64_t key;
    DrawKind kind;
    uint32_t index; // Among things of its kind.
} DrawItem;

// All zero is an empty one. It keeps its memory from picture to picture.
typedef struct {
    ARRAY(DrawItem) items;
    ARRAY(DrawItem) spare;
} DrawList;

// Items with equal keys keep the order in which they were added.
static inline uint64_t draw_list_key(Space space, float z, uint32_t tree_index) {
    const float never_negative_zero = z + 0.0F;
    uint32_t bits;
    memcpy(&bits, &never_negative_zero, sizeof bits);
    bits = bits >> 31 ? ~bits : bits | 1U << 31; // Now they compare as the floats do.
    return (uint64_t)space << 56 | (uint64_t)bits << 24 | (tree_index & 0xFFFFFF);
}

// When memory runs out, the item is left out, or the list is left unsorted.
static inline void draw_list_add(DrawList *list, DrawItem item) {
    (void)array_push(&list->items, item);
}

void draw_list_sort(DrawList *list);
void draw_list_free(DrawList *list);
