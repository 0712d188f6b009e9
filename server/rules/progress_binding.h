// What rules store beyond a match, and read back: docs/progress.md.
#pragma once

#include "server/rules/context.h"

// game.progress and game.high_scores.
void progress_binding_declare(lua_State *lua, int value, GameInfo *info);
void progress_binding_declare_scores(lua_State *lua, int value, GameInfo *info);

int progress_binding_load(lua_State *lua);         // player:load()
int progress_binding_save(lua_State *lua);         // player:save(data)
int progress_binding_submit_score(lua_State *lua); // match:submit_score(table, player, value)
int progress_binding_scores(lua_State *lua);       // match:high_scores(table)

// These raise a mistake unless the game has declared progress, or the table named at `index`.
Passbook *progress_binding_check(lua_State *lua);
uint32_t progress_binding_check_table(lua_State *lua, int index);
