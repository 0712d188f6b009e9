#include "server/rules/map_methods.h"

#include <string.h>

#include "server/rules/copy.h"
#include "server/rules/map_values.h"
#include "server/rules/mistake.h"
#include "server/rules/names.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"
#include "server/sim/map_bodies.h"
#include "server/sim/node.h"

enum { WORK_PER_NODE = 200, WORK_TO_READ = 20, WORK_TO_CHANGE = 100 };

static Scene *scene_of(lua_State *lua) {
    return rules_of(lua)->scene;
}

static LevelPart check_part(lua_State *lua, NodeId id, const char *member) {
    sandbox_charge(lua, WORK_TO_READ);
    const LevelPart part = level_part(scene_of(lua), id);
    if (!part.level) {
        mistake_raise(lua,
                      "only a map and its layers have '%s'; use the node that scene:load_map "
                      "returned, or keep values of your own in a node's `data`",
                      member);
    }
    return part;
}

static LevelPart self_of(lua_State *lua, const char *method) {
    return check_part(lua, (NodeId)object_self(lua, &NODE_CLASS)->id, method);
}

static LevelPart tile_layer_of(lua_State *lua, const char *method) {
    const LevelPart part = self_of(lua, method);
    if (part.layer && part.layer->kind == MAP_LAYER_TILES) {
        return part;
    }
    const Map *map = part.level->map;
    for (uint32_t i = 0; i < map->layer_count; i++) {
        if (map->layers[i].kind == MAP_LAYER_TILES) {
            mistake_raise(lua, "%s is for a tile layer; write map:layer(\"%s\"):%s(...)", method,
                          map->layers[i].name, method);
        }
    }
    mistake_raise(lua, "%s is for a tile layer, and %s has none; add one in Tiled", method,
                  map->path);
}

static void add_solids(lua_State *lua, NodeId map, const Level *level) {
    Rules *rules = rules_of(lua);
    const char *categories[BODY_CATEGORIES_MAX];
    for (uint32_t bit = 0; bit < rules->category_count; bit++) {
        categories[bit] = names_name_of(rules, NAME_CATEGORY, bit);
    }
    sandbox_charge(lua, WORK_PER_NODE * (uint64_t)solids_part_count(level->solids));
    mistake_check(lua, map_bodies_add(rules->scene, map, level->solids, categories,
                                      rules->category_count, mistake_error(lua)));
}

int map_methods_load_map(lua_State *lua) {
    static const char *const options[] = {"solid"};
    Rules *rules = rules_of(lua);
    const NodeId parent = (NodeId)object_self(lua, &NODE_CLASS)->id;
    const Level *level = NULL;
    mistake_check(lua, level_set_resolve(rules->options.source->levels,
                                         value_string(lua, 2, "the map's name"), &level,
                                         mistake_error(lua)));
    const bool has_fields = !lua_isnoneornil(lua, 3);
    bool is_solid = true;
    if (has_fields) {
        value_table(lua, 3, "the list of fields");
        is_solid = !value_push_option(lua, 3, "solid") || value_boolean(lua, -1, "solid");
    }
    sandbox_charge(lua, WORK_PER_NODE * ((uint64_t)level->map->layer_count + 1));
    NodeId id = 0;
    mistake_check(lua, level_add(rules->scene, parent, level, &id, mistake_error(lua)));
    rules->unfinished_node = id;
    node_object_push(lua, id);
    if (has_fields) {
        object_assign(lua, lua_gettop(lua), 3, options, COUNT_OF(options));
    }
    if (is_solid && level_can_be_solid(rules->scene, id)) {
        add_solids(lua, id, level);
    }
    rules->unfinished_node = 0;
    return 1;
}

static void find_layers(lua_State *lua, LevelPart top, NodeId nodes[MAP_LAYERS_MAX]) {
    sandbox_charge(lua, WORK_TO_READ * (uint64_t)top.level->map->layer_count);
    sandbox_charge(lua, level_find_layers(scene_of(lua), top, nodes));
}

int map_methods_layer(lua_State *lua) {
    const LevelPart top = self_of(lua, "layer");
    const char *name = value_string(lua, 2, "the layer's name");
    const Map *map = top.level->map;
    NodeId nodes[MAP_LAYERS_MAX];
    const char *names[MAP_LAYERS_MAX];
    size_t count = 0;
    find_layers(lua, top, nodes);
    for (uint32_t i = 0; i < map->layer_count; i++) {
        if (!nodes[i] || nodes[i] == top.node) {
            continue;
        }
        if (strcmp(map->layers[i].name, name) == 0) {
            node_object_push(lua, nodes[i]);
            return 1;
        }
        names[count++] = map->layers[i].name;
    }
    mistake_unknown_name(lua, 2, top.layer ? top.layer->name : map->path, "layer", names, count);
}

static bool has_object(lua_State *lua, LevelPart layer, uint32_t index) {
    bool present = false;
    mistake_check(lua, level_has_object(scene_of(lua), layer, index, &present, mistake_error(lua)));
    return present;
}

