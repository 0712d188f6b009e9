#include "shared/physics/finder.h"

#include "shared/physics/ground.h"
#include "shared/physics/step.h"

enum { FEW_PIECES = 4, IDLE_STEPS_MAX = 600 };

// A leaf is this much larger than its body, and stretches to where the body is heading, so that
// most steps leave the hedge alone.
#define LEAF_MARGIN 2.0f
#define LEAF_SECONDS 0.25f
#define LEAF_STRETCH_MAX 48.0f

static float magnitude(Vec2 point) {
    return fabsf(point.x) + fabsf(point.y);
}

static Bounds grow(Bounds bounds, float by) {
    return (Bounds){{bounds.low.x - by, bounds.low.y - by},
                    {bounds.high.x + by, bounds.high.y + by}};
}

Bounds finder_pad(Bounds bounds, float scale) {
    return grow(bounds, 0.001f + 1e-6f * (scale + magnitude(bounds.low) + magnitude(bounds.high)));
}

Bounds finder_transform(Bounds bounds, Rotation rotation, Vec2 shift) {
    const Vec2 middle = vec2_scale(vec2_add(bounds.low, bounds.high), 0.5f);
    const Vec2 half = vec2_subtract(bounds.high, middle);
    const float along = fabsf(rotation.cosine);
    const float across = fabsf(rotation.sine);
    const Vec2 turned = {along * half.x + across * half.y, across * half.x + along * half.y};
    return finder_pad(bounds_around(vec2_add(shift, rotation_apply(rotation, middle)), turned),
                      magnitude(shift) + magnitude(middle));
}

static void forget_pieces(FinderEntry *entry) {
    if (entry->pieces) {
        array_free(&entry->pieces->nodes);
        free(entry->pieces);
    }
    entry->pieces = NULL;
    entry->measured = false;
}

void finder_free(World *world) {
    FinderIndex *finder = world->finder;
    if (!finder) {
        return;
    }
    for (uint32_t slot = 0; slot < finder->entries.count; slot++) {
        forget_pieces(&finder->entries.items[slot]);
    }
    array_free(&finder->entries);
    array_free(&finder->changed);
    array_free(&finder->bodies.nodes);
    array_free(&finder->hits);
    array_free(&finder->tolls);
    free(finder);
    world->finder = NULL;
}

size_t finder_bytes(const World *world) {
    const FinderIndex *finder = world->finder;
    if (!finder) {
        return 0;
    }
    size_t nodes = finder->bodies.nodes.capacity;
    for (uint32_t slot = 0; slot < finder->entries.count; slot++) {
        const Hedge *pieces = finder->entries.items[slot].pieces;
        nodes += pieces ? pieces->nodes.capacity : 0;
    }
    return sizeof *finder + nodes * sizeof(HedgeNode) +
           finder->entries.capacity * sizeof(FinderEntry) +
           finder->changed.capacity * sizeof(uint32_t) + finder->hits.capacity * sizeof(QueryHit) +
           finder->tolls.capacity * sizeof(FinderToll);
}

static bool cover_slots(FinderIndex *finder, uint32_t count) {
    if (!array_reserve(&finder->entries, count) || !array_reserve(&finder->changed, count)) {
        return false;
    }
    finder->entries.count = count;
    return true;
}

static void enqueue(FinderIndex *finder, uint32_t slot) {
    if (finder->indexed && !finder->entries.items[slot].waiting) {
        finder->entries.items[slot].waiting = true;
        finder->changed.items[finder->changed.count++] = slot;
    }
}

void finder_note(World *world, const Body *body, bool reshaped) {
    FinderIndex *finder = world->finder;
    const uint32_t slot = (uint32_t)(body - world->bodies.items);
    if (!cover_slots(finder, world->bodies.count)) {
        finder_free(world); // The next query starts afresh.
        return;
    }
    if (reshaped) {
        forget_pieces(&finder->entries.items[slot]);
    }
    enqueue(finder, slot);
}

void finder_stepped(World *world, const WorldScratch *scratch) {
    FinderIndex *finder = world->finder;
    if (++finder->idle_steps > IDLE_STEPS_MAX) {
        finder_free(world);
        return;
    }
    for (uint32_t i = 0; finder->indexed && i < scratch->motions.count; i++) {
        if (scratch->motions.items[i].slot < finder->entries.count) {
            enqueue(finder, scratch->motions.items[i].slot);
        }
    }
}

