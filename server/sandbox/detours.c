// Calls within Lua that the linker sends here, because its operators have no hook of their own.
#include <math.h>
#include <string.h>

#include "server/sandbox/internal.h"

// How every Lua 5.4 lays out a value and a string. detours_verify holds it to that.
typedef struct {
    lua_Number number;
    uint8_t tag;
} LuaValue;

typedef struct {
    void *next;
    uint8_t marks[4];
    unsigned hash;
    size_t size;
    char text[];
} LuaString;

enum { TAG_FLOAT = LUA_TNUMBER | 1 << 4, COMPARED_BYTES_PER_UNIT = 64 };
enum { UNITS_TO_WRITE_INTEGER = 15, UNITS_TO_WRITE_FLOAT = 60 };

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)
void __real_luaO_tostring(lua_State *lua, LuaValue *value);
void __wrap_luaO_tostring(lua_State *lua, LuaValue *value);
int __wrap_luaS_eqlngstr(LuaString *a, LuaString *b);
int __wrap_strcoll(const char *a, const char *b);
unsigned luaS_hashlongstr(LuaString *string);

// Lua passes no state to a comparison, so its cost waits here for the next look at the budget.
// That of writing a number waits with it, as so many bytes.
static _Thread_local uint64_t compared_bytes;

// For "x" .. 0/0: the sign of a NaN depends on the processor.
void __wrap_luaO_tostring(lua_State *lua, LuaValue *value) {
    if (value->tag == TAG_FLOAT && isnan(value->number)) {
        value->number = (lua_Number)NAN;
    }
    const uint64_t units = value->tag == TAG_FLOAT ? UNITS_TO_WRITE_FLOAT : UNITS_TO_WRITE_INTEGER;
    compared_bytes += units * COMPARED_BYTES_PER_UNIT;
    __real_luaO_tostring(lua, value);
}

// How many unequal keys a table tries depends on its layout, and whether equal strings are one
// object depends on restores, so neither may show in the cost. A string keeps its hash, which makes
// the unequal ones cheap enough to be free.
int __wrap_luaS_eqlngstr(LuaString *a, LuaString *b) {
    const bool equal =
        a == b || (a->size == b->size && luaS_hashlongstr(a) == luaS_hashlongstr(b) &&
                   memcmp(a->text, b->text, a->size) == 0);
    compared_bytes += equal ? a->size : 0;
    return equal;
}

// For < and <=, which so go by bytes in any locale. Lua calls this for each run between zeros.
int __wrap_strcoll(const char *a, const char *b) {
    const size_t size = strlen(a);
    compared_bytes += size + COMPARED_BYTES_PER_UNIT;
    return strcmp(a, b);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)

uint64_t detours_take_units(void) {
    const uint64_t units = compared_bytes / COMPARED_BYTES_PER_UNIT;
    compared_bytes = 0;
    return units;
}

void detours_verify(lua_State *lua) {
    static const char LONG_TEXT[] = "a string that is too long for Lua to share it with others";
    const char *text = lua_pushstring(lua, LONG_TEXT);
    const LuaString *string = lua_topointer(lua, -1);
    REQUIRE(string->text == text && string->size == sizeof LONG_TEXT - 1);
    lua_pushnumber(lua, -(lua_Number)NAN);
    REQUIRE(strcmp(lua_tostring(lua, -1), "nan") == 0);
    lua_pop(lua, 2);
}
