#include "server/rules/map_values.h"

#include <string.h>

#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"
#include "shared/base/suggest.h"

enum { WORK_PER_TABLE = 20, WORK_PER_VALUE = 4, BYTES_PER_WORK = 16, STACK_PER_TABLE = 4 };

static const struct {
    const char *name;
    uint32_t flag;
} FLIPS[] = {{"flip_x", MAP_GID_FLIP_X},
             {"flip_y", MAP_GID_FLIP_Y},
             {"flip_diagonal", MAP_GID_FLIP_DIAGONAL},
             {"turn_120", MAP_GID_TURN_120}};

static void begin_table(lua_State *lua, uint32_t size) {
    luaL_checkstack(lua, STACK_PER_TABLE, NULL);
    sandbox_charge(lua, WORK_PER_TABLE + WORK_PER_VALUE * (uint64_t)size);
    lua_newtable(lua);
}

static void push_text(lua_State *lua, const char *text) {
    sandbox_charge(lua, strlen(text) / BYTES_PER_WORK);
    lua_pushstring(lua, text);
}

static void set_text(lua_State *lua, const char *key, const char *text) {
    push_text(lua, text);
    lua_setfield(lua, -2, key);
}

static void set_number(lua_State *lua, const char *key, double number) {
    lua_pushnumber(lua, number);
    lua_setfield(lua, -2, key);
}

static void set_integer(lua_State *lua, const char *key, lua_Integer number) {
    lua_pushinteger(lua, number);
    lua_setfield(lua, -2, key);
}

