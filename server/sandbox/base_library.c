// The global functions that differ from stock Lua's.
#include <math.h>

#include "server/sandbox/internal.h"

enum { PRINT_UNITS = 500, TEXT_UNITS = 20, CATCH_UNITS = 50 };

const char *sandbox_push_text(lua_State *lua, int index, size_t *size) {
    index = lua_absindex(lua, index);
    const int type = lua_type(lua, index);
    if (type == LUA_TNUMBER && isnan(lua_tonumber(lua, index))) {
        lua_pushliteral(lua, "nan"); // Its sign depends on the processor.
    } else if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER ||
               type == LUA_TSTRING) {
        return luaL_tolstring(lua, index, size);
    } else if (luaL_callmeta(lua, index, "__tostring")) {
        if (!lua_isstring(lua, -1)) {
            luaL_error(lua, "'__tostring' must return a string");
        }
    } else {
        const int name_type = luaL_getmetafield(lua, index, "__name");
        if (name_type != LUA_TSTRING) {
            lua_pop(lua, name_type != LUA_TNIL);
            lua_pushstring(lua, lua_typename(lua, type));
        }
    }
    return lua_tolstring(lua, -1, size);
}

static int base_tostring(lua_State *lua) {
    luaL_checkany(lua, 1);
    sandbox_charge(lua, TEXT_UNITS);
    sandbox_push_text(lua, 1, NULL);
    return 1;
}

static int base_print(lua_State *lua) {
    const int count = lua_gettop(lua);
    sandbox_charge(lua, PRINT_UNITS);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        if (i > 1) {
            luaL_addchar(&line, '\t');
        }
        size_t size;
        sandbox_push_text(lua, i, &size);
        sandbox_charge(lua, TEXT_UNITS + size);
        luaL_addvalue(&line);
        limits_check_string(lua, luaL_bufflen(&line));
    }
    const SandboxOptions *options = &sandbox_of(lua)->options;
    luaL_pushresult(&line);
    if (options->print) {
        options->print(options->context, lua_tostring(lua, -1), lua_rawlen(lua, -1));
    }
    return 0;
}

// The results, or the error, start at `verdict`, where true or false is put before them.
static int finish_catching(lua_State *lua, int status, int verdict) {
    Sandbox *sandbox = sandbox_of(lua);
    luaL_checkstack(lua, 1, "too many results");
    if (limits_halted(sandbox, status)) {
        limits_halt(sandbox, sandbox->halt);
    }
    if (status != LUA_OK) {
        limits_spend(sandbox, CATCH_UNITS);
    }
    lua_pushboolean(lua, status == LUA_OK);
    lua_insert(lua, verdict);
    return lua_gettop(lua) - verdict + 1;
}

static int base_pcall(lua_State *lua) {
    luaL_checkany(lua, 1);
    return finish_catching(lua, lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0), 1);
}

// Lua runs a handler with hooks off when the error came from one, so a halt must not reach it.
static int handle_unless_halted(lua_State *lua) {
    if (!sandbox_of(lua)->halt) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_insert(lua, 1);
        lua_call(lua, 1, 1);
    }
    return 1;
}

static int base_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_halted, 1);
    lua_copy(lua, 1, 2);
    lua_replace(lua, 1);
    return finish_catching(lua, lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 1), 2);
}

static void refuse_collector_fields(lua_State *lua, int metatable) {
    static const char *const FIELDS[] = {"__gc", "__mode"};
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++) {
        lua_pushstring(lua, FIELDS[i]);
        if (lua_rawget(lua, metatable) != LUA_TNIL) {
            luaL_error(lua,
                       "a metatable cannot have %s, since the collector runs at different "
                       "times on each machine; remove entries yourself",
                       FIELDS[i]);
        }
        lua_pop(lua, 1);
    }
}

// A metatable can gain __mode after it has been set.
void base_library_check_metatables(lua_State *lua) {
    if (slot_push(lua, SLOT_METATABLES) == LUA_TTABLE) {
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
            refuse_collector_fields(lua, lua_absindex(lua, -2));
        }
    }
    lua_pop(lua, 1);
}

static void admit_metatable(lua_State *lua, int metatable) {
    refuse_collector_fields(lua, metatable);
    slot_push_weak_table(lua, SLOT_METATABLES);
    lua_pushvalue(lua, metatable);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void sandbox_set_metatable(lua_State *lua, int index) {
    if (lua_istable(lua, -1)) {
        admit_metatable(lua, lua_gettop(lua));
    }
    lua_setmetatable(lua, index);
}

static int base_setmetatable(lua_State *lua) {
    if (lua_istable(lua, 2)) {
        admit_metatable(lua, 2);
    }
    return stock_call(lua);
}

static int base_rawget(lua_State *lua) {
    globals_see_through(lua, 1);
    return stock_call(lua);
}

static int base_rawset(lua_State *lua) {
    if (lua_topointer(lua, 1) != sandbox_of(lua)->environment) {
        return stock_call(lua);
    }
    lua_settop(lua, 3);
    lua_settable(lua, 1);
    return 1;
}

void base_library_amend(lua_State *lua) {
    static const char *const REMOVED[] = {"collectgarbage", "dofile", "load", "loadfile", "warn"};
    static const luaL_Reg REPLACED[] = {
        {"next", order_next},         {"pairs", order_pairs},
        {"pcall", base_pcall},        {"print", base_print},
        {"require", modules_require}, {"tostring", base_tostring},
        {"xpcall", base_xpcall},      {NULL, NULL},
    };
    stock_remove(lua, REMOVED, COUNT_OF(REMOVED));
    luaL_setfuncs(lua, REPLACED, 0);
    stock_wrap(lua, "rawget", base_rawget);
    stock_wrap(lua, "rawset", base_rawset);
    stock_wrap(lua, "setmetatable", base_setmetatable);
    stock_wrap(lua, "tonumber", stock_call_reading);
}
