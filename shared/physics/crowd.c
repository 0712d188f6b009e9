#include "shared/physics/crowd.h"

static void summarize_lane(Crowd *crowd, uint32_t index, int lane) {
    const TreeNode *node = &crowd->tree.items[index];
    const uint32_t child = node->children[lane];
    uint32_t categories = 0;
    uint32_t lowest = UINT32_MAX;
    if (child & TREE_LEAF) {
        categories = crowd->members.items[child & ~TREE_LEAF].category;
        lowest = crowd->members.items[child & ~TREE_LEAF].owner;
    } else if (node->low_x[lane] <= node->high_x[lane]) {
        const CrowdSummary *below = &crowd->summaries.items[child];
        for (int i = 0; i < BOUNDS_AT_ONCE; i++) {
            categories |= below->categories[i];
            lowest = below->lowest_owners[i] < lowest ? below->lowest_owners[i] : lowest;
        }
    }
    crowd->summaries.items[index].categories[lane] = categories;
    crowd->summaries.items[index].lowest_owners[lane] = lowest;
}

bool crowd_index(Crowd *crowd) {
    if (!array_reserve(&crowd->items, crowd->members.count)) {
        return false;
    }
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        const Vec2 position = crowd->members.items[i].position;
        crowd->items.items[i] = (TreeItem){{position, position}, i};
    }
    if (!tree_build(&crowd->tree, crowd->items.items, crowd->members.count) ||
        !array_reserve(&crowd->summaries, crowd->tree.count)) {
        return false;
    }
    for (uint32_t index = crowd->tree.count; index-- > 0;) { // Children come after their parents.
        for (int lane = 0; lane < BOUNDS_AT_ONCE; lane++) {
            summarize_lane(crowd, index, lane);
        }
    }
    return true;
}

// Orders by distance and then by owner, since the bits of a positive float rise with it.
static uint64_t rank_of(float distance_squared, uint32_t owner) {
    uint32_t bits;
    memcpy(&bits, &distance_squared, sizeof bits);
    return (uint64_t)bits << 32 | owner;
}

static uint64_t neighbor_rank(const Neighbor *neighbor) {
    return rank_of(neighbor->distance_squared, neighbor->member->owner);
}

typedef struct {
    const Crowd *crowd;
    const CrowdSearch *search;
    Neighbors *found;
    uint64_t worst; // The last rank that could still be among the found.
} Hunt;

static void admit(Hunt *hunt, Neighbor neighbor) {
    Neighbors *found = hunt->found;
    const uint64_t rank = neighbor_rank(&neighbor);
    found->count += found->count < hunt->search->most;
    uint32_t at = found->count - 1;
    for (; at > 0 && neighbor_rank(&found->items[at - 1]) > rank; at--) {
        found->items[at] = found->items[at - 1];
    }
    found->items[at] = neighbor;
    if (found->count == hunt->search->most) {
        hunt->worst = neighbor_rank(&found->items[found->count - 1]);
    }
}

static void visit(Hunt *hunt, uint32_t index) {
    const TreeNode *node = &hunt->crowd->tree.items[index];
    const CrowdSummary *summary = &hunt->crowd->summaries.items[index];
    const Vec2 center = hunt->search->center;
    float squares[BOUNDS_AT_ONCE];
    for (int lane = 0; lane < BOUNDS_AT_ONCE; lane++) {
        const float x = center.x - lesser(greater(center.x, node->low_x[lane]), node->high_x[lane]);
        const float y = center.y - lesser(greater(center.y, node->low_y[lane]), node->high_y[lane]);
        squares[lane] = x * x + y * y;
    }
    uint64_t ranks[BOUNDS_AT_ONCE];
    int lanes[BOUNDS_AT_ONCE];
    int count = 0;
    for (int lane = 0; lane < BOUNDS_AT_ONCE; lane++) {
        const uint64_t rank = rank_of(squares[lane], summary->lowest_owners[lane]);
        if (rank <= hunt->worst && summary->categories[lane] & hunt->search->category) {
            int at = count++;
            for (; at > 0 && ranks[at - 1] > rank; at--) {
                ranks[at] = ranks[at - 1];
                lanes[at] = lanes[at - 1];
            }
            ranks[at] = rank;
            lanes[at] = lane;
        }
    }
    hunt->found->work++;
    for (int i = 0; i < count && ranks[i] <= hunt->worst; i++) {
        const uint32_t child = node->children[lanes[i]];
        if (!(child & TREE_LEAF)) {
            visit(hunt, child);
        } else if ((uint32_t)ranks[i] != hunt->search->ignore) {
            admit(hunt,
                  (Neighbor){&hunt->crowd->members.items[child & ~TREE_LEAF], squares[lanes[i]]});
        }
    }
}

void crowd_find(const Crowd *crowd, const CrowdSearch *search, Neighbors *out) {
    REQUIRE(search->most >= 1 && search->most <= CROWD_NEIGHBORS_MAX);
    out->count = out->work = 0;
    if (crowd->tree.count > 0) {
        visit(&(Hunt){crowd, search, out, rank_of(search->radius * search->radius, UINT32_MAX)}, 0);
    }
}

size_t crowd_bytes(const Crowd *crowd) {
    return crowd->members.capacity * sizeof(CrowdMember) +
           crowd->items.capacity * sizeof(TreeItem) + crowd->tree.capacity * sizeof(TreeNode) +
           crowd->summaries.capacity * sizeof(CrowdSummary);
}

void crowd_free(Crowd *crowd) {
    array_free(&crowd->members);
    array_free(&crowd->items);
    array_free(&crowd->tree);
    array_free(&crowd->summaries);
}
