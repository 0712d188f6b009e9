// The shapes in a `body = {...}` table, and those assigned to a body later.
#pragma once

#include "server/rules/object.h"
#include "shared/physics/shape.h"

enum { BODY_SHAPE_KEY_COUNT = 8 };

extern const char *const BODY_SHAPE_KEYS[BODY_SHAPE_KEY_COUNT]; // Those that this reads.

// Reads the table at `body`, and pushes a value that keeps the result alive. `*count` is zero if
// the table has no shape.
const Shape *body_shapes_read(lua_State *lua, int body, uint32_t *count);

// Those keys on `node.body`, as a Class's index_other and assign_other.
bool body_shapes_index(lua_State *lua, Object *object);
bool body_shapes_assign(lua_State *lua, Object *object);
