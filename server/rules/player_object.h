// Players in Lua. Each has one object, which keeps its name and data once the player has left.
#pragma once

#include "server/rules/object.h"
#include "server/sim/player.h"

extern const Class PLAYER_CLASS;

void player_object_push(lua_State *lua, PlayerId id); // They must be present.

// Raises a mistake if they have left.
const Player *player_object_find(lua_State *lua, PlayerId id);
