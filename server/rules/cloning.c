#include "server/rules/cloning.h"

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_looks.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"
#include "server/sim/clone.h"
#include "server/sim/level.h"
#include "server/sim/node.h"

enum { WORK_PER_COPY = 150, WORK_PER_TABLE = 20, BYTES_PER_WORK = 4 };

// What lies at the bottom of the stack throughout.
enum {
    SELF = 1,
    FIELDS,
    ID_COPIES, // For each ClonedKind, a table from an original's id to its copy's.
    TABLE_COPIES = ID_COPIES + CLONED_KINDS, // Each table that has been met, to its copy.
    UNFILLED,                                // A list of the tables whose copies are still empty.
};

static lua_Integer copy_of(lua_State *lua, ClonedKind kind, lua_Integer id) {
    lua_rawgeti(lua, ID_COPIES + (int)kind, id);
    const lua_Integer copy = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return copy;
}

// Pushes nothing for an object that is not of the subtree.
static bool push_object_copy(lua_State *lua, const Object *object) {
    const ObjectKind kind = object->class->kind;
    if (kind != KIND_NODE && kind != KIND_BODY && kind != KIND_HANDLE && kind != KIND_JOINT) {
        return false;
    }
    const ClonedKind list = kind == KIND_HANDLE  ? CLONED_RUNS
                            : kind == KIND_JOINT ? CLONED_JOINTS
                                                 : CLONED_NODES;
    const lua_Integer id = copy_of(lua, list, (lua_Integer)object->id);
    if (id && list != CLONED_NODES) {
        object_push(lua, object->class, (uint64_t)id, sizeof(Object));
    } else if (id) {
        node_object_push(lua, (NodeId)id);
    }
    if (id && kind == KIND_BODY) {
        lua_getfield(lua, -1, "body");
        lua_remove(lua, -2);
    }
    return id != 0;
}

// A new copy is filled later, so that neither a cycle nor any depth needs recursion.
static bool push_table_copy(lua_State *lua, int table) {
    lua_pushvalue(lua, table);
    if (lua_rawget(lua, TABLE_COPIES) != LUA_TNIL) {
        return true;
    }
    lua_pop(lua, 1);
    if (sandbox_was_loaded(lua, table)) {
        return false;
    }
    sandbox_charge(lua, WORK_PER_TABLE);
    lua_newtable(lua);
    lua_pushvalue(lua, table);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, TABLE_COPIES);
    lua_pushvalue(lua, table);
    lua_rawseti(lua, UNFILLED, (lua_Integer)lua_rawlen(lua, UNFILLED) + 1);
    return true;
}

// Replaces the value on top with what the copy holds in its place.
static void translate(lua_State *lua) {
    const int value = lua_gettop(lua);
    const Object *object = object_at(lua, value);
    if (object ? push_object_copy(lua, object)
               : lua_istable(lua, value) && push_table_copy(lua, value)) {
        lua_replace(lua, value);
    }
}

static void fill(lua_State *lua, int original) {
    lua_pushvalue(lua, original);
    lua_rawget(lua, TABLE_COPIES);
    const int copy = lua_gettop(lua);
    const lua_Integer count = sandbox_push_keys(lua, original);
    sandbox_charge(lua, 8 * (uint64_t)count);
    for (lua_Integer position = 1; position <= count; position++) {
        lua_rawgeti(lua, copy + 1, position);
        translate(lua);
        lua_rawgeti(lua, copy + 1, position);
        lua_rawget(lua, original);
        translate(lua);
        lua_rawset(lua, copy);
    }
    if (lua_getmetatable(lua, original)) {
        lua_setmetatable(lua, copy);
    }
}

// Assigned afresh, so that a burst bursts again and a target within the subtree is the copy's.
static void copy_emitter(lua_State *lua, int original, int copy) {
    if (lua_getfield(lua, original, "emitter") == LUA_TNIL) {
        return;
    }
    const int emitter = lua_gettop(lua);
    if (copy_unwrap(lua, emitter) && value_push_option(lua, emitter, "target") &&
        lua_isinteger(lua, -1)) {
        const lua_Integer target = copy_of(lua, CLONED_NODES, lua_tointeger(lua, -1));
        if (target) {
            lua_pushinteger(lua, target);
            lua_setfield(lua, emitter, "target");
        }
    }
    lua_settop(lua, emitter);
    lua_setfield(lua, copy, "emitter");
}

