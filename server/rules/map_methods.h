// The methods and fields of a node that are about maps. docs/levels.md describes them.
#pragma once

#include "server/rules/object.h"

int map_methods_load_map(lua_State *lua);
int map_methods_layer(lua_State *lua);
int map_methods_objects(lua_State *lua);
int map_methods_remove_object(lua_State *lua);
int map_methods_cell_at(lua_State *lua);
int map_methods_cell_center(lua_State *lua);
int map_methods_tile(lua_State *lua);
int map_methods_tile_at(lua_State *lua);
int map_methods_set_tile(lua_State *lua);
int map_methods_set_tile_at(lua_State *lua);

void map_methods_get_class(const Access *access);
void map_methods_get_properties(const Access *access);
void map_methods_get_grid(const Access *access);