static bool measure(const World *world, const Body *body, FinderEntry *entry) {
    if (body->piece_count > FEW_PIECES) {
        entry->pieces = calloc(1, sizeof *entry->pieces);
        if (!entry->pieces) {
            return false;
        }
    }
    entry->local = BOUNDS_EMPTY;
    if (body->flags & BODY_TERRAIN) {
        const Bounds own = ground_bounds(ground_of(world, body));
        entry->local = own.low.x <= own.high.x ? finder_pad(own, 0) : (Bounds){0};
    }
    for (uint32_t number = 0; number < body->piece_count; number++) {
        PlacedPiece placed = body_piece(world, body, number);
        placed.position = (Vec2){0, 0};
        placed.rotation = ROTATION_NONE;
        const Bounds bounds = finder_pad(piece_bounds(&placed), 0);
        entry->local = bounds_join(entry->local, bounds);
        if (entry->pieces && !hedge_insert(entry->pieces, bounds, number)) {
            return false;
        }
    }
    entry->measured = true;
    return true;
}

static bool locate(const World *world, const Body *body, FinderEntry *entry) {
    if (!entry->measured && !measure(world, body, entry)) {
        return false;
    }
    entry->position = body->position;
    entry->rotation = body->rotation;
    if (body->flags & (BODY_CARRIED | BODY_TURNED)) {
        const Request *request = &world->requests.items[body->request - 1];
        Body turned = *body;
        body_set_angle(&turned, body->flags & BODY_TURNED ? request->angle : body->angle);
        entry->rotation = turned.rotation;
        entry->position = body->flags & BODY_CARRIED ? request->position : body->position;
    }
    entry->bounds = finder_transform(entry->local, entry->rotation, entry->position);
    return true;
}

static bool holds(Bounds outer, Bounds inner) {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y &&
           outer.high.x >= inner.high.x && outer.high.y >= inner.high.y;
}

static bool refresh(const World *world, FinderIndex *finder, uint32_t slot) {
    const Body *body = &world->bodies.items[slot];
    FinderEntry *entry = &finder->entries.items[slot];
    entry->waiting = false;
    if (body->owner && !locate(world, body, entry)) {
        return false;
    }
    if (entry->leaf) {
        const Bounds leaf = finder->bodies.nodes.items[entry->leaf].bounds;
        if (body->owner && holds(leaf, entry->bounds) &&
            holds(grow(entry->bounds, 2 * LEAF_STRETCH_MAX), leaf)) {
            return true;
        }
        hedge_remove(&finder->bodies, entry->leaf);
        entry->leaf = 0;
    }
    if (body->owner) {
        const Vec2 ahead = vec2_limit(vec2_scale(body->velocity, LEAF_SECONDS), LEAF_STRETCH_MAX);
        const Bounds now = grow(entry->bounds, LEAF_MARGIN);
        const Bounds later = {vec2_add(now.low, ahead), vec2_add(now.high, ahead)};
        entry->leaf = hedge_insert(&finder->bodies, bounds_join(now, later), slot);
    }
    return !body->owner || entry->leaf;
}

static FinderIndex *open_finder(World *world) {
    if (!world->finder) {
        world->finder = calloc(1, sizeof *world->finder);
    }
    if (!world->finder || !cover_slots(world->finder, world->bodies.count)) {
        finder_free(world);
        return NULL;
    }
    world->finder->idle_steps = 0;
    return world->finder;
}

const FinderEntry *finder_entry(World *world, BodyId id) {
    const Body *body = body_at(world, id);
    FinderIndex *finder = open_finder(world);
    if (!finder || !locate(world, body, &finder->entries.items[id - 1])) {
        finder_free(world);
        return NULL;
    }
    return &finder->entries.items[id - 1];
}

FinderIndex *finder_index(World *world) {
    FinderIndex *finder = open_finder(world);
    if (!finder) {
        return NULL;
    }
    if (!finder->indexed) {
        finder->indexed = true;
        for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
            enqueue(finder, slot);
        }
    }
    for (uint32_t i = 0; i < finder->changed.count; i++) {
        if (!refresh(world, finder, finder->changed.items[i])) {
            finder_free(world);
            return NULL;
        }
    }
    finder->changed.count = 0;
    return finder;
}
