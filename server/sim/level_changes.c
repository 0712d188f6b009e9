#include "server/sim/level_changes.h"

#include "server/sim/level.h"

typedef struct {
    NodeId id;
    uint32_t count;
} Patch;

typedef struct {
    NodeId layer;
    IdMap cells;          // To the id of the patch that has each.
    ARRAY(Patch) patches; // In the order of the layer's children.
    uint32_t full_count;  // At least this many of the first have no room.
} Index;

struct LevelChanges {
    ARRAY(Index) indexes;
    IdMap by_layer;
};

// An object's index may pass LEVEL_CELL_MAX, and then runs on into rows that its layer never uses.
static uint32_t key_of(int32_t x, int32_t y) {
    return ((uint32_t)(y + LEVEL_CELL_MAX + 1) << 16) + (uint32_t)(x + LEVEL_CELL_MAX + 1);
}

static Status refuse_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for a map's changed tiles");
}

static void free_index(Index *index) {
    id_map_free(&index->cells);
    array_free(&index->patches);
}

static bool fill_index(Index *index, const Node *layer) {
    for (const Node *child = layer->first_child; child; child = child->next) {
        const Blob *declared = child->appearance.declared[DECLARED_TILES];
        Tiles patch;
        if (!tiles_is(declared, TILES_PATCH)) {
            continue;
        }
        if (!tiles_decode(declared, &patch) ||
            !array_push(&index->patches, (Patch){child->id, patch.change_count})) {
            return false;
        }
        for (uint32_t i = 0; i < patch.change_count; i++) {
            const TileChange change = patch.changes[i];
            if (!id_map_put(&index->cells, key_of(change.x, change.y), child->id)) {
                return false;
            }
        }
    }
    return true;
}

// NULL when memory runs out.
static Index *index_of(Scene *scene, const Node *layer) {
    if (!scene->level_changes) {
        scene->level_changes = calloc(1, sizeof *scene->level_changes);
    }
    LevelChanges *all = scene->level_changes;
    uint32_t place = 0;
    if (!all) {
        return NULL;
    }
    if (id_map_get(&all->by_layer, layer->id, &place)) {
        return &all->indexes.items[place];
    }
    Index index = {.layer = layer->id};
    place = all->indexes.count;
    if (!fill_index(&index, layer) || !array_reserve(&all->indexes, place + 1) ||
        !id_map_put(&all->by_layer, layer->id, place)) {
        free_index(&index);
        return NULL;
    }
    all->indexes.items[all->indexes.count++] = index;
    return &all->indexes.items[place];
}

// Reads the patch that has a cell, and gives the cell's place in it. Zero if there is none.
static NodeId open_patch(const Scene *scene, const Index *index, int32_t x, int32_t y, Tiles *patch,
                         uint32_t *place) {
    NodeId id = 0;
    const Node *node =
        id_map_get(&index->cells, key_of(x, y), &id) ? state_find_node(scene, id) : NULL;
    if (!node || !tiles_decode(node->appearance.declared[DECLARED_TILES], patch)) {
        return 0;
    }
    for (*place = 0; *place < patch->change_count; ++*place) {
        if (patch->changes[*place].x == x && patch->changes[*place].y == y) {
            return id;
        }
    }
    return 0;
}

static Status store_patch(Scene *scene, NodeId id, const Tiles *patch, Error *error) {
    Blob *blob = NULL;
    const Status status = tiles_encode(patch, &blob, error);
    if (status == STATUS_OK) {
        node_declare(scene, id, DECLARED_TILES, blob);
    }
    blob_release(blob);
    return status;
}

Status level_changes_get(Scene *scene, const Node *layer, int32_t x, int32_t y, uint32_t *gid,
                         Error *error) {
    if (!layer->first_child) {
        return STATUS_OK;
    }
    const Index *index = index_of(scene, layer);
    Tiles patch;
    uint32_t place = 0;
    if (index && open_patch(scene, index, x, y, &patch, &place)) {
        *gid = patch.changes[place].gid;
    }
    return index ? STATUS_OK : refuse_memory(error);
}

