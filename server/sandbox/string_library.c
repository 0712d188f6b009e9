// `string` and `utf8`. A function whose work is all in making its result, such as `upper`, needs no
// wrapper: the allocator charges for long strings.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "server/sandbox/pattern.h"

enum { CONVERSION_UNITS = 20 };

static int string_rep(lua_State *lua) {
    size_t size;
    size_t separator_size;
    luaL_checklstring(lua, 1, &size);
    const lua_Integer count = luaL_checkinteger(lua, 2);
    luaL_optlstring(lua, 3, "", &separator_size);
    if (count <= 0 || size + separator_size == 0) {
        lua_pushliteral(lua, "");
        return 1;
    }
    const size_t too_many = SANDBOX_STRING_BYTES_MAX + 2;
    const size_t copies = (size_t)count < too_many ? (size_t)count : too_many;
    limits_check_string(lua, copies * (size + separator_size) - separator_size);
    sandbox_charge(lua, copies / 2);
    return stock_call(lua);
}

// Processors differ on the sign of a computed NaN, which formatting and packing would show.
static void settle_nans(lua_State *lua) {
    for (int i = lua_gettop(lua); i > 1; i--) {
        if (lua_type(lua, i) == LUA_TNUMBER && isnan(lua_tonumber(lua, i))) {
            lua_pushnumber(lua, (double)NAN);
            lua_replace(lua, i);
        }
    }
}

// Turns each argument of %s into text first, so the stock function never meets an address.
static int string_format(lua_State *lua) {
    size_t size;
    const char *rest = luaL_checklstring(lua, 1, &size);
    const char *end = rest + size;
    for (int argument = 1; rest < end && (rest = memchr(rest, '%', (size_t)(end - rest))); rest++) {
        if (*++rest == '%') {
            continue;
        }
        rest += strspn(rest, "-+ #.0123456789");
        sandbox_charge(lua, CONVERSION_UNITS);
        if (*rest == 'p') {
            return luaL_error(lua,
                              "%%p would show an address, which differs on each run; use an id");
        }
        if (++argument <= lua_gettop(lua) && *rest == 's') {
            sandbox_push_text(lua, argument, NULL);
            lua_replace(lua, argument);
        }
    }
    settle_nans(lua);
    return stock_call_reading(lua);
}

// A number in the format, as in "c1000", is that many bytes to write.
static int string_pack(lua_State *lua) {
    size_t total = 0;
    size_t number = 0;
    for (const char *format = luaL_checkstring(lua, 1); *format; format++) {
        total -= isdigit((unsigned char)*format) ? number : 0;
        number = isdigit((unsigned char)*format) ? number * 10 + (size_t)(*format - '0') : 0;
        total += number;
        limits_check_string(lua, total);
    }
    sandbox_charge(lua, total);
    settle_nans(lua);
    return stock_call_reading(lua);
}

// Only the format is read whole: unpacking a long string piece by piece must stay cheap.
static int string_unpack(lua_State *lua) {
    sandbox_charge(lua, lua_rawlen(lua, 1));
    return stock_call(lua);
}

static void amend_metatable(lua_State *lua) {
    static const char *const ARITHMETIC[] = {"__add", "__div", "__idiv", "__mod",
                                             "__mul", "__pow", "__sub",  "__unm"};
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    for (size_t i = 0; i < COUNT_OF(ARITHMETIC); i++) {
        stock_wrap(lua, ARITHMETIC[i], stock_call_reading);
    }
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 2);
}

void string_library_amend(lua_State *lua) {
    static const char *const REMOVED[] = {"dump"};
    static const luaL_Reg REPLACED[] = {
        {"find", search_find}, {"gmatch", search_gmatch},
        {"gsub", search_gsub}, {"match", search_match},
        {NULL, NULL},
    };
    stock_remove(lua, REMOVED, COUNT_OF(REMOVED));
    luaL_setfuncs(lua, REPLACED, 0);
    stock_wrap(lua, "byte", stock_call);
    stock_wrap(lua, "format", string_format);
    stock_wrap(lua, "pack", string_pack);
    stock_wrap(lua, "packsize", stock_call_reading);
    stock_wrap(lua, "rep", string_rep);
    stock_wrap(lua, "unpack", string_unpack);
    amend_metatable(lua);
}

static int utf8_offset(lua_State *lua) {
    const lua_Integer steps = lua_tointeger(lua, 2);
    const uint64_t distance = steps < 0 ? 0 - (uint64_t)steps : (uint64_t)steps;
    sandbox_charge(lua, distance < lua_rawlen(lua, 1) ? distance : lua_rawlen(lua, 1));
    return stock_call(lua);
}

void utf8_library_amend(lua_State *lua) {
    stock_wrap(lua, "codepoint", stock_call);
    stock_wrap(lua, "len", stock_call_reading);
    stock_wrap(lua, "offset", utf8_offset);
}
