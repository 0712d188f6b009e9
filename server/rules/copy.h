// Values that are read out of the engine, such as scene.gravity. Writing into one would change
// nothing, so it is a mistake.
#pragma once

#include "server/rules/object.h"

// An object of KIND_PAIR, KIND_STICK or KIND_HIT.
typedef struct {
    Object object;
    float numbers[];
} CopyNumbers;

extern const Class PAIR_CLASS; // Read as [1] and [2], or as x and y.
extern const Class HIT_CLASS;
extern const Class COPY_CLASS; // Any table, which is its user value.

void copy_push_pair(lua_State *lua, const Class *class, uint64_t id, Vec2 pair);
void copy_push_hit(lua_State *lua, const Hit *hit);

void copy_wrap(lua_State *lua);              // Replaces the table on top with a copy of it.
bool copy_unwrap(lua_State *lua, int index); // The reverse, in place; false for what is no copy.

// Parts of PAIR_CLASS, for a class that reads in the same way.
extern const luaL_Reg PAIR_METAMETHODS[];
void copy_get_number(const Access *access);
bool copy_index_pair(lua_State *lua, Object *object);
