// node:clone(), which copies the rules' own data along with the scene's nodes.
#pragma once

#include "server/rules/context.h"

int cloning_clone_node(lua_State *lua);
