// Rules see an empty table as _G, so that every assignment to a global comes here, even to one that
// exists. Reading goes straight to the real table, with no call.
#include <string.h>

#include "server/sandbox/internal.h"

enum { MISS_UNITS = 8 };

static int assign_global(lua_State *lua) {
    if (!sandbox_of(lua)->sealed) {
        slot_push(lua, SLOT_GLOBALS);
        lua_replace(lua, 1);
        lua_rawset(lua, 1);
        return 0;
    }
    const char *name = sandbox_push_text(lua, 2, NULL);
    if (strcmp(name, "state") == 0) {
        return luaL_error(lua, "cannot replace the global 'state' after loading; assign its fields "
                               "instead, as in state.score = 0");
    }
    return luaL_error(lua,
                      "cannot assign the global '%s' after loading, since a save would lose it; "
                      "keep it in state.%s, or declare it with 'local' inside the function",
                      name, name);
}

// Reading an undefined global is allowed. It is remembered in case the nil causes an error.
static int note_miss(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    limits_spend(sandbox, MISS_UNITS);
    if (lua_type(lua, 2) == LUA_TSTRING && lua_rawlen(lua, 2) <= SUGGEST_NAME_BYTES) {
        memcpy(sandbox->missed_global, lua_tostring(lua, 2), lua_rawlen(lua, 2) + 1);
        sandbox->missed_place = report_place(lua);
    }
    return 0;
}

void globals_install(lua_State *lua) {
    lua_pushglobaltable(lua);
    const int real = lua_gettop(lua);
    lua_pushvalue(lua, real);
    slot_set(lua, SLOT_GLOBALS);
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, note_miss);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, real);

    lua_newtable(lua);
    sandbox_of(lua)->environment = lua_topointer(lua, -1);
    lua_createtable(lua, 0, 3);
    lua_pushvalue(lua, real);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, assign_global);
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);

    lua_pushvalue(lua, -1);
    lua_setfield(lua, real, LUA_GNAME);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    lua_pop(lua, 1);
}

void globals_see_through(lua_State *lua, int index) {
    if (lua_topointer(lua, index) == sandbox_of(lua)->environment) {
        slot_push(lua, SLOT_GLOBALS);
        lua_replace(lua, index);
    }
}
