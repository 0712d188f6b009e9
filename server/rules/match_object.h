// The global `match`, with its timers, and the handles and jugglers that control what is running.
#pragma once

#include "server/rules/object.h"
#include "server/sim/runner.h"

extern const Class MATCH_CLASS;
extern const Class HANDLE_CLASS;
extern const Class JUGGLER_CLASS;

void match_object_push_handle(lua_State *lua, RunId id);
JugglerId match_object_check_juggler(lua_State *lua, int index); // A juggler, or its name.