// Reads the first patch with room, which may be new. It is then the one at `full_count`.
static Status find_room(Scene *scene, Index *index, Tiles *patch, Error *error) {
    for (; index->full_count < index->patches.count; index->full_count++) {
        const Patch *open = &index->patches.items[index->full_count];
        const Node *node = open->count < TILES_PATCH_MAX ? state_find_node(scene, open->id) : NULL;
        if (node && tiles_decode(node->appearance.declared[DECLARED_TILES], patch) &&
            patch->change_count < TILES_PATCH_MAX) {
            return STATUS_OK;
        }
    }
    if (!array_reserve(&index->patches, index->patches.count + 1)) {
        return refuse_memory(error);
    }
    NodeId id = 0;
    const Status status = node_create(scene, index->layer, &id, error);
    if (status == STATUS_OK) {
        index->patches.items[index->patches.count++] = (Patch){id, 0};
        *patch = (Tiles){.kind = TILES_PATCH};
    }
    return status;
}

static Status add_change(Scene *scene, Index *index, TileChange change, Error *error) {
    if (index->cells.count >= LEVEL_CHANGES_MAX) {
        return error_set(error, STATUS_FULL,
                         "at most %d cells or objects of a layer may differ from its file; set "
                         "some back, or draw more of the level in Tiled",
                         LEVEL_CHANGES_MAX);
    }
    Tiles patch = {0};
    Status status = find_room(scene, index, &patch, error);
    if (status != STATUS_OK) {
        return status;
    }
    Patch *open = &index->patches.items[index->full_count];
    const uint32_t key = key_of(change.x, change.y);
    patch.changes[patch.change_count++] = change;
    status = id_map_put(&index->cells, key, open->id) ? store_patch(scene, open->id, &patch, error)
                                                      : refuse_memory(error);
    if (status == STATUS_OK) {
        open->count++;
        return STATUS_OK;
    }
    id_map_remove(&index->cells, key);
    if (open->count == 0) {
        node_remove(scene, open->id);
        index->patches.count--;
    }
    return status;
}

Status level_changes_put(Scene *scene, const Node *layer, TileChange change, Error *error) {
    Index *index = index_of(scene, layer);
    if (!index) {
        return refuse_memory(error);
    }
    Tiles patch;
    uint32_t place = 0;
    const NodeId id = open_patch(scene, index, change.x, change.y, &patch, &place);
    if (!id) {
        return add_change(scene, index, change, error);
    }
    patch.changes[place] = change;
    return store_patch(scene, id, &patch, error);
}

static void count_one_less(Scene *scene, Index *index, NodeId id) {
    Patch *patches = index->patches.items;
    uint32_t place = 0;
    while (patches[place].id != id) {
        place++;
    }
    index->full_count = place < index->full_count ? place : index->full_count;
    if (--patches[place].count == 0) {
        index->patches.count--;
        memmove(&patches[place], &patches[place + 1],
                (index->patches.count - place) * sizeof *patches);
        node_remove(scene, id);
    }
}

Status level_changes_drop(Scene *scene, const Node *layer, int32_t x, int32_t y, Error *error) {
    Index *index = index_of(scene, layer);
    if (!index) {
        return refuse_memory(error);
    }
    Tiles patch;
    uint32_t place = 0;
    const NodeId id = open_patch(scene, index, x, y, &patch, &place);
    if (!id) {
        return STATUS_OK;
    }
    patch.changes[place] = patch.changes[--patch.change_count];
    const Status status = patch.change_count ? store_patch(scene, id, &patch, error) : STATUS_OK;
    if (status == STATUS_OK) {
        id_map_remove(&index->cells, key_of(x, y));
        count_one_less(scene, index, id);
    }
    return status;
}

void level_changes_forget(Scene *scene, NodeId id) {
    LevelChanges *all = scene->level_changes;
    uint32_t place = 0;
    if (!all || !id_map_get(&all->by_layer, id, &place)) {
        return;
    }
    free_index(&all->indexes.items[place]);
    id_map_remove(&all->by_layer, id);
    const Index last = all->indexes.items[--all->indexes.count];
    if (place < all->indexes.count) {
        all->indexes.items[place] = last;
        const bool replaced = id_map_put(&all->by_layer, last.layer, place);
        REQUIRE(replaced); // The table has just shrunk, so it has no need to grow.
    }
}

void level_changes_free(Scene *scene) {
    LevelChanges *all = scene->level_changes;
    if (all) {
        for (uint32_t i = 0; i < all->indexes.count; i++) {
            free_index(&all->indexes.items[i]);
        }
        array_free(&all->indexes);
        id_map_free(&all->by_layer);
        free(all);
    }
}
