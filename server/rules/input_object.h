// player.input and player.pointer. Anyone's can be read, and a bot's can be assigned.
#pragma once

#include "server/rules/object.h"

extern const Class INPUT_CLASS;

// A stick or the pointer, as it stood when it was read, so that a stored one does not change by
// itself. Assigning its x or y works a bot's controls.
extern const Class STICK_CLASS;

// The numbers, in GameInfo, of inputs that the rules name.
uint32_t input_object_check_stick(lua_State *lua, int index);
uint32_t input_object_check_button(lua_State *lua, int index);

// Reads { move = { 1, 0 }, boost = true }. Controls that it leaves out are let go; the pointer
// stays.
InputFrame input_object_read_controls(lua_State *lua, int table, const InputFrame *before);

// Fields of a player.
void input_object_set_all(const Access *access);
void input_object_get_pointer(const Access *access);
void input_object_set_pointer(const Access *access);
