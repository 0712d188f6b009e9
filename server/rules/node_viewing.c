#include "server/rules/node_viewing.h"

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"
#include "server/sim/node.h"
#include "shared/node/edges.h"
#include "shared/node/stack.h"

static const char *const STACK_KEYS[] = {"offset", "fade_near", "opaque_distance"};

static const char *const EDGE_NAMES[] = {"left",        "right",        "bottom",
                                         "top",         "top_left",     "top_right",
                                         "bottom_left", "bottom_right", "all"};
static const uint32_t EDGE_BITS[COUNT_OF(EDGE_NAMES)] = {EDGE_LEFT,
                                                         EDGE_RIGHT,
                                                         EDGE_BOTTOM,
                                                         EDGE_TOP,
                                                         EDGE_TOP | EDGE_LEFT,
                                                         EDGE_TOP | EDGE_RIGHT,
                                                         EDGE_BOTTOM | EDGE_LEFT,
                                                         EDGE_BOTTOM | EDGE_RIGHT,
                                                         EDGES_ALL};

static void push_near(const Access *access, const Stack *stack) {
    lua_createtable(access->lua, (int)stack->near_count, 0);
    lua_Integer count = 0;
    for (uint32_t i = 0; i < stack->near_count; i++) {
        if (node_exists(access->scene, stack->near[i])) {
            node_object_push(access->lua, stack->near[i]);
            lua_rawseti(access->lua, -2, ++count);
        }
    }
    copy_wrap(access->lua);
}

void node_viewing_get_stack(const Access *access) {
    lua_State *lua = access->lua;
    const Blob *blob = node_appearance(access->scene, access->id)->declared[DECLARED_VIEWING];
    Stack stack;
    if (!blob || !stack_decode(blob, &stack)) {
        lua_pushnil(lua);
        return;
    }
    lua_createtable(lua, 0, 3);
    copy_push_pair(lua, &PAIR_CLASS, 0, stack.offset);
    lua_setfield(lua, -2, "offset");
    push_near(access, &stack);
    lua_setfield(lua, -2, "fade_near");
    lua_pushnumber(lua, (double)stack.opaque_distance);
    lua_setfield(lua, -2, "opaque_distance");
    copy_wrap(lua);
}

static Vec2 read_offset(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TNUMBER) {
        return value_pair(lua, index, "a stack's offset");
    }
    const float offset = value_float(lua, index, "a stack's offset");
    return (Vec2){offset, offset};
}

// A list of heroes may well hold one who has died, so a removed node is no mistake.
static void add_near(lua_State *lua, int index, Stack *stack) {
    const Object *object = object_at(lua, index);
    if (!object || object->class != &NODE_CLASS) {
        mistake_wrong_value(lua, index, "each of fade_near", "a node");
    }
    stack->near[stack->near_count++] = (NodeId)object->id;
}

static void read_near(lua_State *lua, int index, Stack *stack) {
    const Object *object = object_at(lua, index);
    if (object && object->class == &NODE_CLASS) {
        add_near(lua, index, stack);
        return;
    }
    const uint32_t count = value_list(lua, index, "fade_near", STACK_NEAR_MAX);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(lua, index, i + 1);
        add_near(lua, lua_gettop(lua), stack);
        lua_pop(lua, 1);
    }
}

static Stack read_stack(lua_State *lua, int index) {
    Stack stack = {.opaque_distance = STACK_OPAQUE_DISTANCE_USUAL};
    if (lua_type(lua, index) == LUA_TNUMBER) {
        stack.offset = read_offset(lua, index);
        return stack;
    }
    value_options(lua, index, "stack", STACK_KEYS, COUNT_OF(STACK_KEYS));
    if (value_push_option(lua, index, "offset")) {
        stack.offset = read_offset(lua, lua_gettop(lua));
    }
    if (value_push_option(lua, index, "fade_near")) {
        read_near(lua, lua_gettop(lua), &stack);
    }
    if (value_push_option(lua, index, "opaque_distance")) {
        stack.opaque_distance = value_float(lua, -1, "opaque_distance");
    }
    return stack;
}

void node_viewing_set_stack(const Access *access) {
    lua_State *lua = access->lua;
    if (node_parent(access->scene, access->id) == 0) {
        mistake_raise(lua, "the scene and the huds cannot be a stack; add a node, and stack that");
    }
    Blob *blob = NULL;
    if (!lua_isnil(lua, access->value)) {
        const Stack stack = read_stack(lua, access->value);
        mistake_check(lua, stack_encode(&stack, &blob, mistake_error(lua)));
    }
    node_declare(access->scene, access->id, DECLARED_VIEWING, blob);
    blob_release(blob);
}

void node_viewing_get_edge(const Access *access) {
    const uint32_t edges = edges_of(node_appearance(access->scene, access->id));
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(EDGE_NAMES); i++) {
        name = EDGE_BITS[i] == edges ? EDGE_NAMES[i] : name;
    }
    lua_pushstring(access->lua, name);
}

void node_viewing_set_edge(const Access *access) {
    lua_State *lua = access->lua;
    node_set_edges(access->scene, access->id,
                   lua_isnil(lua, access->value)
                       ? 0
                       : EDGE_BITS[value_choice(lua, access->value, "edge", EDGE_NAMES,
                                                COUNT_OF(EDGE_NAMES))]);
}
