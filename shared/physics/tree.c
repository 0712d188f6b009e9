#include "shared/physics/tree.h"

#include "shared/base/hash.h"

static float middle(const TreeItem *item, bool by_x) {
    return by_x ? item->bounds.low.x + item->bounds.high.x
                : item->bounds.low.y + item->bounds.high.y;
}

static bool is_wider_than_tall(const TreeItem *items, uint32_t count) {
    Bounds spread = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        const Vec2 point = {middle(&items[i], true), middle(&items[i], false)};
        spread = bounds_join(spread, (Bounds){point, point});
    }
    return spread.high.x - spread.low.x > spread.high.y - spread.low.y;
}

// Brings the `wanted` lowest items along the longer axis to the front, by quickselect.
static void divide(TreeItem *items, uint32_t count, uint32_t wanted) {
    const bool by_x = is_wider_than_tall(items, count);
    int64_t first = 0;
    int64_t last = (int64_t)count - 1;
    uint64_t dice = count;
    while (first < last) {
        dice = hash_add(dice, 0);
        const float pivot =
            middle(&items[first + (int64_t)(dice % (uint64_t)(last - first + 1))], by_x);
        int64_t left = first;
        int64_t right = last;
        while (left <= right) {
            while (middle(&items[left], by_x) < pivot) {
                left++;
            }
            while (middle(&items[right], by_x) > pivot) {
                right--;
            }
            if (left <= right) {
                const TreeItem held = items[left];
                items[left++] = items[right];
                items[right--] = held;
            }
        }
        if (wanted <= right) {
            last = right;
        } else if (wanted >= left) {
            first = left;
        } else {
            return;
        }
    }
}

// Reorders the items so that each run of `group` lies close together.
static void cluster(TreeItem *items, uint32_t count, uint32_t group) {
    if (count > group) {
        const uint32_t half = (count + group - 1) / group / 2 * group;
        divide(items, count, half);
        cluster(items, half, group);
        cluster(items + half, count - half, group);
    }
}

static float longest_side(Bounds bounds) {
    return greater(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y);
}

// A level's outer walls would stretch every node above them, and draw in searches from far away.
// This brings items of that order of size to the front, and counts them.
static uint32_t separate_giants(TreeItem *items, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += longest_side(items[i].bounds);
    }
    uint32_t giants = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (longest_side(items[i].bounds) * (float)count > 16 * sum) {
            const TreeItem held = items[giants];
            items[giants++] = items[i];
            items[i] = held;
        }
    }
    return giants;
}

// The first `apart` items, if any, get a lane to themselves.
static bool build_node(Tree *tree, TreeItem *items, uint32_t count, uint32_t apart) {
    const uint32_t index = tree->count;
    if (!array_push(tree, (TreeNode){0})) {
        return false;
    }
    uint32_t group = 1;
    while ((uint64_t)group * (BOUNDS_AT_ONCE - (apart > 0 ? 1U : 0U)) < count - apart) {
        group *= BOUNDS_AT_ONCE;
    }
    cluster(items + apart, count - apart, group);
    for (uint32_t lane = 0, first = 0; lane < BOUNDS_AT_ONCE; lane++) {
        const uint32_t share = count - first < group ? count - first : group;
        const uint32_t size = lane == 0 && apart > 0 ? apart : share;
        Bounds bounds = BOUNDS_EMPTY;
        for (uint32_t i = first; i < first + size; i++) {
            bounds = bounds_join(bounds, items[i].bounds);
        }
        TreeNode *node = &tree->items[index];
        node->low_x[lane] = bounds.low.x;
        node->low_y[lane] = bounds.low.y;
        node->high_x[lane] = bounds.high.x;
        node->high_y[lane] = bounds.high.y;
        node->children[lane] = size == 1 ? items[first].value | TREE_LEAF : tree->count;
        if (size > 1 && !build_node(tree, items + first, size, 0)) {
            return false;
        }
        first += size;
    }
    return true;
}

bool tree_build(Tree *tree, TreeItem *items, uint32_t count) {
    tree->count = 0;
    return count == 0 || build_node(tree, items, count, separate_giants(items, count));
}

uint32_t tree_collect(const Tree *tree, Bounds bounds, TreeItem *items, uint32_t most) {
    uint32_t count = 0;
    TreeSearch search;
    tree_search(&search, tree, bounds);
    while (search.count > 0) {
        const TreeNode *node = &tree->items[search.waiting[--search.count]];
        uint32_t hits =
            bounds_overlap_eight(bounds, node->low_x, node->low_y, node->high_x, node->high_y);
        for (; hits; hits &= hits - 1) {
            const int i = __builtin_ctz(hits);
            if (!(node->children[i] & TREE_LEAF)) {
                search.waiting[search.count++] = node->children[i];
            } else if (count == most) {
                return most + 1;
            } else {
                items[count++] = (TreeItem){
                    {{node->low_x[i], node->low_y[i]}, {node->high_x[i], node->high_y[i]}},
                    node->children[i] & ~TREE_LEAF};
            }
        }
    }
    return count;
}
