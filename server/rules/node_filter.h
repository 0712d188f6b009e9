// A node's `filter`, and the `transition` of match:present, which share one declaration.
#pragma once

#include "server/rules/object.h"
#include "shared/node/transition.h"

void node_filter_set(const Access *access); // It is read back like any other description.

// Checks the value at `index`, and may push others.
Transition node_filter_read_transition(lua_State *lua, int index);

// Declares it on the root of a scene that has just been cleared.
void node_filter_begin_transition(lua_State *lua, Transition transition);
