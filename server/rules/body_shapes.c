#include "server/rules/body_shapes.h"

#include "server/rules/mistake.h"
#include "server/rules/value.h"

enum { KIND_KEY_COUNT = SHAPE_LOOP + 1 };

// Each ShapeKind's key comes at its own number.
const char *const BODY_SHAPE_KEYS[BODY_SHAPE_KEY_COUNT] = {
    "circle", "rect", "polygon", "edge", "chain", "loop", "center", "shapes",
};

// KIND_KEY_COUNT if it has none.
static size_t find_kind(lua_State *lua, int table) {
    size_t found = KIND_KEY_COUNT;
    for (size_t kind = 0; kind < KIND_KEY_COUNT; kind++, lua_pop(lua, 1)) {
        if (!value_push_option(lua, table, BODY_SHAPE_KEYS[kind])) {
            continue;
        }
        if (found != KIND_KEY_COUNT) {
            mistake_raise(lua,
                          "this body has both %s and %s; for several, write "
                          "shapes = { { %s = ... }, { %s = ... } }",
                          BODY_SHAPE_KEYS[found], BODY_SHAPE_KEYS[kind], BODY_SHAPE_KEYS[found],
                          BODY_SHAPE_KEYS[kind]);
        }
        found = kind;
    }
    return found;
}

// Leaves on top whatever holds the shape's points.
static Shape read_shape(lua_State *lua, int table, size_t kind) {
    Shape shape = {.kind = (ShapeKind)kind};
    const char *key = BODY_SHAPE_KEYS[kind];
    if (value_push_option(lua, table, "center")) {
        if (kind != SHAPE_CIRCLE && kind != SHAPE_RECT) {
            mistake_raise(lua, "only a circle or a rect has a center; move the points of this %s",
                          key);
        }
        shape.center = value_pair(lua, -1, "center");
    }
    value_push_option(lua, table, key);
    if (kind == SHAPE_CIRCLE) {
        shape.radius = value_float(lua, -1, "circle, which is the radius,");
    } else if (kind == SHAPE_RECT) {
        shape.size = value_pair(lua, -1, "rect");
    } else {
        shape.points = value_points(lua, -1, key, SHAPE_CHAIN_POINTS_MAX, &shape.point_count);
    }
    sandbox_charge(lua, 50 + 20 * (uint64_t)shape.point_count);
    return shape;
}

static const Shape *read_list(lua_State *lua, int list, uint32_t *count) {
    *count = value_list(lua, list, "shapes", BODY_SHAPES_MAX);
    lua_createtable(lua, (int)*count, 1);
    const int holder = lua_gettop(lua);
    Shape *shapes = lua_newuserdatauv(lua, *count * sizeof *shapes, 0);
    lua_rawseti(lua, holder, 0);
    for (uint32_t index = 0; index < *count; index++, lua_settop(lua, holder)) {
        lua_rawgeti(lua, list, index + 1);
        value_options(lua, holder + 1, "a shape", BODY_SHAPE_KEYS, BODY_SHAPE_KEY_COUNT - 1);
        const size_t kind = find_kind(lua, holder + 1);
        if (kind == KIND_KEY_COUNT) {
            mistake_raise(lua, "entry %u of shapes has no outline; give it one such as circle = 10",
                          index + 1);
        }
        shapes[index] = read_shape(lua, holder + 1, kind);
        lua_rawseti(lua, holder, index + 1);
    }
    return shapes;
}

const Shape *body_shapes_read(lua_State *lua, int body, uint32_t *count) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    const size_t kind = find_kind(lua, body);
    if (value_push_option(lua, body, "shapes")) {
        if (kind != KIND_KEY_COUNT || value_push_option(lua, body, "center")) {
            mistake_raise(lua, "this body has both shapes and %s; move that into the list",
                          BODY_SHAPE_KEYS[kind]);
        }
        lua_pop(lua, 1);
        return read_list(lua, lua_gettop(lua), count);
    }
    *count = kind != KIND_KEY_COUNT;
    if (*count == 0) {
        return NULL;
    }
    Shape *shape = lua_newuserdatauv(lua, sizeof *shape, 1);
    const int holder = lua_gettop(lua);
    *shape = read_shape(lua, body, kind);
    lua_setiuservalue(lua, holder, 1);
    lua_settop(lua, holder);
    return shape;
}