static void set_boolean(lua_State *lua, const char *key, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

static void push_members(lua_State *lua, MapProperties members, bool is_list);

static void push_property(lua_State *lua, const MapProperty *property) {
    lua_Integer whole = 0;
    switch (property->kind) {
    case MAP_VALUE_INT:
    case MAP_VALUE_OBJECT:
        if (lua_numbertointeger(property->number, &whole)) {
            lua_pushinteger(lua, whole);
            break;
        }
        __attribute__((fallthrough));
    case MAP_VALUE_FLOAT:
        lua_pushnumber(lua, property->number);
        break;
    case MAP_VALUE_BOOL:
        lua_pushboolean(lua, property->number != 0);
        break;
    case MAP_VALUE_COLOR: // An opaque one is spelt as a node's `color` takes it.
        lua_pushlstring(lua, property->text,
                        (property->color & 0xFF) == 0xFF ? strnlen(property->text, 7)
                                                         : strlen(property->text));
        break;
    case MAP_VALUE_STRING:
    case MAP_VALUE_FILE:
        push_text(lua, property->text);
        break;
    case MAP_VALUE_CLASS:
    case MAP_VALUE_LIST:
        push_members(lua, property->members, property->kind == MAP_VALUE_LIST);
        break;
    }
}

static void push_members(lua_State *lua, MapProperties members, bool is_list) {
    begin_table(lua, members.count);
    for (uint32_t i = 0; i < members.count; i++) {
        if (is_list) {
            lua_pushinteger(lua, (lua_Integer)i + 1);
        } else {
            push_text(lua, members.items[i].name);
        }
        push_property(lua, &members.items[i]);
        lua_rawset(lua, -3);
    }
}

void map_values_push_properties(lua_State *lua, MapProperties properties) {
    push_members(lua, properties, false);
}

static void set_properties(lua_State *lua, const char *class_name, MapProperties properties) {
    set_text(lua, "class", class_name);
    map_values_push_properties(lua, properties);
    lua_setfield(lua, -2, "properties");
}

void map_values_push_grid(lua_State *lua, const Map *map) {
    const MapBounds cells =
        map->infinite ? map->bounds
                      : (MapBounds){0, 0, (int32_t)map->width - 1, (int32_t)map->height - 1};
    begin_table(lua, 8);
    set_text(lua, "orientation", map_orientation_name(map->orientation));
    set_boolean(lua, "infinite", map->infinite);
    set_integer(lua, "first_column", cells.min_x);
    set_integer(lua, "first_row", cells.min_y);
    set_integer(lua, "columns", (lua_Integer)cells.max_x - cells.min_x + 1);
    set_integer(lua, "rows", (lua_Integer)cells.max_y - cells.min_y + 1);
    set_integer(lua, "tile_width", map->tile_width);
    set_integer(lua, "tile_height", map->tile_height);
}

void map_values_push_tile(lua_State *lua, const Map *map, uint32_t gid) {
    const MapTile *tile = gid ? map_tile(map, gid) : NULL;
    if (!tile) {
        lua_pushnil(lua);
        return;
    }
    begin_table(lua, 8);
    set_integer(lua, "id", tile->id);
    set_text(lua, "tileset", map->tilesets[tile->tileset].name);
    set_properties(lua, tile->class_name, tile->properties);
    for (size_t i = 0; i < COUNT_OF(FLIPS); i++) {
        set_boolean(lua, FLIPS[i].name, gid & FLIPS[i].flag);
    }
}

static void set_points(lua_State *lua, const MapObject *object, Transform to_scene) {
    begin_table(lua, 2 * object->point_count);
    for (uint32_t i = 0; i < object->point_count; i++) {
        const Vec2 point = transform_point(to_scene, placement_outline_corner(object, i));
        lua_pushnumber(lua, (double)point.x);
        lua_rawseti(lua, -2, 2 * (lua_Integer)i + 1);
        lua_pushnumber(lua, (double)point.y);
        lua_rawseti(lua, -2, 2 * (lua_Integer)i + 2);
    }
    lua_setfield(lua, -2, "points");
}

// Tiled gives a polygon or a polyline no size, so it gets that of the box around its points.
static MapPoint size_of(const MapObject *object) {
    if (object->point_count == 0) {
        return (MapPoint){object->width, object->height};
    }
    MapPoint low = object->points[0], high = low;
    for (uint32_t i = 1; i < object->point_count; i++) {
        const MapPoint at = object->points[i];
        low = (MapPoint){at.x < low.x ? at.x : low.x, at.y < low.y ? at.y : low.y};
        high = (MapPoint){at.x > high.x ? at.x : high.x, at.y > high.y ? at.y : high.y};
    }
    return (MapPoint){high.x - low.x, high.y - low.y};
}

static void set_geometry(lua_State *lua, LevelPart layer, const MapObject *object) {
    const Scene *scene = rules_of(lua)->scene;
    const Placement *placement = &layer.level->placement;
    const Transform to_scene = level_to_scene(scene, layer);
    const Vec2 center =
        transform_point(to_scene, placement_object_center(placement, layer.layer, object));
    const MapPoint size = size_of(object);
    set_number(lua, "x", (double)center.x);
    set_number(lua, "y", (double)center.y);
    set_number(lua, "width", size.x);
    set_number(lua, "height", size.y);
    set_number(lua, "rotation",
               (double)level_rotation(scene, layer, placement_object_rotation(object)));
    if (object->kind == MAP_OBJECT_POLYGON || object->kind == MAP_OBJECT_POLYLINE) {
        set_points(lua, object,
                   transform_multiply(to_scene, placement_object(placement, layer.layer, object)));
    }
}

void map_values_push_object(lua_State *lua, LevelPart layer, const MapObject *object) {
    static const char *const shapes[] = {
        [MAP_OBJECT_RECTANGLE] = "rectangle", [MAP_OBJECT_ELLIPSE] = "ellipse",
        [MAP_OBJECT_CAPSULE] = "capsule",     [MAP_OBJECT_POINT] = "point",
        [MAP_OBJECT_POLYGON] = "polygon",     [MAP_OBJECT_POLYLINE] = "polyline",
        [MAP_OBJECT_TEXT] = "text",           [MAP_OBJECT_TILE] = "tile"};
    begin_table(lua, 16);
    set_integer(lua, "id", object->id);
    set_text(lua, "name", object->name);
    set_text(lua, "shape", shapes[object->kind]);
    set_boolean(lua, "hidden", !object->visible);
    set_properties(lua, object->class_name, object->properties);
    set_geometry(lua, layer, object);
    node_object_push(lua, layer.node);
    lua_setfield(lua, -2, "layer");
    if (object->text) {
        set_text(lua, "text", object->text->text);
    }
    map_values_push_tile(lua, layer.level->map, object->gid);
    lua_setfield(lua, -2, "tile");
}

static uint32_t tile_of_class(lua_State *lua, int index, const Map *map) {
    const char *name = value_string(lua, index, "a tile's class");
    for (uint32_t i = 0; i < map->tile_count && *name; i++) {
        if (strcmp(map->tiles[i].class_name, name) == 0) {
            sandbox_charge(lua, i / 4);
            return map->tiles[i].gid;
        }
    }
    sandbox_charge(lua, 20 * (uint64_t)map->tile_count);
    Suggestion suggestion = suggest_begin(name);
    for (uint32_t i = 0; i < map->tile_count; i++) {
        if (*map->tiles[i].class_name) {
            suggest_offer(&suggestion, map->tiles[i].class_name);
        }
    }
    mistake_raise(lua, "no tile of %s has the class '%.64s'%s", map->path, name,
                  suggestion.nearest ? suggest_hint(suggestion.nearest).text
                                     : "; give a tile that class in Tiled's tileset editor");
}

static uint32_t tileset_named(lua_State *lua, int index, const Map *map) {
    const char *name = value_string(lua, index, "tileset");
    sandbox_charge(lua, map->tileset_count);
    for (uint32_t i = 0; i < map->tileset_count; i++) {
        if (strcmp(map->tilesets[i].name, name) == 0) {
            return i;
        }
    }
    const char *names[MAP_TILESETS_MAX];
    for (uint32_t i = 0; i < map->tileset_count; i++) {
        names[i] = map->tilesets[i].name;
    }
    mistake_unknown_name(lua, index, map->path, "tileset", names, map->tileset_count);
}

static uint32_t tile_of_id(lua_State *lua, int index, const Map *map, uint32_t tileset) {
    const uint32_t id = (uint32_t)value_integer(lua, index, "a tile's id", 0, MAP_GID_NUMBER);
    if (tileset >= map->tileset_count) {
        mistake_raise(lua, "%s has no tileset; add one in Tiled", map->path);
    }
    const MapTile *tile = map_tile(map, map->tilesets[tileset].first_gid + id);
    if (!tile || tile->tileset != tileset || tile->id != id) {
        mistake_raise(lua,
                      "the tileset '%s' has no tile %u; Tiled shows a tile's ID among its "
                      "properties",
                      map->tilesets[tileset].name, id);
    }
    return tile->gid;
}

static uint32_t tile_of_table(lua_State *lua, int table, const Map *map) {
    static const char *const keys[] = {"id",     "tileset", "class",         "properties",
                                       "flip_x", "flip_y",  "flip_diagonal", "turn_120"};
    value_options(lua, table, "a tile", keys, COUNT_OF(keys));
    const int top = lua_gettop(lua);
    uint32_t gid = 0;
    if (value_push_option(lua, table, "id")) {
        const bool is_named = value_push_option(lua, table, "tileset");
        gid = tile_of_id(lua, top + 1, map, is_named ? tileset_named(lua, top + 2, map) : 0);
    } else if (value_push_option(lua, table, "class")) {
        gid = tile_of_class(lua, top + 2, map);
    } else {
        mistake_raise(lua, "a tile needs an id or a class, such as { id = 3, flip_x = true }");
    }
    for (size_t i = 0; i < COUNT_OF(FLIPS); i++) {
        if (value_push_option(lua, table, FLIPS[i].name) && value_boolean(lua, -1, FLIPS[i].name)) {
            gid |= FLIPS[i].flag;
        }
    }
    if (gid & MAP_GID_TURN_120 && map->orientation != MAP_HEXAGONAL) {
        mistake_raise(lua, "turn_120 is for hexagonal maps; turn this tile with flip_diagonal");
    }
    lua_settop(lua, top);
    return gid;
}

uint32_t map_values_check_tile(lua_State *lua, int index, const Map *map) {
    switch (lua_type(lua, index)) {
    case LUA_TSTRING:
        return tile_of_class(lua, index, map);
    case LUA_TNUMBER:
        return tile_of_id(lua, index, map, 0);
    case LUA_TTABLE:
        return tile_of_table(lua, index, map);
    default:
        if (lua_isnone(lua, index) || lua_toboolean(lua, index)) {
            mistake_wrong_value(lua, index, "the tile", "a class, an id, a table, or nil for none");
        }
        return 0;
    }
}
