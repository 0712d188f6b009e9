#include "server/rules/saved_data.h"

#include <math.h>
#include <stdio.h>

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/value.h"
#include "shared/base/utf8.h"

enum { WORK_PER_VALUE = 8, STACK_PER_LEVEL = 8 };

typedef struct {
    lua_State *lua;
    Writer *writer;
    int depth;
    int keys[SAVED_DATA_DEPTH_MAX]; // Where on the stack each key on the way here is.
} Walk;

static _Noreturn void refuse(const Walk *walk, const char *what, const char *remedy) {
    lua_State *lua = walk->lua;
    char path[PLACE_BYTES] = "data";
    for (int level = 0; level < walk->depth; level++) {
        const int key = walk->keys[level];
        const size_t used = strlen(path);
        if (lua_isinteger(lua, key)) {
            snprintf(path + used, sizeof path - used, "[%lld]", lua_tointeger(lua, key));
        } else {
            snprintf(path + used, sizeof path - used, ".%s", lua_tostring(lua, key));
        }
    }
    mistake_raise(lua, "%s cannot be saved, as it is %s; %s", path, what, remedy);
}

static bool is_text(lua_State *lua, int index) {
    return lua_type(lua, index) == LUA_TSTRING &&
           utf8_is_valid(lua_tostring(lua, index), lua_rawlen(lua, index));
}

static void write_value(Walk *walk, int index);

// NOLINTNEXTLINE(misc-no-recursion): as deep as SAVED_DATA_DEPTH_MAX.
static void write_table(Walk *walk, int table) {
    lua_State *lua = walk->lua;
    if (walk->depth == SAVED_DATA_DEPTH_MAX) {
        refuse(walk, "nested too deeply", "look for a table that holds itself");
    }
    luaL_checkstack(lua, STACK_PER_LEVEL, NULL);
    const bool is_list = value_length(lua, table) > 0;
    const lua_Integer count = sandbox_push_keys(lua, table);
    const int keys = lua_gettop(lua);
    (is_list ? writer_array : writer_map)(walk->writer, (size_t)count);
    for (lua_Integer position = 1; position <= count; position++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, position);
        if (!lua_isinteger(lua, keys + 1) && !is_text(lua, keys + 1)) {
            refuse(walk, "a table with a key of another kind", "use text and integers as keys");
        }
        if (!is_list) {
            write_value(walk, keys + 1);
        }
        lua_pushvalue(lua, keys + 1);
        lua_rawget(lua, table);
        walk->keys[walk->depth++] = keys + 1;
        write_value(walk, keys + 2);
        walk->depth--;
    }
    lua_settop(lua, keys - 1);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void write_value(Walk *walk, int index) {
    lua_State *lua = walk->lua;
    Writer *writer = walk->writer;
    const size_t before = writer->size;
    copy_unwrap(lua, index);
    if (lua_istable(lua, index)) {
        write_table(walk, index);
    } else if (lua_isboolean(lua, index)) {
        writer_bool(writer, lua_toboolean(lua, index));
    } else if (lua_isinteger(lua, index)) {
        writer_int(writer, lua_tointeger(lua, index));
    } else if (lua_type(lua, index) == LUA_TNUMBER && isfinite(lua_tonumber(lua, index))) {
        writer_double(writer, lua_tonumber(lua, index));
    } else if (is_text(lua, index)) {
        writer_text(writer, lua_tostring(lua, index), lua_rawlen(lua, index));
    } else {
        refuse(walk, mistake_describe(lua, index),
               "save only booleans, finite numbers, UTF-8 text and tables of them");
    }
    sandbox_charge(lua, WORK_PER_VALUE + (writer->size - before) / WORK_PER_VALUE);
    if (writer->failed) {
        mistake_raise(lua, "a player's saved data may take %zu KiB, and this is more; save less",
                      writer->capacity >> 10);
    }
}

void saved_data_write(lua_State *lua, int index, Writer *writer) {
    value_table(lua, index, "what is saved");
    write_value(&(Walk){.lua = lua, .writer = writer}, lua_absindex(lua, index));
}

// What saved_data_write could not have written is left out.
// NOLINTNEXTLINE(misc-no-recursion): as deep as reader_open allows.
static void push_value(lua_State *lua, const msgpack_object *value) {
    luaL_checkstack(lua, STACK_PER_LEVEL, NULL);
    sandbox_charge(lua, WORK_PER_VALUE);
    switch (value->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        lua_pushboolean(lua, value->via.boolean);
        break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        lua_pushinteger(lua, value->via.i64);
        break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        lua_pushnumber(lua, value->via.f64);
        break;
    case MSGPACK_OBJECT_STR:
        lua_pushlstring(lua, value->via.str.ptr, value->via.str.size);
        break;
    case MSGPACK_OBJECT_ARRAY:
        lua_createtable(lua, (int)value->via.array.size, 0);
        for (uint32_t index = 0; index < value->via.array.size; index++) {
            push_value(lua, &value->via.array.ptr[index]);
            lua_rawseti(lua, -2, (lua_Integer)index + 1);
        }
        break;
    case MSGPACK_OBJECT_MAP:
        lua_newtable(lua);
        for (uint32_t index = 0; index < value->via.map.size; index++) {
            push_value(lua, &value->via.map.ptr[index].key);
            push_value(lua, &value->via.map.ptr[index].val);
            if (lua_isinteger(lua, -2) || lua_type(lua, -2) == LUA_TSTRING) {
                lua_rawset(lua, -3);
            } else {
                lua_pop(lua, 2);
            }
        }
        break;
    default:
        lua_pushnil(lua);
    }
}

void saved_data_push(lua_State *lua, const Blob *saved) {
    if (!saved) {
        lua_newtable(lua);
        return;
    }
    sandbox_charge(lua, saved->size / WORK_PER_VALUE);
    bool failed = false;
    Reader reader = reader_open(&rules_of(lua)->unpacker, saved->bytes, saved->size, &failed);
    if (failed) { // The passbook has checked the bytes.
        sandbox_halt_for_memory(lua);
    }
    push_value(lua, reader_any(&reader));
}
