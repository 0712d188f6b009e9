#include "server/sim/level.h"

#include "server/sim/level_changes.h"
#include "server/sim/map_bodies.h"
#include "shared/base/utf8.h"
#include "shared/tiled/scenery.h"

static const Blob *tiles_of(const Node *node) {
    return node->appearance.declared[DECLARED_TILES];
}

static uint32_t index_of(LevelPart part) {
    return (uint32_t)(part.layer - part.level->map->layers);
}

// Its size and anchor make the node's frame the map's bounds.
void level_fit(Scene *scene, NodeId id, const Level *level) {
    Node *node = state_node(scene, id);
    const Placement *placement = &level->placement;
    const MapRect bounds = placement->bounds;
    const Vec2 size = vec2_subtract(bounds.high, bounds.low);
    const Vec2 corner = transform_point(placement->to_scene, (Vec2){bounds.low.x, bounds.high.y});
    state_store(scene, node, NUMBER_WIDTH, (double)size.x);
    state_store(scene, node, NUMBER_HEIGHT, (double)size.y);
    state_store(scene, node, NUMBER_ANCHOR_X, size.x > 0 ? (double)(0 - corner.x / size.x) : 0);
    state_store(scene, node, NUMBER_ANCHOR_Y, size.y > 0 ? (double)(0 - corner.y / size.y) : 0);
}

static Status add_node(Scene *scene, const Appearance *look, const char *name, NodeId *out,
                       Error *error) {
    const Status status = node_create(scene, look->words[WORD_PARENT], out, error);
    if (status != STATUS_OK) {
        return status;
    }
    REQUIRE(*out == look->words[WORD_ID]);
    state_store(scene, state_node(scene, *out), NUMBER_ALPHA, (double)look->numbers[NUMBER_ALPHA]);
    node_set_hidden(scene, *out, look->words[WORD_FLAGS] & FLAG_HIDDEN);
    node_declare(scene, *out, DECLARED_TILES, look->declared[DECLARED_TILES]);
    char shortened[NODE_NAME_BYTES_MAX + 1];
    utf8_copy(shortened, sizeof shortened, name);
    return node_set_name(scene, *out, shortened, error);
}

static Status add_nodes(Scene *scene, const Level *level, const Appearance *looks, NodeId *out,
                        Error *error) {
    Status status = add_node(scene, &looks[0], level->name, out, error);
    for (uint32_t i = 0; i < level->map->layer_count && status == STATUS_OK; i++) {
        status = add_node(scene, &looks[i + 1], level->map->layers[i].name, &(NodeId){0}, error);
    }
    if (status != STATUS_OK) {
        node_remove(scene, *out);
        *out = 0;
        return status;
    }
    level_fit(scene, *out, level);
    return STATUS_OK;
}

Status level_add(Scene *scene, NodeId parent, const Level *level, NodeId *out, Error *error) {
    *out = 0;
    const uint32_t count = level->map->layer_count + 1;
    Appearance *looks = calloc(count, sizeof *looks);
    if (!looks) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the map \"%s\"", level->name);
    }
    Status status = scenery_make(level->map, parent, scene->last_id + 1, looks, error);
    if (status == STATUS_OK) {
        status = add_nodes(scene, level, looks, out, error);
        for (uint32_t i = 0; i < count; i++) {
            appearance_release(&looks[i]);
        }
    }
    free(looks);
    return status;
}

static LevelPart part_of(const Scene *scene, const Node *node) {
    Tiles tiles;
    if (!tiles_of(node) || tiles_is(tiles_of(node), TILES_PATCH) ||
        !tiles_decode(tiles_of(node), &tiles)) {
        return (LevelPart){0};
    }
    const Level *level = level_set_find_file(scene->options.levels, tiles.path);
    REQUIRE(level && (tiles.kind == TILES_MAP || tiles.layer < level->map->layer_count));
    return (LevelPart){node->id, level,
                       tiles.kind == TILES_LAYER ? &level->map->layers[tiles.layer] : NULL};
}

LevelPart level_part(const Scene *scene, NodeId id) {
    return part_of(scene, state_node(scene, id));
}

bool level_is_patch(const Scene *scene, NodeId id) {
    return tiles_is(tiles_of(state_node(scene, id)), TILES_PATCH);
}

bool level_can_be_solid(const Scene *scene, NodeId id) {
    return !state_node(scene, id)->in_screen_space;
}

static uint64_t find_layers(const Scene *scene, const Node *node, const Level *level, NodeId *out) {
    const LevelPart part = part_of(scene, node);
    if (part.level == level && part.layer && !out[index_of(part)]) {
        out[index_of(part)] = node->id;
    }
    uint64_t count = 1;
    for (const Node *child = node->first_child; child; child = child->next) {
        // A map within a map has layers of its own.
        count += tiles_is(tiles_of(child), TILES_MAP) ? 1 : find_layers(scene, child, level, out);
    }
    return count;
}

uint64_t level_find_layers(const Scene *scene, LevelPart top, NodeId *out) {
    memset(out, 0, top.level->map->layer_count * sizeof *out);
    return find_layers(scene, state_node(scene, top.node), top.level, out);
}

