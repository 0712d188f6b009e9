// Cameras in Lua. An object's id is its player's, or zero for the scene's camera.
#pragma once

#include "server/rules/object.h"

extern const Class CAMERA_CLASS;

// The field `camera`, of the scene and of a player.
void camera_object_get(const Access *access);
void camera_object_set(const Access *access);

int camera_object_follow(lua_State *lua); // player:follow
