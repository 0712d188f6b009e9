// Compiles Lua, and says what to write instead where a syntax error is a well-known slip.
#pragma once

#include <lua.h>

// Pushes the text's function, or raises "path:line: what Lua found; the remedy".
void syntax_compile(lua_State *lua, const char *path, const char *text, size_t size);
