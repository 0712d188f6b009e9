// Shares out a picture's draw list among its filtered subtrees, each of which is one item of the
// group around it. A picture with no filter has no groups, and costs one look at each node.
#pragma once

#include "client/draw/draw_list.h"
#include "client/draw/layout.h"

enum { GROUPS_MAX = 4096, GROUPS_DEPTH_MAX = 4 };

#define GROUPS_END UINT32_MAX

typedef struct {
    uint32_t top;   // An index of the picture.
    uint32_t outer; // The group that it is an item of.
    uint32_t depth;
    float alpha;    // Its top's, on the screen.
    uint32_t first; // An index of the draw list, or GROUPS_END.
} Group;

// All zero is an empty one. It keeps its memory from picture to picture.
typedef struct {
    ARRAY(Group) groups;     // If there are any, the first is the picture itself.
    ARRAY(uint32_t) of_node; // The innermost group that each node is drawn in.
    ARRAY(uint32_t) next;    // For each item, the next of its group, or GROUPS_END.
} Groups;

// Adds an ITEM_GROUP for each, and takes each one's alpha out of its nodes.
void groups_find(Groups *groups, Canvas *canvas, Layout *layout, DrawList *list);

// Puts an item of the sorted list in front of the others of its group, so go through the list
// backwards. `node` is the index of the node that it belongs to, if any.
void groups_link(Groups *groups, uint32_t position, DrawItem item, uint32_t node);

void groups_free(Groups *groups);
