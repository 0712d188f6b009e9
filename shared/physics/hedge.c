#include "shared/physics/hedge.h"

static float girth(Bounds bounds) {
    return (bounds.high.x - bounds.low.x) + (bounds.high.y - bounds.low.y);
}

static uint32_t take_node(Hedge *hedge) {
    const uint32_t index = hedge->first_free;
    if (!index) {
        return hedge->nodes.count++;
    }
    hedge->first_free = hedge->nodes.items[index].parent;
    return index;
}

static void give_back(Hedge *hedge, uint32_t index) {
    hedge->nodes.items[index].parent = hedge->first_free;
    hedge->first_free = index;
}

// Puts `heir` under `parent`, where `old` was.
static void succeed(Hedge *hedge, uint32_t parent, uint32_t old, uint32_t heir) {
    HedgeNode *nodes = hedge->nodes.items;
    nodes[heir].parent = parent;
    if (parent) {
        nodes[parent].children[nodes[parent].children[1] == old] = heir;
    } else {
        hedge->root = heir;
    }
}

static void refit(HedgeNode *nodes, uint32_t index) {
    const HedgeNode *a = &nodes[nodes[index].children[0]];
    const HedgeNode *b = &nodes[nodes[index].children[1]];
    nodes[index].bounds = bounds_join(a->bounds, b->bounds);
    nodes[index].height = 1 + (a->height > b->height ? a->height : b->height);
}

// A child may outgrow its sibling by this much. Strict balance would tear neighbours apart.
enum { LEAN_MAX = 4 };

// Trades a child for one of its sibling's children, where that makes the sibling's box smaller or
// is needed for balance.
static void improve(Hedge *hedge, uint32_t index) {
    HedgeNode *nodes = hedge->nodes.items;
    float best_gain = 0;
    uint32_t sinking = 0;
    uint32_t rising = 0;
    for (int side = 0; side < 2; side++) {
        const uint32_t child = nodes[index].children[side];
        const HedgeNode *sibling = &nodes[nodes[index].children[!side]];
        for (int i = 0; sibling->height > 0 && i < 2; i++) {
            const HedgeNode *up = &nodes[sibling->children[i]];
            const HedgeNode *kept = &nodes[sibling->children[!i]];
            const int own = (int)nodes[child].height;
            const int joined = 1 + (own > (int)kept->height ? own : (int)kept->height);
            float gain =
                girth(sibling->bounds) - girth(bounds_join(nodes[child].bounds, kept->bounds));
            if (sibling->height > nodes[child].height + LEAN_MAX) {
                gain = up->height >= kept->height ? INFINITY : 0;
            } else if (abs(own - (int)kept->height) > LEAN_MAX ||
                       abs(joined - (int)up->height) > LEAN_MAX) {
                gain = 0;
            }
            if (gain > best_gain) {
                best_gain = gain;
                sinking = child;
                rising = sibling->children[i];
            }
        }
    }
    if (sinking) {
        const uint32_t sibling = nodes[rising].parent;
        succeed(hedge, index, sinking, rising);
        succeed(hedge, sibling, rising, sinking);
        refit(nodes, sibling);
    }
}

static void mend_upwards(Hedge *hedge, uint32_t index) {
    for (; index; index = hedge->nodes.items[index].parent) {
        improve(hedge, index);
        refit(hedge->nodes.items, index);
    }
}

// The least that the boxes would grow in all, with `bounds` put at or below this node.
static float cost_below(const HedgeNode *node, Bounds bounds) {
    const float joined = girth(bounds_join(node->bounds, bounds));
    return node->height == 0 ? joined : joined - girth(node->bounds) + girth(bounds);
}

static float distance_between_middles(Bounds a, Bounds b) {
    const Vec2 gap = vec2_subtract(vec2_add(a.low, a.high), vec2_add(b.low, b.high));
    return vec2_dot(gap, gap);
}

static uint32_t choose_sibling(const Hedge *hedge, Bounds bounds) {
    const HedgeNode *nodes = hedge->nodes.items;
    uint32_t index = hedge->root;
    while (nodes[index].height > 0) {
        const HedgeNode *a = &nodes[nodes[index].children[0]];
        const HedgeNode *b = &nodes[nodes[index].children[1]];
        const float by_a = cost_below(a, bounds);
        const float by_b = cost_below(b, bounds);
        if (nodes[index].height <= LEAN_MAX && girth(nodes[index].bounds) < lesser(by_a, by_b)) {
            break;
        }
        const bool second = by_a != by_b ? by_b < by_a
                                         : distance_between_middles(b->bounds, bounds) <
                                               distance_between_middles(a->bounds, bounds);
        index = nodes[index].children[second];
    }
    return index;
}

