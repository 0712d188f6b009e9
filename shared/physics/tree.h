// A tree of boxes, eight to a node, for things that stay put. It is built whole and never edited.
#pragma once

#include "shared/base/array.h"
#include "shared/physics/bounds.h"

#define TREE_LEAF 0x80000000U

enum { TREE_DEPTH_MAX = 11 }; // 8^11 is more leaves than an index can name.

typedef struct {
    Bounds bounds;
    uint32_t value; // Below TREE_LEAF.
} TreeItem;

typedef struct {
    float low_x[BOUNDS_AT_ONCE];
    float low_y[BOUNDS_AT_ONCE];
    float high_x[BOUNDS_AT_ONCE];
    float high_y[BOUNDS_AT_ONCE];
    uint32_t children[BOUNDS_AT_ONCE]; // A node's index, or TREE_LEAF with an item's value.
} TreeNode;

typedef ARRAY(TreeNode) Tree; // The root comes first.

typedef struct {
    const TreeNode *nodes;
    Bounds bounds;
    uint32_t count;
    uint32_t waiting[TREE_DEPTH_MAX * BOUNDS_AT_ONCE];
} TreeSearch;

// Replaces what the tree held, and reorders `items`. False when memory runs out.
MUST_USE bool tree_build(Tree *tree, TreeItem *items, uint32_t count);

// Gives the items that overlap or touch the finite `bounds`, and returns how many. If there are
// over `most`, it gives that many and returns one more.
uint32_t tree_collect(const Tree *tree, Bounds bounds, TreeItem *items, uint32_t most);

// `bounds` must be finite.
static inline void tree_search(TreeSearch *search, const Tree *tree, Bounds bounds) {
    search->nodes = tree->items;
    search->bounds = bounds;
    search->count = tree->count > 0;
    search->waiting[0] = 0;
}

// Gives the value of each item that overlaps or touches the bounds, in no useful order.
static inline bool tree_next(TreeSearch *search, uint32_t *value) {
    while (search->count > 0) {
        const uint32_t child = search->waiting[--search->count];
        if (child & TREE_LEAF) {
            *value = child & ~TREE_LEAF;
            return true;
        }
        const TreeNode *node = &search->nodes[child];
        uint32_t hits = bounds_overlap_eight(search->bounds, node->low_x, node->low_y, node->high_x,
                                             node->high_y);
        for (; hits; hits &= hits - 1) {
            search->waiting[search->count++] = node->children[__builtin_ctz(hits)];
        }
    }
    return false;
}
