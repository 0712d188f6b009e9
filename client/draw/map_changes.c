#include "client/draw/map_changes.h"

#include "shared/base/hash.h"

// Moves `*at`, which begins as `layer`, to the next of its children that is a patch.
static const Blob *next_patch(const Layout *layout, uint32_t layer, uint32_t *at) {
    while (++*at < layout->placed.count) {
        const PictureNode *node = layout->placed.items[*at].node;
        if (node->parent < layer || node->parent == PICTURE_NO_PARENT) {
            break;
        }
        const Blob *blob = node->appearance.declared[DECLARED_TILES];
        if (node->parent == layer && tiles_is(blob, TILES_PATCH)) {
            return blob;
        }
    }
    return NULL;
}

bool map_changes_exist(const Layout *layout, uint32_t index, uint64_t *hash) {
    bool exist = false;
    uint32_t at = index;
    *hash = 0;
    for (const Blob *patch; (patch = next_patch(layout, index, &at));) {
        *hash = hash_add(*hash, patch->hash);
        exist = true;
    }
    return exist;
}

static uint32_t *slot_of(const MapChanges *changes, int32_t x, int32_t y) {
    const uint32_t mask = changes->slots.count - 1;
    uint32_t *slots = changes->slots.items;
    const uintptr_t salt = (uintptr_t)changes; // Or a server could choose cells that collide.
    uint32_t slot = (uint32_t)hash_add(hash_add(salt, (uint32_t)x), (uint32_t)y) & mask;
    while (slots[slot] && (changes->changes.items[slots[slot] - 1].x != x ||
                           changes->changes.items[slots[slot] - 1].y != y)) {
        slot = (slot + 1) & mask;
    }
    return &slots[slot];
}

static MapBounds around(MapBounds a, MapBounds b) {
    if (a.max_x < a.min_x || b.max_x < b.min_x) {
        return a.max_x < a.min_x ? b : a;
    }
    return (MapBounds){SDL_min(a.min_x, b.min_x), SDL_min(a.min_y, b.min_y),
                       SDL_max(a.max_x, b.max_x), SDL_max(a.max_y, b.max_y)};
}

static void add(MapChanges *changes, TileChange change) {
    if (llabs(change.x) <= MAP_CELL_MAX && llabs(change.y) <= MAP_CELL_MAX &&
        array_push(&changes->changes, change) && change.gid) {
        changes->bounds =
            around(changes->bounds, (MapBounds){change.x, change.y, change.x, change.y});
    }
}

MapBounds map_changes_widen(const MapChanges *changes, MapBounds bounds) {
    return changes->changes.count ? around(bounds, changes->bounds) : bounds;
}

void map_changes_read(MapChanges *changes, const Layout *layout, uint32_t index, uint64_t hash) {
    changes->hash = hash;
    changes->bounds = (MapBounds){0, 0, -1, -1};
    changes->changes.count = changes->slots.count = 0;
    uint32_t at = index;
    for (const Blob *patch; (patch = next_patch(layout, index, &at));) {
        Tiles tiles;
        const uint32_t count = tiles_decode(patch, &tiles) ? tiles.change_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            add(changes, tiles.changes[i]);
        }
    }
    size_t size = TILES_PATCH_MAX;
    while (size < 4 * (size_t)changes->changes.count) {
        size *= 2;
    }
    if (!array_reserve(&changes->slots, size)) {
        changes->changes.count = 0;
        return;
    }
    changes->slots.count = (uint32_t)size;
    memset(changes->slots.items, 0, size * sizeof *changes->slots.items);
    for (uint32_t i = 0; i < changes->changes.count; i++) {
        *slot_of(changes, changes->changes.items[i].x, changes->changes.items[i].y) = i + 1;
    }
}

const TileChange *map_changes_find(const MapChanges *changes, int32_t x, int32_t y) {
    const uint32_t found = changes->changes.count ? *slot_of(changes, x, y) : 0;
    return found ? &changes->changes.items[found - 1] : NULL;
}

void map_changes_free(MapChanges *changes) {
    array_free(&changes->changes);
    array_free(&changes->slots);
}
