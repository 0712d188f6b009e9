// The remedies that follow Lua's own messages. Private to this folder.
#pragma once

#include "server/sandbox/internal.h"

// "; what to do", or "". It may leave things on the stack, which keep the text alive.
const char *hints_push(lua_State *lua, const char *message, const Place *place);

bool report_find_frame(lua_State *lua, lua_Debug *frame); // The innermost that runs Lua code.