static void copy_kept_values(lua_State *lua, Cloned node) {
    node_object_push(lua, (NodeId)node.original);
    node_object_push(lua, (NodeId)node.copy);
    const int copy = lua_gettop(lua);
    const int original = copy - 1;
    if (lua_getiuservalue(lua, original, KEPT_DATA) != LUA_TNIL) {
        translate(lua);
        lua_setfield(lua, copy, "data");
    }
    if (lua_getfield(lua, original, "parallax") != LUA_TNIL) {
        lua_setfield(lua, copy, "parallax");
    }
    if (lua_getfield(lua, original, "filter") != LUA_TNIL) {
        lua_setfield(lua, copy, "filter");
    }
    node_looks_copy_shape(lua, (NodeId)node.original, (NodeId)node.copy);
    copy_emitter(lua, original, copy);
    lua_settop(lua, original - 1);
}

// Leaves the blocks that hold the lists on the stack.
static Clone clone_nodes(lua_State *lua, NodeId top) {
    Scene *scene = rules_of(lua)->scene;
    Clone clone = clone_measure(scene, top);
    sandbox_charge(lua, clone.bytes / BYTES_PER_WORK);
    for (int kind = 0; kind < CLONED_KINDS; kind++) {
        sandbox_charge(lua, WORK_PER_COPY * (uint64_t)clone.counts[kind]);
        clone.lists[kind] = lua_newuserdatauv(lua, clone.counts[kind] * sizeof(Cloned), 0);
    }
    mistake_check(lua, clone_tree(scene, top, &clone, mistake_error(lua)));
    for (int kind = 0; kind < CLONED_KINDS; kind++) {
        for (uint32_t index = 0; index < clone.counts[kind]; index++) {
            lua_pushinteger(lua, (lua_Integer)clone.lists[kind][index].copy);
            lua_rawseti(lua, ID_COPIES + kind, (lua_Integer)clone.lists[kind][index].original);
        }
    }
    return clone;
}

int cloning_clone_node(lua_State *lua) {
    const NodeId top = (NodeId)object_self(lua, &NODE_CLASS)->id;
    if (level_part(rules_of(lua)->scene, top).layer) {
        mistake_raise(lua, "a layer cannot be cloned without its map; clone the whole map");
    }
    lua_settop(lua, FIELDS);
    if (!lua_isnil(lua, FIELDS)) {
        value_table(lua, FIELDS, "the list of fields");
    }
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    while (lua_gettop(lua) < UNFILLED) {
        lua_newtable(lua);
    }
    lua_getglobal(lua, "state"); // There is only one.
    lua_pushvalue(lua, -1);
    lua_rawset(lua, TABLE_COPIES);

    const Clone clone = clone_nodes(lua, top);
    const Cloned *nodes = clone.lists[CLONED_NODES];
    for (uint32_t index = 0; index < clone.counts[CLONED_NODES]; index++) {
        copy_kept_values(lua, nodes[index]);
    }
    const int base = lua_gettop(lua);
    for (lua_Integer next = 1; lua_rawgeti(lua, UNFILLED, next) != LUA_TNIL; next++) {
        fill(lua, base + 1);
        lua_settop(lua, base);
    }
    node_object_push(lua, (NodeId)nodes[0].copy);
    if (!lua_isnil(lua, FIELDS)) {
        rules_of(lua)->unfinished_node = (NodeId)nodes[0].copy;
        object_assign(lua, lua_gettop(lua), FIELDS, NULL, 0);
        mistake_check(lua, clone_gather(rules_of(lua)->scene, &clone, mistake_error(lua)));
        rules_of(lua)->unfinished_node = 0;
    }
    return 1;
}
