#include "server/sim/level_reload.h"

#include "server/sim/level_reload_parts.h"
#include "shared/base/utf8.h"
#include "shared/node/tiles.h"
#include "shared/tiled/scenery.h"

typedef ARRAY(LevelPart) LevelParts;

static Status refuse_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory to reload a map");
}

// In tree order, so that the ids of new nodes depend on no slot.
static bool list_parts(const Scene *scene, LevelParts *out) {
    for (const Node *node = scene->root; node; node = state_next_in_scene(scene, node)) {
        const LevelPart part = level_part(scene, node->id);
        if (part.level && !array_push(out, part)) {
            return false;
        }
    }
    return true;
}

// A map that is gone is left for the restore to name.
static bool has_changed(const Level *level, const LevelSet *levels) {
    const Level *now = level ? level_set_find_file(levels, level->map->path) : NULL;
    return now && now->hash != level->hash;
}

bool level_reload_is_needed(const Scene *scene, const LevelSet *levels) {
    for (const Node *node = scene->root; node; node = state_next_in_scene(scene, node)) {
        if (has_changed(level_part(scene, node->id).level, levels)) {
            return true;
        }
    }
    return false;
}

static void remove_patches(Scene *scene, NodeId layer) {
    for (NodeId child = node_first_child(scene, layer), next = 0; child; child = next) {
        next = node_next_sibling(scene, child);
        if (level_is_patch(scene, child)) {
            node_remove(scene, child);
        }
    }
}

Status level_reload_strip(Scene *scene, const LevelSet *levels, Error *error) {
    LevelParts parts = {0};
    Status status = list_parts(scene, &parts) ? STATUS_OK : refuse_memory(error);
    for (uint32_t i = 0; i < parts.count && status == STATUS_OK; i++) {
        const LevelPart part = parts.items[i];
        if (has_changed(part.level, levels)) {
            remove_patches(scene, part.node);
            node_declare(scene, part.node, DECLARED_TILES, NULL);
            status = part.layer ? STATUS_OK : level_reload_strip_solids(scene, part, error);
        }
    }
    array_free(&parts);
    return status;
}

static bool is_rebuilt(const LevelReload *reload) {
    return reload->before->hash != reload->after->hash;
}

static uint32_t index_before(const LevelReload *reload, LevelPart part) {
    return (uint32_t)(part.layer - reload->before->map->layers);
}

static void pair_layers_by(LevelReload *reload, bool by_id, bool by_name) {
    const Map *before = reload->before->map, *after = reload->after->map;
    for (uint32_t i = 0; i < before->layer_count; i++) {
        const MapLayer *old = &before->layers[i];
        for (uint32_t j = 0; reload->successors[i] == LAYER_NONE && j < after->layer_count; j++) {
            const MapLayer *layer = &after->layers[j];
            if (reload->forerunners[j] == LAYER_NONE && layer->kind == old->kind &&
                (!by_id || (old->id != 0 && layer->id == old->id)) &&
                (!by_name || strcmp(layer->name, old->name) == 0)) {
                reload->successors[i] = j;
                reload->forerunners[j] = i;
            }
        }
    }
}

// Tiled keeps a layer's id as it is renamed or moved. A file from elsewhere may have only names.
static void pair_layers(LevelReload *reload) {
    for (uint32_t i = 0; i < MAP_LAYERS_MAX; i++) {
        reload->successors[i] = reload->forerunners[i] = is_rebuilt(reload) ? LAYER_NONE : i;
    }
    pair_layers_by(reload, true, false);
    pair_layers_by(reload, false, true);
}

static Status name_layer(const LevelReload *reload, NodeId id, uint32_t index, Error *error) {
    char name[NODE_NAME_BYTES_MAX + 1];
    utf8_copy(name, sizeof name, reload->after->map->layers[index].name);
    return node_set_name(reload->scene, id, name, error);
}

// What the file has not changed stays as the rules left it.
static void take_look(Scene *scene, NodeId id, const Appearance *before, const Appearance *after) {
    node_declare(scene, id, DECLARED_TILES, after->declared[DECLARED_TILES]);
    if (before->numbers[NUMBER_ALPHA] != after->numbers[NUMBER_ALPHA]) {
        state_store(scene, state_node(scene, id), NUMBER_ALPHA,
                    (double)after->numbers[NUMBER_ALPHA]);
    }
    if (before->words[WORD_FLAGS] != after->words[WORD_FLAGS]) {
        node_set_hidden(scene, id, after->words[WORD_FLAGS] & FLAG_HIDDEN);
    }
}

