// The broad phase: active pieces against one another and against the tree, then the masks.
#include <inttypes.h>

#include "shared/physics/ground.h"
#include "shared/physics/joint_set.h"
#include "shared/physics/kernels.h"

// A dense pile has about four pairs for each piece. Far more means bodies heaped on one spot, for
// which time and memory would grow with the square.
enum { PAIRS_BASE_MAX = 1 << 16, PAIRS_PER_PIECE_MAX = 16, SHORT_RUN = 24 };
// Shapes that ignore one another cost little for each pair, but their pairs too grow with the
// square.
enum { GLANCES_BASE_MAX = 1 << 23, GLANCES_PER_PIECE_MAX = 64 };
enum { SMALL_TREE = BOUNDS_AT_ONCE * BOUNDS_AT_ONCE };

typedef struct {
    const World *world;
    WorldScratch *scratch;
    uint32_t room;
    int64_t glances_left;
    bool stopped;
    bool out_of_memory;
} Finder;

static inline void consider(Finder *finder, uint32_t first, uint32_t second) {
    WorldScratch *scratch = finder->scratch;
    if (--finder->glances_left < 0) {
        finder->stopped = true;
        return;
    }
    const Proxy *proxies = scratch->proxies.items;
    const Body *one = &finder->world->bodies.items[proxies[first].slot];
    const Body *other = &finder->world->bodies.items[proxies[second].slot];
    const bool solid = body_is_pushed_by(one, other) || body_is_pushed_by(other, one);
    if (one == other || !(solid || body_pair_is_reported(one, other))) {
        return;
    }
    if (one->flags & other->flags & BODY_JOINTED &&
        joint_set_forbids_contact(finder->world, one, other)) {
        return;
    }
    if (solid && one->flags & other->flags & BODY_ASLEEP) {
        return;
    }
    if (finder->room == 0) {
        finder->stopped = true;
        return;
    }
    finder->room--;
    const bool alike = !solid || one->flags & other->flags & BODY_DYNAMIC;
    const bool in_order = alike ? one->owner < other->owner : one->flags & BODY_DYNAMIC;
    // Which way round they are is a toss of a coin, so they are picked without a branch.
    const uint32_t ends[] = {first, second};
    const uint64_t owners[] = {one->owner, other->owner};
    const uint32_t b = ends[in_order];
    const Pair pair = {ends[!in_order], b, owners[in_order] << 32 | proxies[b].piece};
    const bool kept = !solid ? array_push(&scratch->sensor_pairs, pair)
                      : (one->flags | other->flags) & BODY_ASLEEP
                          ? array_push(&scratch->sleeper_pairs, pair)
                          : array_push(&scratch->found, pair);
    if (!kept) {
        finder->stopped = finder->out_of_memory = true;
    }
}

static bool consider_active(void *context, const GridPair *pairs, uint32_t count) {
    Finder *finder = context;
    const Proxy *proxies = finder->scratch->proxies.items;
    for (uint32_t i = 0; i < count; i++) {
        prefetch_record(&finder->world->bodies.items[proxies[pairs[i].first].slot]);
        prefetch_record(&finder->world->bodies.items[proxies[pairs[i].second].slot]);
    }
    for (uint32_t i = 0; i < count; i++) {
        consider(finder, pairs[i].first, pairs[i].second);
    }
    return !finder->stopped;
}

static void consider_still(Finder *finder, uint32_t proxy, PieceRef found) {
    WorldScratch *scratch = finder->scratch;
    if (!array_push(&scratch->proxies, (Proxy){found.slot, found.piece, 0})) {
        finder->stopped = finder->out_of_memory = true;
        return;
    }
    const uint32_t room = finder->room;
    consider(finder, proxy, scratch->proxies.count - 1);
    scratch->proxies.count -= finder->room == room;
}

static void consider_leaf(Finder *finder, uint32_t proxy, uint32_t leaf) {
    const PieceRef found = finder->world->roster.leaves.items[leaf];
    if (finder->world->bodies.items[found.slot].flags & BODY_SETTLED) {
        consider_still(finder, proxy, found);
    }
}

static inline bool covers(Bounds outer, Bounds inner) {
    return (outer.low.x <= inner.low.x) & (outer.low.y <= inner.low.y) &
           (outer.high.x >= inner.high.x) & (outer.high.y >= inner.high.y);
}