int map_methods_objects(lua_State *lua) {
    const LevelPart top = self_of(lua, "objects");
    const char *class_name = lua_isnoneornil(lua, 2) ? NULL : value_string(lua, 2, "the class");
    const Map *map = top.level->map;
    NodeId nodes[MAP_LAYERS_MAX];
    find_layers(lua, top, nodes);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (uint32_t i = 0; i < map->layer_count; i++) {
        const LevelPart layer = {nodes[i], top.level, &map->layers[i]};
        const uint32_t object_count = nodes[i] ? layer.layer->object_count : 0;
        sandbox_charge(lua, object_count);
        for (uint32_t index = 0; index < object_count; index++) {
            const MapObject *object = &layer.layer->objects[index];
            if (class_name && strcmp(object->class_name, class_name) != 0) {
                continue;
            }
            sandbox_charge(lua, WORK_TO_READ);
            if (has_object(lua, layer, index)) {
                map_values_push_object(lua, layer, object);
                lua_rawseti(lua, -2, ++count);
            }
        }
    }
    return 1;
}

int map_methods_remove_object(lua_State *lua) {
    const LevelPart top = self_of(lua, "remove_object");
    lua_settop(lua, 2);
    if (lua_istable(lua, 2)) {
        value_push_option(lua, 2, "id");
    }
    const lua_Integer id = value_integer(lua, lua_gettop(lua), "the object's id", 0, UINT32_MAX);
    const Map *map = top.level->map;
    NodeId nodes[MAP_LAYERS_MAX];
    find_layers(lua, top, nodes);
    for (uint32_t i = 0; i < map->layer_count; i++) {
        const LevelPart layer = {nodes[i], top.level, &map->layers[i]};
        const uint32_t object_count = nodes[i] ? layer.layer->object_count : 0;
        sandbox_charge(lua, object_count / 8);
        for (uint32_t index = 0; index < object_count; index++) {
            if (layer.layer->objects[index].id == id) {
                sandbox_charge(lua, WORK_TO_CHANGE + solids_part_count(top.level->solids));
                mistake_check(lua,
                              level_remove_object(scene_of(lua), layer, index, mistake_error(lua)));
                return 0;
            }
        }
    }
    mistake_raise(lua, "there is no object %lld here; pass one that :objects() listed",
                  (long long)id);
}

static MapCell cell_given(lua_State *lua) {
    const lua_Integer most = 2 * (lua_Integer)MAP_CELL_MAX;
    const int32_t column = (int32_t)value_integer(lua, 2, "the column", -most, most);
    return (MapCell){column, (int32_t)value_integer(lua, 3, "the row", -most, most)};
}

static Vec2 offset_of(LevelPart part) {
    return part.layer ? placement_layer_offset(part.layer) : (Vec2){0, 0};
}

static MapCell cell_under(lua_State *lua, LevelPart part) {
    const Vec2 point = value_point(lua, 2);
    Transform to_pixels;
    if (!transform_invert(level_to_scene(scene_of(lua), part), &to_pixels)) {
        mistake_raise(lua, "a map that is scaled to nothing has no cell at any point");
    }
    return placement_cell_at(&part.level->placement,
                             vec2_subtract(transform_point(to_pixels, point), offset_of(part)));
}

int map_methods_cell_at(lua_State *lua) {
    const MapCell cell = cell_under(lua, self_of(lua, "cell_at"));
    lua_pushinteger(lua, cell.x);
    lua_pushinteger(lua, cell.y);
    return 2;
}

int map_methods_cell_center(lua_State *lua) {
    const LevelPart part = self_of(lua, "cell_center");
    const Vec2 pixel = placement_cell_center(&part.level->placement, cell_given(lua));
    const Vec2 point =
        transform_point(level_to_scene(scene_of(lua), part), vec2_add(pixel, offset_of(part)));
    lua_pushnumber(lua, (double)point.x);
    lua_pushnumber(lua, (double)point.y);
    return 2;
}

static int get_tile(lua_State *lua, LevelPart layer, MapCell cell) {
    uint32_t gid = 0;
    mistake_check(lua, level_tile(scene_of(lua), layer, cell, &gid, mistake_error(lua)));
    map_values_push_tile(lua, layer.level->map, gid);
    return 1;
}

int map_methods_tile(lua_State *lua) {
    const LevelPart layer = tile_layer_of(lua, "tile");
    return get_tile(lua, layer, cell_given(lua));
}

int map_methods_tile_at(lua_State *lua) {
    const LevelPart layer = tile_layer_of(lua, "tile_at");
    return get_tile(lua, layer, cell_under(lua, layer));
}

static int put_tile(lua_State *lua, LevelPart layer, MapCell cell) {
    const uint32_t gid = map_values_check_tile(lua, 4, layer.level->map);
    sandbox_charge(lua, WORK_TO_CHANGE + solids_part_count(layer.level->solids));
    mistake_check(lua, level_set_tile(scene_of(lua), layer, cell, gid, mistake_error(lua)));
    return 0;
}

int map_methods_set_tile(lua_State *lua) {
    const LevelPart layer = tile_layer_of(lua, "set_tile");
    return put_tile(lua, layer, cell_given(lua));
}

int map_methods_set_tile_at(lua_State *lua) {
    const LevelPart layer = tile_layer_of(lua, "set_tile_at");
    return put_tile(lua, layer, cell_under(lua, layer));
}

void map_methods_get_class(const Access *access) {
    const LevelPart part = check_part(access->lua, access->id, "class");
    lua_pushstring(access->lua, part.layer ? part.layer->class_name : part.level->map->class_name);
}

void map_methods_get_properties(const Access *access) {
    const LevelPart part = check_part(access->lua, access->id, "properties");
    map_values_push_properties(access->lua,
                               part.layer ? part.layer->properties : part.level->map->properties);
    copy_wrap(access->lua);
}

void map_methods_get_grid(const Access *access) {
    map_values_push_grid(access->lua, check_part(access->lua, access->id, "grid").level->map);
    copy_wrap(access->lua);
}
