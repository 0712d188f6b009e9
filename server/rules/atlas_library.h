// The global `atlas`, through which rules list an atlas' textures.
#pragma once

#include "server/rules/context.h"

void atlas_library_install(lua_State *lua);