static inline bool overlaps(Bounds a, Bounds b) {
    return (a.low.x <= b.high.x) & (a.low.y <= b.high.y) & (a.high.x >= b.low.x) &
           (a.high.y >= b.low.y);
}

static void survey(const World *world, Bounds bounds, Vicinity *vicinity) {
    const Vec2 slack = vec2_scale(vec2_subtract(bounds.high, bounds.low), 0.75f);
    vicinity->region = (Bounds){vec2_subtract(bounds.low, slack), vec2_add(bounds.high, slack)};
    vicinity->count =
        tree_collect(&world->roster.tree, vicinity->region, vicinity->leaves, VICINITY_LEAVES_MAX);
}

// False if the tree has to be searched after all.
static inline bool find_in_vicinity(Finder *finder, uint32_t proxy, Vicinity *vicinity) {
    const Bounds bounds = finder->scratch->bounds.items[proxy];
    if (!covers(vicinity->region, bounds)) {
        survey(finder->world, bounds, vicinity);
    }
    if (vicinity->count > VICINITY_LEAVES_MAX) {
        return false;
    }
    uint32_t hits = 0;
    for (uint32_t i = 0; i < VICINITY_LEAVES_MAX; i++) {
        hits |= (uint32_t)overlaps(bounds, vicinity->leaves[i].bounds) << i;
    }
    for (hits &= (1U << vicinity->count) - 1; hits; hits &= hits - 1) {
        consider_leaf(finder, proxy, vicinity->leaves[__builtin_ctz(hits)].value);
    }
    return true;
}

static void search_tree(Finder *finder, uint32_t proxy) {
    TreeSearch search;
    tree_search(&search, &finder->world->roster.tree, finder->scratch->bounds.items[proxy]);
    for (uint32_t leaf; tree_next(&search, &leaf);) {
        consider_leaf(finder, proxy, leaf);
    }
}

// A search of a large tree is a chain of cache misses and wrong guesses at branches, so it costs
// more the larger the level. A vicinity holds for any piece, so no change of order can spoil one.
static bool find_in_large_tree(Finder *finder, Roster *roster) {
    const uint32_t count = finder->scratch->bounds.count;
    if (!array_reserve(&roster->vicinities, count)) {
        return false;
    }
    while (roster->vicinities.count < count) {
        roster->vicinities.items[roster->vicinities.count++].region = BOUNDS_EMPTY;
    }
    for (uint32_t i = 0; i < count && !finder->stopped; i++) {
        if (!find_in_vicinity(finder, i, &roster->vicinities.items[i])) {
            search_tree(finder, i);
        }
    }
    return true;
}

// Most pieces are nowhere near a small tree, which its root tells for many at once.
static bool find_in_small_tree(Finder *finder, const Tree *tree) {
    WorldScratch *scratch = finder->scratch;
    if (!array_reserve(&scratch->near_tree, scratch->bounds.count + 1)) {
        return false;
    }
    const uint32_t count = scratch->kernels->grid->find_near(
        tree->items, scratch->bounds.items, scratch->bounds.count, scratch->near_tree.items);
    for (uint32_t i = 0; i < count && !finder->stopped; i++) {
        search_tree(finder, scratch->near_tree.items[i]);
    }
    return true;
}

// False when memory runs out.
static bool find_settled(Finder *finder, Roster *roster) {
    if (roster->leaves.count > SMALL_TREE) {
        return find_in_large_tree(finder, roster);
    }
    return roster->tree.count == 0 || find_in_small_tree(finder, &roster->tree);
}

typedef struct {
    Finder *finder;
    uint32_t slot; // The terrain's.
    uint32_t proxy;
} GroundVisit;

static bool consider_ground(void *context, uint32_t number) {
    const GroundVisit *visit = context;
    consider_still(visit->finder, visit->proxy, (PieceRef){visit->slot, number});
    return !visit->finder->stopped;
}

static void find_on_ground(Finder *finder, const Ground *ground) {
    const WorldScratch *scratch = finder->scratch;
    const Body *bodies = finder->world->bodies.items;
    const Body *terrain = &bodies[ground->slot];
    const Bounds extent = ground_extent(finder->world, terrain);
    const uint32_t count = extent.low.x <= extent.high.x ? scratch->bounds.count : 0;
    for (uint32_t i = 0; i < count && !finder->stopped; i++) {
        const Body *body = &bodies[scratch->proxies.items[i].slot];
        if (overlaps(extent, scratch->bounds.items[i]) &&
            (body_is_pushed_by(body, terrain) || body_pair_is_reported(body, terrain))) {
            GroundVisit visit = {finder, ground->slot, i};
            ground_search(finder->world, terrain, scratch->bounds.items[i], consider_ground,
                          &visit);
        }
    }
}

