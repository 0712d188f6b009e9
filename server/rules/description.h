// Tables that describe a look, such as an emitter, as the msgpack that shared/node checks.
#pragma once

#include "server/rules/context.h"
#include "shared/node/declaration.h"

// Pushes the table or name at `index` as a string of msgpack with sorted keys, which the result
// borrows.
Description description_push_encoded(lua_State *lua, int index, const char *what);

// Pushes a copy (see copy.h) of the table that the string at `index` was made from.
void description_push_decoded(lua_State *lua, int index);
