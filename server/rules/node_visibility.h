// Who is sent a node: its field `visible_to`, and its methods `hide_from` and `show_to`.
#pragma once

#include "server/rules/object.h"

void node_visibility_get(const Access *access);
void node_visibility_set(const Access *access);
int node_visibility_hide_from(lua_State *lua);
int node_visibility_show_to(lua_State *lua);
