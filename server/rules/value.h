// Reads what the rules pass in. Nothing is converted silently: anything else than what is asked for
// raises a mistake about `what`. Tables are read raw, so no rule runs in the middle of a binding.
#pragma once

#include "server/rules/context.h"
#include "shared/math/vec2.h"

double value_number(lua_State *lua, int index, const char *what); // Finite.
float value_float(lua_State *lua, int index, const char *what);   // Within NUMBER_LIMIT.
lua_Integer value_integer(lua_State *lua, int index, const char *what, lua_Integer lowest,
                          lua_Integer highest);
bool value_boolean(lua_State *lua, int index, const char *what);
const char *value_string(lua_State *lua, int index, const char *what); // UTF-8, with no zero.
size_t value_choice(lua_State *lua, int index, const char *what, const char *const *names,
                    size_t count);
Vec2 value_pair(lua_State *lua, int index, const char *what); // { 1, 2 } or { x = 1, y = 2 }.
Vec2 value_point(lua_State *lua, int index);                  // Two arguments, x and y.
void value_color(lua_State *lua, int index, const char *what, float color[3]);
uint32_t value_texture(lua_State *lua, int index);

// These take a copy (see copy.h) too, and leave its contents in its place on the stack.
void value_table(lua_State *lua, int index, const char *what);
uint32_t value_list(lua_State *lua, int index, const char *what, uint32_t longest); // Its length.

// Reads { x1, y1, x2, y2, ... }, and pushes the block that holds the result.
const Vec2 *value_points(lua_State *lua, int index, const char *what, uint32_t most,
                         uint32_t *count);

// Checks a table that may have only these keys.
void value_options(lua_State *lua, int index, const char *what, const char *const *names,
                   size_t count);

// Pushes one entry of a table, even a nil; true if it is there.
bool value_push_option(lua_State *lua, int table, const char *name);

// The place among `names` of the string at `index`; `count` for any other value.
size_t value_find(lua_State *lua, int index, const char *const *names, size_t count);

// The length of the table at `index` if its keys are exactly 1, 2, 3 and so on, or else -1.
lua_Integer value_length(lua_State *lua, int index);
