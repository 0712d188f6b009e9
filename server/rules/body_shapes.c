#include "server/rules/body_shapes.h"

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/value.h"
#include "server/sim/body.h"

enum { KIND_KEY_COUNT = SHAPE_LOOP + 1, KEY_CENTER = KIND_KEY_COUNT };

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
    sandbox_charge(lua, 50 + (kind == SHAPE_POLYGON ? 100 : 20) * (uint64_t)shape.point_count);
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

// A body's object is its node's id.
static BodyId body_id(lua_State *lua, const Object *object) {
    return body_of(rules_of(lua)->scene, (NodeId)object->id);
}

bool body_shapes_index(lua_State *lua, Object *object) {
    const size_t key = value_find(lua, 2, BODY_SHAPE_KEYS, BODY_SHAPE_KEY_COUNT);
    if (key == BODY_SHAPE_KEY_COUNT) {
        return false;
    }
    if (key != SHAPE_CIRCLE && key != SHAPE_RECT && key != KEY_CENTER) {
        mistake_raise(lua, "body.%s can be assigned, but not read; keep a copy in the node's data",
                      BODY_SHAPE_KEYS[key]);
    }
    object_self(lua, object->class);
    Shape shape;
    if (!world_body_plain_shape(body_world(rules_of(lua)->scene), body_id(lua, object), &shape) ||
        (key != KEY_CENTER && key != shape.kind)) {
        lua_pushnil(lua);
    } else if (key == SHAPE_CIRCLE) {
        lua_pushnumber(lua, (double)shape.radius);
    } else {
        copy_push_pair(lua, &PAIR_CLASS, 0, key == KEY_CENTER ? shape.center : shape.size);
    }
    return true;
}

bool body_shapes_assign(lua_State *lua, Object *object) {
    const size_t key = value_find(lua, 2, BODY_SHAPE_KEYS, BODY_SHAPE_KEY_COUNT);
    if (key == BODY_SHAPE_KEY_COUNT) {
        return false;
    }
    if (lua_isnil(lua, 3) && key != KEY_CENTER) {
        mistake_raise(lua, "a body needs a shape; assign another, or set the node's body to nil");
    }
    World *world = body_world(rules_of(lua)->scene);
    Shape plain = {0};
    const bool is_plain = world_body_plain_shape(world, body_id(lua, object), &plain);
    const Shape *shapes = &plain;
    uint32_t count = 1;
    if (key == KEY_CENTER) {
        if (!is_plain) {
            mistake_raise(lua, "only a body of one circle or rect has a center; assign its shapes");
        }
        plain.center = lua_isnil(lua, 3) ? (Vec2){0, 0} : value_pair(lua, 3, "center");
    } else {
        lua_createtable(lua, 0, 2);
        const int table = lua_gettop(lua);
        lua_pushvalue(lua, 3);
        lua_setfield(lua, table, BODY_SHAPE_KEYS[key]);
        if (key == SHAPE_CIRCLE || key == SHAPE_RECT) {
            copy_push_pair(lua, &PAIR_CLASS, 0, plain.center);
            lua_setfield(lua, table, "center");
        }
        shapes = body_shapes_read(lua, table, &count);
    }
    mistake_check(lua,
                  world_set_shapes(world, body_id(lua, object), shapes, count, mistake_error(lua)));
    return true;
}