static Status follow_look(const LevelReload *reload, LevelPart part, Error *error) {
    if (!part.layer) {
        take_look(reload->scene, part.node, reload->looks_before, reload->looks_after);
        return STATUS_OK;
    }
    const uint32_t old = index_before(reload, part), index = reload->successors[old];
    if (index == LAYER_NONE) {
        return STATUS_OK;
    }
    take_look(reload->scene, part.node, &reload->looks_before[old + 1],
              &reload->looks_after[index + 1]);
    return strcmp(part.layer->name, reload->after->map->layers[index].name) == 0
               ? STATUS_OK
               : name_layer(reload, part.node, index, error);
}

static bool has_same_layers(const LevelReload *reload) {
    const Map *before = reload->before->map, *after = reload->after->map;
    bool is_same = before->layer_count == after->layer_count;
    for (uint32_t i = 0; is_same && i < before->layer_count; i++) {
        is_same = reload->successors[i] == i && before->layers[i].parent == after->layers[i].parent;
    }
    return is_same;
}

// What the rules put in a map or a group was in front of its layers, and stays so.
static Status raise_guests(const LevelReload *reload, NodeId parent, Error *error) {
    const Node *was = state_find_node(reload->original, parent);
    Status status = STATUS_OK;
    for (const Node *child = was ? was->first_child : NULL; child && status == STATUS_OK;
         child = child->next) {
        const LevelPart part = level_part(reload->original, child->id);
        if (!(part.layer && part.level == reload->before) &&
            node_exists(reload->scene, child->id)) {
            status = node_set_parent(reload->scene, child->id, parent, error);
        }
    }
    return status;
}

static Status add_layer(const LevelReload *reload, NodeId parent, uint32_t index, NodeId *out,
                        Error *error) {
    const Status status = node_create(reload->scene, parent, out, error);
    if (status != STATUS_OK) {
        return status;
    }
    const Appearance plain = appearance_default();
    take_look(reload->scene, *out, &plain, &reload->looks_after[index + 1]);
    return name_layer(reload, *out, index, error);
}

// A layer that the rules have removed, or given another parent, is left as it is.
static Status arrange_layers(const LevelReload *reload, LevelPart map, Error *error) {
    const Map *before = reload->before->map, *after = reload->after->map;
    NodeId old_nodes[MAP_LAYERS_MAX + 1] = {map.node}; // In both, the layers follow the map.
    NodeId nodes[MAP_LAYERS_MAX + 1] = {map.node};
    level_find_layers(reload->original, map, old_nodes + 1);
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < after->layer_count && status == STATUS_OK; i++) {
        const uint32_t old = reload->forerunners[i];
        const NodeId parent = nodes[after->layers[i].parent + 1];
        const NodeId kept = nodes[i + 1] = old == LAYER_NONE ? 0 : old_nodes[old + 1];
        if (parent && old == LAYER_NONE) {
            status = add_layer(reload, parent, i, &nodes[i + 1], error);
        } else if (parent && kept &&
                   node_parent(reload->original, kept) ==
                       old_nodes[before->layers[old].parent + 1]) {
            status = node_set_parent(reload->scene, kept, parent, error);
        }
    }
    for (uint32_t i = 0; i <= after->layer_count && status == STATUS_OK; i++) {
        status = raise_guests(reload, nodes[i], error);
    }
    return status;
}

static Status rebuild_map(const LevelReload *reload, LevelPart part, Error *error) {
    if (part.layer || !is_rebuilt(reload)) {
        return STATUS_OK;
    }
    level_fit(reload->scene, part.node, reload->after);
    const Status status = has_same_layers(reload) ? STATUS_OK : arrange_layers(reload, part, error);
    return status == STATUS_OK ? level_reload_solids(reload, part.node, error) : status;
}

// Its parent inherits what the rules put in it.
static Status drop_if_gone(const LevelReload *reload, LevelPart part, Error *error) {
    if (!part.layer || reload->successors[index_before(reload, part)] != LAYER_NONE) {
        return STATUS_OK;
    }
    Scene *scene = reload->scene;
    Status status = STATUS_OK;
    while (status == STATUS_OK && node_first_child(scene, part.node)) {
        status = node_set_parent(scene, node_first_child(scene, part.node),
                                 node_parent(scene, part.node), error);
    }
    node_remove(scene, part.node);
    return status;
}

