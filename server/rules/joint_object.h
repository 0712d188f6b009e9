// scene:joint, and the handles that it gives.
#pragma once

#include "server/rules/object.h"

extern const Class JOINT_CLASS;

int joint_object_create(lua_State *lua); // The method of the scene.
