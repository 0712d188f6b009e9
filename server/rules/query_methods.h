// The methods of a node that ask what is where. docs/queries.md describes them.
#pragma once

#include "server/rules/context.h"

int query_methods_ray(lua_State *lua);
int query_methods_at(lua_State *lua);
int query_methods_within(lua_State *lua);
int query_methods_near(lua_State *lua);
int query_methods_intersects(lua_State *lua);
