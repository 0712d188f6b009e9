#include "server/rules/description.h"

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"

enum { DESCRIPTION_BYTES_MAX = 16 * 1024, DESCRIPTION_DEPTH_MAX = 8 };

typedef struct {
    lua_State *lua;
    Writer writer;
    const char *what;
} Describer;

static void encode_value(Describer *describer, const char *key, int depth);

static void encode_table(Describer *describer, const char *key, int depth) {
    lua_State *lua = describer->lua;
    const int table = lua_gettop(lua);
    const lua_Integer length = value_length(lua, table);
    if (length >= 0) {
        writer_array(&describer->writer, (size_t)length);
        for (lua_Integer position = 1; position <= length; position++) {
            lua_rawgeti(lua, table, position);
            encode_value(describer, key, depth + 1);
        }
        return;
    }
    const lua_Integer count = sandbox_push_keys(lua, table);
    writer_map(&describer->writer, (size_t)count);
    for (lua_Integer position = 1; position <= count; position++) {
        if (lua_rawgeti(lua, table + 1, position) != LUA_TSTRING) {
            mistake_raise(lua, "%s must be a list with no nil in it, or have a name for each entry",
                          key);
        }
        const char *name = value_string(lua, -1, "each key");
        writer_string(&describer->writer, name);
        lua_rawget(lua, table);
        encode_value(describer, name, depth + 1);
    }
}

// Pops the value on top.
static void encode_value(Describer *describer, const char *key, int depth) {
    lua_State *lua = describer->lua;
    const int value = lua_gettop(lua);
    if (depth > DESCRIPTION_DEPTH_MAX || describer->writer.failed) {
        mistake_raise(lua, "this %s is too big; use at most %d levels of tables and %d bytes",
                      describer->what, DESCRIPTION_DEPTH_MAX, DESCRIPTION_BYTES_MAX);
    }
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (lua_istable(lua, value) || copy_unwrap(lua, value)) {
        encode_table(describer, key, depth);
    } else if (lua_isinteger(lua, value)) {
        writer_int(&describer->writer, lua_tointeger(lua, value));
    } else if (lua_type(lua, value) == LUA_TNUMBER) {
        writer_double(&describer->writer, value_number(lua, value, key));
    } else if (lua_type(lua, value) == LUA_TSTRING) {
        writer_string(&describer->writer, value_string(lua, value, key));
    } else if (lua_isboolean(lua, value)) {
        writer_bool(&describer->writer, lua_toboolean(lua, value));
    } else if (lua_isuserdata(lua, value)) {
        writer_uint(&describer->writer, node_object_check(lua, value, key));
    } else {
        mistake_wrong_value(lua, value, key, "a number, a string or a table");
    }
    lua_settop(lua, value - 1);
}

Description description_push_encoded(lua_State *lua, int index, const char *what) {
    uint8_t buffer[DESCRIPTION_BYTES_MAX];
    Describer describer = {.lua = lua, .writer = writer_into(buffer, sizeof buffer), .what = what};
    if (lua_type(lua, index) != LUA_TSTRING) {
        value_table(lua, index, what);
    }
    lua_pushvalue(lua, index);
    encode_value(&describer, what, 1);
    if (describer.writer.failed) {
        mistake_raise(lua, "this %s is too big; use at most %d bytes", what, DESCRIPTION_BYTES_MAX);
    }
    sandbox_charge(lua, 200 + describer.writer.size);
    return (Description){
        .bytes = lua_pushlstring(lua, (const char *)buffer, describer.writer.size),
        .size = describer.writer.size,
        .textures = catalog_lookup(rules_of(lua)->options.source->catalog),
        .emitters = rules_of(lua)->options.source->emitters,
    };
}

static void push_object(lua_State *lua, const msgpack_object *object) {
    luaL_checkstack(lua, 8, NULL);
    switch (object->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        lua_pushboolean(lua, object->via.boolean);
        break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        lua_pushinteger(lua, object->via.i64);
        break;
    case MSGPACK_OBJECT_STR:
        lua_pushlstring(lua, object->via.str.ptr, object->via.str.size);
        break;
    case MSGPACK_OBJECT_ARRAY:
        lua_newtable(lua);
        for (uint32_t index = 0; index < object->via.array.size; index++) {
            push_object(lua, &object->via.array.ptr[index]);
            lua_rawseti(lua, -2, index + 1);
        }
        copy_wrap(lua);
        break;
    case MSGPACK_OBJECT_MAP:
        lua_newtable(lua);
        for (uint32_t index = 0; index < object->via.map.size; index++) {
            push_object(lua, &object->via.map.ptr[index].key);
            push_object(lua, &object->via.map.ptr[index].val);
            lua_rawset(lua, -3);
        }
        copy_wrap(lua);
        break;
    default:
        lua_pushnumber(lua, object->via.f64);
        break;
    }
}

void description_push_decoded(lua_State *lua, int index) {
    size_t size = 0;
    const char *bytes = lua_tolstring(lua, index, &size);
    sandbox_charge(lua, 4 * size);
    bool failed = false;
    Reader reader = reader_open(&rules_of(lua)->unpacker, bytes, size, &failed);
    const msgpack_object *root = reader_any(&reader);
    if (failed) {
        sandbox_halt_for_memory(lua);
    }
    push_object(lua, root);
}
