// The table of options in player:drive, and the fields and methods that go with platformers.
#pragma once

#include "server/rules/object.h"
#include "shared/motion/drive.h"

Drive drive_binding_read(lua_State *lua, int options);

void drive_binding_get_grounded(const Access *access); // Of a player.
void drive_binding_get_ground(const Access *access);
void drive_binding_get_one_way(const Access *access); // Of a body.
void drive_binding_set_one_way(const Access *access);
int drive_binding_drop_through(lua_State *lua);
