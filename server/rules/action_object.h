// The global `action`, and the actions that it makes. They need no scene, so loading can make them.
#pragma once

#include "server/rules/object.h"
#include "server/sim/action.h"

extern const Class ACTION_CLASS;

void action_object_install(lua_State *lua);
void action_object_push(lua_State *lua, Action *action); // Takes a hold of its own.

// It lasts while the value at `index` does.
Action *action_object_check(lua_State *lua, int index, const char *what);
