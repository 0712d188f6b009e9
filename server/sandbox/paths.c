// Names for load-time objects, which are the same wherever the same files are loaded.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "server/sandbox/internal.h"

// An object whose path would be longer, at the end of a long chain say, goes by its number.
enum { PATH_BYTES_MAX = 200 };

static bool is_identifier(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (!isalnum((unsigned char)text[i]) && text[i] != '_') {
            return false;
        }
    }
    return size > 0 && !isdigit((unsigned char)text[0]);
}

static void push_string_step(lua_State *lua, const char *text, size_t size) {
    if (is_identifier(text, size)) {
        lua_pushfstring(lua, ".%s", text);
        return;
    }
    luaL_Buffer step;
    luaL_buffinit(lua, &step);
    luaL_addstring(&step, "[\"");
    for (size_t i = 0; i < size && i <= PATH_BYTES_MAX; i++) {
        const unsigned char byte = (unsigned char)text[i];
        char spelling[8];
        snprintf(spelling, sizeof spelling,
                 byte < ' ' || byte == '"' || byte == '\\' ? "\\%03d" : "%c", byte);
        luaL_addstring(&step, spelling);
    }
    luaL_addstring(&step, "\"]");
    luaL_pushresult(&step);
}

void paths_push_step(lua_State *lua, int key) {
    const int type = lua_type(lua, key);
    if (type == LUA_TSTRING) {
        push_string_step(lua, lua_tostring(lua, key), lua_rawlen(lua, key));
    } else if (type == LUA_TNUMBER || type == LUA_TBOOLEAN) {
        lua_pushfstring(lua, "[%s]", sandbox_push_text(lua, key, NULL));
        lua_remove(lua, -2);
    } else {
        lua_pushfstring(lua, "[a %s]", lua_typename(lua, type));
    }
}

const char *paths_local_name(lua_State *lua, Record record) {
    const int top = lua_gettop(lua);
    const char *name = NULL;
    const Record parent = sandbox_of(lua)->ledger.records.items[record.parent];
    if (ledger_push(lua, parent.object) == LUA_TFUNCTION) {
        ledger_push(lua, record.object - 1);
        name = lua_getupvalue(lua, -2, (int)lua_tointeger(lua, -1));
    }
    lua_settop(lua, top);
    return name;
}

// Leaves the path on top of the stack, and working values under it.
static const char *push_path(lua_State *lua, int paths, Record record) {
    const Record parent = sandbox_of(lua)->ledger.records.items[record.parent];
    const char *local = paths_local_name(lua, record);
    ledger_push(lua, parent.object);
    if (local) {
        lua_Debug function;
        lua_getinfo(lua, ">S", &function);
        return lua_pushfstring(lua, "%s:%s", function.source + 1, local);
    }
    lua_rawget(lua, paths);
    const char *owner = lua_tostring(lua, -1);
    if (record.object == parent.first) {
        return lua_pushfstring(lua, "getmetatable(%s)", owner);
    }
    ledger_push(lua, record.object - 1);
    if (record.parent == RECORD_MODULES) {
        const char *name = lua_tostring(lua, -1);
        return strcmp(name, KEPT_ROOT) == 0 ? name : lua_pushfstring(lua, "require(\"%s\")", name);
    }
    paths_push_step(lua, -1);
    const char *step = lua_tostring(lua, -1);
    if (record.parent == RECORD_GLOBALS) {
        return lua_pushfstring(lua, *step == '.' ? "%s" : "_G%s", step + (*step == '.'));
    }
    return lua_pushfstring(lua, "%s%s", owner, step);
}

// Locals may share a name. The second is "game.lua:speeds#2".
static void make_unique(lua_State *lua, int uses) {
    lua_pushvalue(lua, -1);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, uses);
    const lua_Integer count = lua_tointeger(lua, -1) + 1;
    lua_pop(lua, 1);
    lua_pushinteger(lua, count);
    lua_rawset(lua, uses);
    if (count > 1) {
        lua_pushfstring(lua, "%s#%I", lua_tostring(lua, -1), count);
    }
}

static void push_new_paths(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    const int64_t work_left = sandbox->work_left; // Saving a match must not change its course.
    sandbox->work_left = INT64_MAX;
    lua_newtable(lua);
    const int paths = lua_gettop(lua);
    lua_newtable(lua);
    const int uses = lua_gettop(lua);
    for (uint32_t i = RECORD_ROOTS; i < sandbox->ledger.named_count; i++) {
        const Record record = sandbox->ledger.records.items[i];
        push_path(lua, paths, record);
        if (lua_rawlen(lua, -1) > PATH_BYTES_MAX) {
            lua_pushfstring(lua, "#%I", (lua_Integer)i);
        }
        make_unique(lua, uses);
        ledger_push(lua, record.object);
        lua_pushvalue(lua, -1);
        lua_pushvalue(lua, -3);
        lua_rawset(lua, paths);
        lua_rawset(lua, paths);
        lua_settop(lua, uses);
    }
    lua_settop(lua, paths);
    sandbox->work_left = work_left;
}

// A match that is saved often keeps the table, and one that is not gives its memory back.
void sandbox_push_paths(lua_State *lua) {
    REQUIRE(sandbox_of(lua)->sealed);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    slot_push_weak_table(lua, SLOT_PATHS);
    lua_pushnil(lua);
    if (lua_next(lua, -2)) {
        lua_pop(lua, 1);
    } else {
        push_new_paths(lua);
        lua_pushvalue(lua, -1);
        lua_pushboolean(lua, true);
        lua_rawset(lua, -4);
    }
    lua_remove(lua, -2);
}
