// What a node can be asked to do: node:add, node:run, node:find and the rest.
#pragma once

#include "server/rules/context.h"

extern const luaL_Reg NODE_METHODS[];
