// node:steer { ... }, which docs/steering.md describes.
#pragma once

#include "server/rules/context.h"

int steer_method(lua_State *lua);