static int compare_pairs(const void *left, const void *right) {
    const Pair *a = left;
    const Pair *b = right;
    if (a->a != b->a) {
        return a->a < b->a ? -1 : 1;
    }
    return (a->key_b > b->key_b) - (a->key_b < b->key_b);
}

// Proxies are already in order of key, so pairs are dealt out by `a`, and each run kept in order.
static bool sort_pairs(WorldScratch *scratch) {
    const uint32_t count = scratch->solid_pairs.count = scratch->found.count;
    const uint32_t proxy_count = scratch->proxies.count;
    if (count == 0) {
        return true;
    }
    if (!array_reserve(&scratch->solid_pairs, count) ||
        !array_reserve(&scratch->pair_ends, proxy_count)) {
        return false;
    }
    const Pair *found = scratch->found.items;
    Pair *sorted = scratch->solid_pairs.items;
    uint32_t *ends = scratch->pair_ends.items;
    memset(ends, 0, proxy_count * sizeof *ends);
    uint32_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t length = ++ends[found[i].a];
        longest = length > longest ? length : longest;
    }
    for (uint32_t i = 0, total = 0; i < proxy_count; i++) {
        const uint32_t length = ends[i];
        ends[i] = total;
        total += length;
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[ends[found[i].a]++] = found[i];
    }
    for (uint32_t i = 0, start = 0; longest > SHORT_RUN && i < proxy_count; start = ends[i++]) {
        if (ends[i] - start > SHORT_RUN) {
            qsort(sorted + start, ends[i] - start, sizeof *sorted, compare_pairs);
        }
    }
    for (uint32_t i = 1; i < count; i++) {
        const Pair pair = sorted[i];
        uint32_t at = i;
        for (; at > 0 && (sorted[at - 1].a == pair.a) & (sorted[at - 1].key_b > pair.key_b); at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = pair;
    }
    return true;
}

static void note_strays(WorldScratch *scratch, const Pair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t b = scratch->proxies.items[pairs[i].b].motion;
        prefetch_ahead(&scratch->motions, b);
        motion_may_stray(scratch, scratch->proxies.items[pairs[i].a].motion);
        motion_may_stray(scratch, b);
    }
}

Status pairs_find(Step *step, Error *error) {
    WorldScratch *scratch = step->scratch;
    const uint32_t pieces = step->world->geometry.pieces.count - step->world->unused_pieces;
    const uint32_t limit = PAIRS_BASE_MAX + PAIRS_PER_PIECE_MAX * pieces;
    const int64_t glances = GLANCES_BASE_MAX + GLANCES_PER_PIECE_MAX * (int64_t)pieces;
    Finder finder = {
        .world = step->world, .scratch = scratch, .room = limit, .glances_left = glances};
    scratch->found.count = scratch->sensor_pairs.count = scratch->sleeper_pairs.count = 0;
    if (!grid_find_pairs(&scratch->grid, scratch->kernels->grid, scratch->bounds.items,
                         scratch->bounds.count, consider_active, &finder) ||
        !find_settled(&finder, &step->world->roster)) {
        return STATUS_NO_MEMORY;
    }
    for (uint32_t i = 0; i < step->world->grounds.count; i++) {
        find_on_ground(&finder, &step->world->grounds.items[i]);
    }
    if (finder.glances_left < 0) {
        return error_set(error, STATUS_FULL,
                         "over %" PRId64 " pairs of shapes overlap, counting those that ignore one "
                         "another; spread the bodies out, or use fewer",
                         glances);
    }
    if (finder.stopped && !finder.out_of_memory) {
        return error_set(error, STATUS_FULL,
                         "over %" PRIu32 " pairs of shapes overlap; spread the bodies out, or set "
                         "`collides` and `contacts` so that they ignore one another",
                         limit);
    }
    if (finder.stopped || !sort_pairs(scratch)) {
        return STATUS_NO_MEMORY;
    }
    note_strays(scratch, scratch->solid_pairs.items, scratch->solid_pairs.count);
    note_strays(scratch, scratch->sleeper_pairs.items, scratch->sleeper_pairs.count);
    return STATUS_OK;
}
