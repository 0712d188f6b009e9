// Raises a maker's mistake as a Lua error that begins with its file and line.
#pragma once

#include "server/rules/context.h"

_Noreturn void mistake_raise(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);

// "WHAT must be WANTED, but it is ...", of the value at `index`.
_Noreturn void mistake_wrong_value(lua_State *lua, int index, const char *what, const char *wanted);

// "OWNER has no NOUN 'x'", of the key at `index`, with the nearest of `names` or else all of them.
_Noreturn void mistake_unknown_name(lua_State *lua, int index, const char *owner, const char *noun,
                                    const char *const *names, size_t count);

// The same, where the names are the string keys of the table at `table`.
_Noreturn void mistake_unknown_key(lua_State *lua, int index, const char *owner, const char *noun,
                                   int table);

// Where a call that a binding makes should put its message, for mistake_check to raise.
static inline Error *mistake_error(lua_State *lua) {
    return &rules_of(lua)->error;
}

static inline void mistake_check(lua_State *lua, Status status) {
    if (status == STATUS_NO_MEMORY) {
        sandbox_halt_for_memory(lua);
    }
    if (status != STATUS_OK) {
        mistake_raise(lua, "%s", mistake_error(lua)->message);
    }
}

// Pushes a short account of a value, such as `the string "ten"`, and returns it.
const char *mistake_describe(lua_State *lua, int index);

void mistake_locate(lua_State *lua, char place[PLACE_BYTES]); // The rule that is running.
// Where the function at `index` was written. False for one of the engine's.
bool mistake_locate_function(lua_State *lua, int index, char place[PLACE_BYTES]);

Scene *mistake_unless_started(lua_State *lua); // The scene, unless the game is still loading.
