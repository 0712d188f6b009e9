// The global `game`, and what it declares: title, size, rates, categories and inputs.
#pragma once

#include "server/rules/context.h"

void declarations_install(lua_State *lua); // Before loading.
void declarations_read(lua_State *lua);    // After it. Fills in the info, and collects handlers.
