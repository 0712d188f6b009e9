// The one way in which the engine calls a handler, so that an inspector can time them all.
#pragma once

#include "server/rules/handler.h"

// As lua_call, with the handler and its arguments on top.
static inline void handler_call(lua_State *lua, Handler handler, int arguments, int results) {
    const Rules *rules = rules_of(lua);
    if (rules->handler_hook) {
        luaL_checkstack(lua, 2, NULL);
        handler_push_name(lua, handler);
        rules->handler_hook(rules->handler_hook_context, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
    lua_call(lua, arguments, results);
    if (rules->handler_hook) {
        rules->handler_hook(rules->handler_hook_context, NULL);
    }
}
