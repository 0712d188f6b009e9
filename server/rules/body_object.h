// node.body. The object stands for whichever body its node has.
#pragma once

#include "server/rules/object.h"

extern const Class BODY_CLASS;

// The bits of a category's name, or of a list of names.
uint32_t body_object_check_categories(lua_State *lua, int index, const char *what);

// The `body` field of a node.
void body_object_get(const Access *access);
void body_object_set(const Access *access);
