// What a map holds, as plain Lua tables that are made afresh each time.
#pragma once

#include "server/rules/context.h"
#include "server/sim/level.h"

void map_values_push_properties(lua_State *lua, MapProperties properties);
void map_values_push_grid(lua_State *lua, const Map *map);
void map_values_push_object(lua_State *lua, LevelPart layer, const MapObject *object);
void map_values_push_tile(lua_State *lua, const Map *map, uint32_t gid); // Nil for zero.

// The reverse, which also takes a tile's class or id alone, and false or nil for none.
uint32_t map_values_check_tile(lua_State *lua, int index, const Map *map);
