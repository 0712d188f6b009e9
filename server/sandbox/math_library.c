// `math` and `^` on the engine's own functions and the match's generator.
#include <math.h>

#include "server/sandbox/internal.h"
#include "shared/math/elementary.h"

enum { FUNCTION_UNITS = 8 };

// The linker sends every call of pow here, under a name of its choosing.
double wrapped_pow(double base, double exponent) __asm__("__wrap_pow");

__attribute__((used)) double wrapped_pow(double base, double exponent) {
    return elementary_pow(base, exponent);
}

static int give(lua_State *lua, double result) {
    limits_spend(sandbox_of(lua), FUNCTION_UNITS);
    lua_pushnumber(lua, result);
    return 1;
}

static int math_sin(lua_State *lua) {
    return give(lua, elementary_sin(luaL_checknumber(lua, 1)));
}

static int math_cos(lua_State *lua) {
    return give(lua, elementary_cos(luaL_checknumber(lua, 1)));
}

static int math_tan(lua_State *lua) {
    return give(lua, elementary_tan(luaL_checknumber(lua, 1)));
}

static int math_asin(lua_State *lua) {
    return give(lua, elementary_asin(luaL_checknumber(lua, 1)));
}

static int math_acos(lua_State *lua) {
    return give(lua, elementary_acos(luaL_checknumber(lua, 1)));
}

static int math_exp(lua_State *lua) {
    return give(lua, elementary_exp(luaL_checknumber(lua, 1)));
}

static int math_atan(lua_State *lua) {
    const double y = luaL_checknumber(lua, 1);
    return give(lua, elementary_atan2(y, luaL_optnumber(lua, 2, 1)));
}

static int math_pow(lua_State *lua) {
    const double base = luaL_checknumber(lua, 1);
    return give(lua, elementary_pow(base, luaL_checknumber(lua, 2)));
}

static int math_log(lua_State *lua) {
    const double x = luaL_checknumber(lua, 1);
    return give(lua, lua_isnoneornil(lua, 2) ? elementary_log(x)
                                             : elementary_log_base(x, luaL_checknumber(lua, 2)));
}

static int math_random(lua_State *lua) {
    Random *random = sandbox_of(lua)->options.random;
    const int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, random_unit(random));
        return 1;
    }
    luaL_argcheck(lua, count <= 2, 3, "expected at most two arguments");
    const lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
    const lua_Integer high = luaL_checkinteger(lua, count);
    // As in stock Lua, math.random(0) gives any integer at all.
    luaL_argcheck(lua, low <= high || (count == 1 && high == 0), count, "interval is empty");
    const uint64_t offset = random_below(random, (uint64_t)high - (uint64_t)low + 1);
    const uint64_t chosen = (uint64_t)low + offset;
    lua_pushinteger(lua, (lua_Integer)chosen);
    return 1;
}

// With no argument, stock Lua would seed from the clock. The match's own seed does that job.
static int math_randomseed(lua_State *lua) {
    if (lua_isnoneornil(lua, 1)) {
        return 0;
    }
    int is_whole;
    const lua_Integer whole = lua_tointegerx(lua, 1, &is_whole);
    const union {
        double number;
        uint64_t bits;
    } seed = {luaL_checknumber(lua, 1)};
    luaL_argcheck(lua, !isnan(seed.number), 1, "not a number");
    Random second = {(uint64_t)luaL_optinteger(lua, 2, 0)};
    sandbox_of(lua)->options.random->state =
        (is_whole ? (uint64_t)whole : seed.bits) ^ random_next(&second);
    return 0;
}

void math_library_amend(lua_State *lua) {
    // Some builds of Lua keep these from 5.2. Rules must not depend on the build.
    static const char *const REMOVED[] = {"cosh", "frexp", "ldexp", "log10", "sinh", "tanh"};
    static const luaL_Reg REPLACED[] = {
        {"acos", math_acos},
        {"asin", math_asin},
        {"atan", math_atan},
        {"atan2", math_atan},
        {"cos", math_cos},
        {"exp", math_exp},
        {"log", math_log},
        {"pow", math_pow},
        {"random", math_random},
        {"randomseed", math_randomseed},
        {"sin", math_sin},
        {"tan", math_tan},
        {NULL, NULL},
    };
    stock_remove(lua, REMOVED, COUNT_OF(REMOVED));
    luaL_setfuncs(lua, REPLACED, 0);
}
