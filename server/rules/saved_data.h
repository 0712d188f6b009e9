// A player's saved data: a table of plain values, stored as the msgpack that anyone would expect.
// Lists are arrays, and other tables are maps whose keys are strings and integers.
#pragma once

#include "server/rules/context.h"

enum { SAVED_DATA_DEPTH_MAX = 16 };

// Raises a mistake, naming the place in the table, for what cannot be stored or does not fit.
void saved_data_write(lua_State *lua, int index, Writer *writer);

void saved_data_push(lua_State *lua, const Blob *saved); // A new table; an empty one for NULL.
