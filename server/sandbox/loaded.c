// The part of sandbox.h that tells the tables made while loading from those made since.
#include "server/sandbox/internal.h"

// Made when first asked for, since most games never ask.
static void push_set(lua_State *lua) {
    if (slot_push(lua, SLOT_LOADED) == LUA_TTABLE) {
        return;
    }
    lua_pop(lua, 1);
    const Ledger *ledger = &sandbox_of(lua)->ledger;
    lua_newtable(lua);
    for (uint32_t i = RECORD_ROOTS; i < ledger->records.count; i++) {
        ledger_push(lua, ledger->records.items[i].object);
        lua_pushboolean(lua, true);
        lua_rawset(lua, -3);
    }
    lua_pushvalue(lua, -1);
    slot_set(lua, SLOT_LOADED);
}

bool sandbox_was_loaded(lua_State *lua, int index) {
    REQUIRE(sandbox_of(lua)->sealed);
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    push_set(lua);
    lua_pushvalue(lua, index);
    const bool found = lua_rawget(lua, -2) != LUA_TNIL;
    lua_pop(lua, 2);
    return found || lua_topointer(lua, index) == sandbox_of(lua)->environment;
}