uint32_t hedge_insert(Hedge *hedge, Bounds bounds, uint32_t value) {
    if (!array_reserve(&hedge->nodes, (size_t)hedge->nodes.count + 3)) {
        return 0;
    }
    hedge->nodes.count += hedge->nodes.count == 0;
    HedgeNode *nodes = hedge->nodes.items;
    const uint32_t leaf = take_node(hedge);
    nodes[leaf] = (HedgeNode){.bounds = bounds, .children = {value}};
    if (!hedge->root) {
        hedge->root = leaf;
        return leaf;
    }
    const uint32_t sibling = choose_sibling(hedge, bounds);
    const uint32_t fork = take_node(hedge);
    nodes[fork] = (HedgeNode){.children = {sibling, leaf}};
    succeed(hedge, nodes[sibling].parent, sibling, fork);
    nodes[sibling].parent = nodes[leaf].parent = fork;
    mend_upwards(hedge, fork);
    return leaf;
}

void hedge_remove(Hedge *hedge, uint32_t leaf) {
    HedgeNode *nodes = hedge->nodes.items;
    const uint32_t fork = nodes[leaf].parent;
    give_back(hedge, leaf);
    if (!fork) {
        hedge->root = 0;
        return;
    }
    const uint32_t above = nodes[fork].parent;
    succeed(hedge, above, fork, nodes[fork].children[nodes[fork].children[0] == leaf]);
    give_back(hedge, fork);
    mend_upwards(hedge, above);
}

typedef struct {
    double enter;
    double leave;
} Passage;

// Keeps the part of the passage in which the probe has moved from `least` to `most` on one axis.
static void narrow(Passage *passage, double least, double most, double direction) {
    if (direction == 0) {
        passage->leave = least <= 0 && most >= 0 ? passage->leave : -1;
        return;
    }
    const double enter = (direction > 0 ? least : most) / direction;
    const double leave = (direction > 0 ? most : least) / direction;
    passage->enter = enter > passage->enter ? enter : passage->enter;
    passage->leave = leave < passage->leave ? leave : passage->leave;
}

double hedge_entry(const HedgeProbe *probe, Bounds bounds) {
    const Bounds own = probe->bounds;
    if (!probe->is_ray) {
        return own.low.x <= bounds.high.x && own.high.x >= bounds.low.x &&
                       own.low.y <= bounds.high.y && own.high.y >= bounds.low.y
                   ? 0
                   : HUGE_VAL;
    }
    Passage passage = {0, HUGE_VAL};
    narrow(&passage, (double)bounds.low.x - (double)own.high.x,
           (double)bounds.high.x - (double)own.low.x, (double)probe->direction.x);
    narrow(&passage, (double)bounds.low.y - (double)own.high.y,
           (double)bounds.high.y - (double)own.low.y, (double)probe->direction.y);
    return passage.enter <= passage.leave ? passage.enter : HUGE_VAL;
}

typedef struct {
    const HedgeNode *nodes;
    const HedgeProbe *probe;
    HedgeVisitor *visit;
    void *context;
} Search;

static void descend(const Search *search, const HedgeNode *node) {
    if (node->height == 0) {
        search->visit(search->context, node->children[0]);
        return;
    }
    const HedgeNode *children[] = {&search->nodes[node->children[0]],
                                   &search->nodes[node->children[1]]};
    const double entries[] = {hedge_entry(search->probe, children[0]->bounds),
                              hedge_entry(search->probe, children[1]->bounds)};
    const bool first = entries[1] < entries[0];
    if (entries[first] <= search->probe->reach) {
        descend(search, children[first]);
    }
    if (entries[!first] <= search->probe->reach) {
        descend(search, children[!first]);
    }
}

void hedge_search(const Hedge *hedge, const HedgeProbe *probe, HedgeVisitor *visit, void *context) {
    const HedgeNode *nodes = hedge->nodes.items;
    if (hedge->root && hedge_entry(probe, nodes[hedge->root].bounds) <= probe->reach) {
        descend(&(Search){nodes, probe, visit, context}, &nodes[hedge->root]);
    }
}
