// Nodes in Lua. While anything holds a node's object, every way of reaching that node gives the
// same one, so nodes can be compared and used as keys.
#pragma once

#include "server/rules/object.h"

// A node's user values, which a removed node keeps. A player's first two are the same.
enum { KEPT_NAME = 1, KEPT_DATA, KEPT_BODY };

extern const Class NODE_CLASS;

void node_object_push(lua_State *lua, NodeId id);                      // Nil for zero.
NodeId node_object_check(lua_State *lua, int index, const char *what); // Of a living node.
void node_object_forget(Rules *rules, NodeId id); // As it is removed. This cannot raise.
