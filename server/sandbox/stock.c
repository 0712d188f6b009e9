// Stock library functions run as one instruction however long they take. These charge for them.
#include "server/sandbox/internal.h"

void stock_wrap(lua_State *lua, const char *name, lua_CFunction wrapper) {
    REQUIRE(lua_getfield(lua, -1, name) == LUA_TFUNCTION);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

void stock_remove(lua_State *lua, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, names[i]);
    }
}

// In the wrapper's own frame, so that errors name the function and line that the rules used.
int stock_call(lua_State *lua) {
    const int result_count = lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    luaL_checkstack(lua, 1, "too many results");
    sandbox_charge(lua, (uint64_t)result_count);
    return result_count;
}

int stock_call_reading(lua_State *lua) {
    enum { BYTES_PARSED_PER_UNIT = 4 };
    for (int i = lua_gettop(lua); i > 0; i--) {
        const size_t size = lua_type(lua, i) == LUA_TSTRING ? lua_rawlen(lua, i) : 0;
        sandbox_charge(lua, 1 + size / BYTES_PARSED_PER_UNIT);
    }
    return stock_call(lua);
}
