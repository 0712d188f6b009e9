// node:burst, which docs/particles.md describes.
#pragma once

#include "server/rules/context.h"

int burst_method(lua_State *lua);
