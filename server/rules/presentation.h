// match:present(), which only asks for a scene. The change waits for the end of the tick, so no
// handler has nodes taken from under it, and no request is ever there to be saved.
#pragma once

#include "server/rules/object.h"

int presentation_request(lua_State *lua);
void presentation_get_name(const Access *access);
