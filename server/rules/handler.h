// Handlers: the functions of `game`, which everything else knows by name. A handler's number is a
// hash of its name, so it means the same to every Lua state and to every version of a game.
#pragma once

#include "server/rules/context.h"
#include "server/sim/action.h"

enum { ARGUMENTS_MAX = 64 };

// Reads a handler's name. One that is named while loading is checked by handler_collect.
Handler handler_check(lua_State *lua, int index, const char *what);

// The same, with all the arguments that follow it. The caller hands the result to the simulation,
// which releases it, and does nothing that could raise until then.
ActionCall handler_check_call(lua_State *lua, int index);

// Pops a list, with its count at 0, and makes it the arguments of `call`.
void handler_keep_arguments(lua_State *lua, ActionCall *call);

// At the end of loading: takes the functions of the table at `game` as the handlers.
void handler_collect(lua_State *lua, int game);

Handler handler_number_of(const char *name); // Whether or not the game has it.
void handler_push(lua_State *lua, Handler handler);
void handler_push_name(lua_State *lua, Handler handler);
int handler_push_arguments(lua_State *lua, Reference arguments); // Returns how many.