// A tileset that grows moves the gids of those after it. False if the tile is gone.
static bool renumber(const Map *before, const Map *after, uint32_t *gid) {
    const MapTile *tile = map_tile(before, *gid);
    for (uint32_t i = 0; tile && i < after->tileset_count; i++) {
        const MapTileset *set = &after->tilesets[i];
        const MapTile *now = map_tile(after, set->first_gid + tile->id);
        if (now && now->tileset == i &&
            strcmp(set->name, before->tilesets[tile->tileset].name) == 0) {
            *gid = (*gid & ~MAP_GID_NUMBER) | now->gid;
            return true;
        }
    }
    return !tile;
}

static Status redo_change(const LevelReload *reload, LevelPart old, LevelPart part,
                          TileChange change, const IdMap *objects, Error *error) {
    if (part.layer->kind == MAP_LAYER_OBJECTS) {
        const uint32_t id = old.layer->objects[change.x].id;
        uint32_t index = 0;
        return id && id_map_get(objects, id, &index)
                   ? level_remove_object(reload->scene, part, index, error)
                   : STATUS_OK;
    }
    return renumber(old.level->map, part.level->map, &change.gid)
               ? level_set_tile(reload->scene, part, (MapCell){change.x, change.y}, change.gid,
                                error)
               : STATUS_OK;
}

static Status redo_changes(const LevelReload *reload, LevelPart old, Error *error) {
    if (!old.layer || !is_rebuilt(reload) || !node_exists(reload->scene, old.node)) {
        return STATUS_OK;
    }
    const LevelPart part = level_part(reload->scene, old.node);
    IdMap objects = {0};
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < part.layer->object_count && status == STATUS_OK; i++) {
        const uint32_t id = part.layer->objects[i].id;
        status = !id || id_map_put(&objects, id, i) ? STATUS_OK : refuse_memory(error);
    }
    for (const Node *child = state_node(reload->original, old.node)->first_child; child;
         child = child->next) {
        Tiles patch = {0};
        if (level_is_patch(reload->original, child->id)) {
            tiles_decode(child->appearance.declared[DECLARED_TILES], &patch);
        }
        for (uint32_t i = 0; i < patch.change_count && status == STATUS_OK; i++) {
            status = redo_change(reload, old, part, patch.changes[i], &objects, error);
            status = status == STATUS_INVALID ? STATUS_OK : status; // The cell is no longer there.
        }
    }
    id_map_free(&objects);
    return status;
}

static Status make_looks(const Map *map, Appearance **out, Error *error) {
    *out = calloc((size_t)map->layer_count + 1, sizeof **out);
    const Status status = *out ? scenery_make(map, 0, 1, *out, error) : refuse_memory(error);
    if (status != STATUS_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
}

static void free_looks(const Map *map, Appearance *looks) {
    for (uint32_t i = 0; looks && i <= map->layer_count; i++) {
        appearance_release(&looks[i]);
    }
    free(looks);
}

static Status reload_level(LevelReload reload, const LevelParts *parts, Error *error) {
    typedef Status Step(const LevelReload *reload, LevelPart part, Error *error);
    static Step *const steps[] = {follow_look, rebuild_map, drop_if_gone, redo_changes};
    pair_layers(&reload);
    Status status = make_looks(reload.before->map, &reload.looks_before, error);
    if (status == STATUS_OK) {
        status = make_looks(reload.after->map, &reload.looks_after, error);
    }
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        for (uint32_t i = 0; i < parts->count && status == STATUS_OK; i++) {
            const LevelPart part = parts->items[i];
            if (part.level == reload.before && node_exists(reload.scene, part.node)) {
                status = steps[step](&reload, part, error);
            }
        }
    }
    free_looks(reload.before->map, reload.looks_before);
    free_looks(reload.after->map, reload.looks_after);
    return status;
}

static bool is_first_of_its_level(const LevelParts *parts, uint32_t index) {
    for (uint32_t i = index; i-- > 0;) {
        if (parts->items[i].level == parts->items[index].level) {
            return false;
        }
    }
    return true;
}

Status level_reload_rebuild(Scene *scene, const Scene *original, const char *const *categories,
                            uint32_t category_count, Error *error) {
    LevelReload reload = {.scene = scene,
                          .original = original,
                          .categories = categories,
                          .category_count = category_count};
    LevelParts parts = {0};
    Status status = list_parts(original, &parts) ? STATUS_OK : refuse_memory(error);
    for (uint32_t i = 0; i < parts.count && status == STATUS_OK; i++) {
        if (is_first_of_its_level(&parts, i)) {
            reload.before = parts.items[i].level;
            reload.after = level_set_find_file(scene->options.levels, reload.before->map->path);
            REQUIRE(reload.after); // Or the scene could not have been restored.
            status = reload_level(reload, &parts, error);
        }
    }
    array_free(&parts);
    return status;
}