Transform level_to_scene(const Scene *scene, LevelPart part) {
    return transform_multiply(geometry_space(state_node(scene, part.node)).transform,
                              part.level->placement.to_scene);
}

float level_rotation(const Scene *scene, LevelPart part, float rotation) {
    const Space space = geometry_space(state_node(scene, part.node));
    return space.rotation + space.handedness * rotation;
}

bool level_holds_cell(const Map *map, MapCell cell) {
    const bool is_near = cell.x >= -LEVEL_CELL_MAX && cell.x <= LEVEL_CELL_MAX &&
                         cell.y >= -LEVEL_CELL_MAX && cell.y <= LEVEL_CELL_MAX;
    return is_near &&
           (map->infinite || ((uint32_t)cell.x < map->width && (uint32_t)cell.y < map->height));
}

Status level_tile(Scene *scene, LevelPart part, MapCell cell, uint32_t *gid, Error *error) {
    *gid = map_gid_at(part.layer, cell.x, cell.y);
    return level_holds_cell(part.level->map, cell)
               ? level_changes_get(scene, state_node(scene, part.node), cell.x, cell.y, gid, error)
               : STATUS_OK;
}

static Status find_map(const Scene *scene, LevelPart part, const Node **out, Error *error) {
    const Node *node = state_node(scene, part.node);
    while (node && !tiles_is(tiles_of(node), TILES_MAP)) {
        node = node->parent;
    }
    *out = node;
    if (!node || part_of(scene, node).level != part.level) {
        return error_set(error, STATUS_INVALID,
                         "the layer '%s' has been moved out of its map, so it cannot be changed; "
                         "leave it there, and set its z to draw it elsewhere",
                         part.layer->name);
    }
    return STATUS_OK;
}

static Status refuse_cell(const Level *level, MapCell cell, Error *error) {
    const Map *map = level->map;
    const int first = map->infinite ? -LEVEL_CELL_MAX : 0;
    const uint32_t most = LEVEL_CELL_MAX;
    return error_set(error, STATUS_INVALID,
                     "the cell %d, %d is outside the map \"%s\"; use a column from %d to %u and a "
                     "row from %d to %u",
                     cell.x, cell.y, level->name, first,
                     map->infinite || map->width > most ? most : map->width - 1, first,
                     map->infinite || map->height > most ? most : map->height - 1);
}

static Status record(Scene *scene, LevelPart part, MapCell cell, uint32_t gid, Error *error) {
    const Node *node = state_node(scene, part.node);
    return gid == map_gid_at(part.layer, cell.x, cell.y)
               ? level_changes_drop(scene, node, cell.x, cell.y, error)
               : level_changes_put(scene, node, (TileChange){cell.x, cell.y, gid}, error);
}

Status level_set_tile(Scene *scene, LevelPart part, MapCell cell, uint32_t gid, Error *error) {
    REQUIRE(part.layer->kind == MAP_LAYER_TILES && (gid == 0 || map_tile(part.level->map, gid)));
    if (!level_holds_cell(part.level->map, cell)) {
        return refuse_cell(part.level, cell, error);
    }
    const Node *map = NULL;
    uint32_t before = 0;
    Status status = find_map(scene, part, &map, error);
    if (status == STATUS_OK) {
        status = level_tile(scene, part, cell, &before, error);
    }
    if (status != STATUS_OK || before == gid) {
        return status;
    }
    status = record(scene, part, cell, gid, error);
    if (status != STATUS_OK) {
        return status;
    }
    status =
        map_bodies_set_tile(scene, map->id, part.level->solids, index_of(part), cell, gid, error);
    if (status != STATUS_OK && record(scene, part, cell, before, &(Error){0}) != STATUS_OK) {
        return STATUS_NO_MEMORY;
    }
    return status;
}

Status level_has_object(Scene *scene, LevelPart part, uint32_t index, bool *out, Error *error) {
    uint32_t present = 1;
    const Status status =
        level_changes_get(scene, state_node(scene, part.node), (int32_t)index, 0, &present, error);
    *out = present != 0;
    return status;
}

static void remove_own_body(Scene *scene, const Node *map, const Solids *solids, uint32_t object) {
    for (uint32_t i = 0; object != 0 && i < solids_part_count(solids); i++) {
        const SolidPart *part = solids_part(solids, i);
        const Node *child = part->object == object ? map->first_child : NULL;
        while (child &&
               !(child->body && world_body_terrain(scene->world, child->body) == &part->terrain)) {
            child = child->next;
        }
        node_remove(scene, child ? child->id : 0);
    }
}

Status level_remove_object(Scene *scene, LevelPart part, uint32_t index, Error *error) {
    REQUIRE(index < part.layer->object_count);
    const Node *map = NULL;
    Status status = find_map(scene, part, &map, error);
    if (status == STATUS_OK) {
        status = level_changes_put(scene, state_node(scene, part.node),
                                   (TileChange){.x = (int32_t)index}, error);
    }
    if (status == STATUS_OK) {
        remove_own_body(scene, map, part.level->solids, part.layer->objects[index].id);
    }
    return status;
}
