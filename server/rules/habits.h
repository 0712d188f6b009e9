// Habits from other engines that would otherwise go unnoticed, or get a misleading message. Each
// check raises a mistake that says what to write here, or else does nothing.
#pragma once

#include "server/rules/object.h"
#include "shared/node/appearance.h"

// For a key that the class lacks, such as `opacity`.
void habits_check_field(lua_State *lua, const Class *class, int key);

// For the function on top of the stack, which is game.NAME: one that is written twice, or is named
// as other engines name theirs. Rules.place is where the name was first assigned.
void habits_check_handler(lua_State *lua, int game, const char *name);

void habits_check_whole_number(lua_State *lua, int index, int field, const char *word);

// For degrees, and an alpha out of 255. A sum may come to 90 by chance, so only a number that the
// source spells out after `word` is a mistake. `field` is a NumberField.
static inline void habits_check_number(lua_State *lua, int index, int field, const char *word) {
    if ((field == NUMBER_ROTATION || field == NUMBER_ALPHA) && lua_isinteger(lua, index)) {
        habits_check_whole_number(lua, index, field, word);
    }
}

// The end of a message, for a name such as "art/ship.png" when there is a "ship"; or else "".
const char *habits_push_texture_hint(lua_State *lua, const char *name);
