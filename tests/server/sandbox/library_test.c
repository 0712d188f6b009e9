#include <stdio.h>
#include <string.h>

#include <lualib.h>

#include "shared/math/elementary.h"
#include "tests/server/sandbox/rig.h"

// Calls library functions with random arguments, and prints a hash of all results and failures.
static const char TRIALS[] =
    "local seed, hash, worked = 1, 0, 0\n"
    "local function pick(list)\n"
    "  seed = seed * 6364136223846793005 + 1442695040888963407\n"
    "  return list[(seed >> 33) % #list + 1]\n"
    "end\n"
    "local function text(parts)\n"
    "  local s = '' for _ = 1, pick { 0, 1, 2, 3, 4, 5, 7 } do s = s .. pick(parts) end return s\n"
    "end\n"
    "local function note(ok, ...)\n"
    "  worked = worked + (ok and ... and 1 or 0)\n"
    "  for i = 1, ok and select('#', ...) or 0 do\n"
    "    for _, b in ipairs { tostring((select(i, ...))):byte(1, -1) } do hash = hash * 31 + b "
    "end\n"
    "    hash = hash * 33\n"
    "  end\n"
    "  hash = hash * 37 + (ok and 1 or 2)\n"
    "end\n"
    "local LETTERS = { 'a', 'a', 'b', 'ab', '1', ' ', '(', ')', ']', '-', '^', '\\0', 'Z', 'é' }\n"
    "local ITEMS = { 'a', 'b', '.', '.', '*', '*', '+', '-', '?', '(', ')', '()', '(.)', '(a*)', "
    "'(.-)', '%1', '%2', "
    "'%a', '%d', '%S', '%w', '%p', '%u', '%l', '%x', '%c', '%g', '[ab]', '[^a]', '[a-z]', '[]]', "
    "'[%d-]', '[', ']', '^', '$', '%', '%b()', '%f[%w]', '%f[^a]', '\\0' }\n"
    "local PLACES = { -20, -2, -1, 0, 1, 1, 1, 2, 3, 4, 5, 20 }\n"
    "local function all(...)\n"
    "  local s = '' for a, b in string.gmatch(...) do s = s .. a .. ',' .. (b or '') end return s\n"
    "end\n"
    "local function edit(name, ...)\n"
    "  local t = { 'a', 2, 'c', 4.5 } local result = table[name](t, ...)\n"
    "  return true, result == t or result, table.unpack(t, -2, 9)\n"
    "end\n"
    "for _ = 1, 6000 do\n"
    "  local s, p = text(LETTERS), text(ITEMS)\n"
    "  note(pcall(string.find, s, p, pick(PLACES), pick { false, false, true }))\n"
    "  note(pcall(string.match, s, p, pick(PLACES)))\n"
    "  note(pcall(all, s, p, pick(PLACES)))\n"
    "  note(pcall(string.gsub, s, p, pick { '', '<%0>', '%1%%', '%2', '%', 7, { a = 1, b = false "
    "}, string.upper }, pick { 99, 99, 1, 0 }))\n"
    "end\n"
    "for _ = 1, 500 do\n"
    "  note(pcall(edit, 'insert', pick(PLACES), 'x')) note(pcall(edit, 'remove', pick(PLACES)))\n"
    "  note(pcall(edit, 'move', pick(PLACES), pick(PLACES), pick(PLACES)))\n"
    "  note(pcall(edit, 'concat', '+', pick(PLACES), pick(PLACES)))\n"
    "  note(pcall(string.rep, text(LETTERS), pick(PLACES), text(LETTERS)))\n"
    "  note(pcall(string.format, text { '%s', '%5s', '%%', '%d', '%.2f', '%', 'a' }, 1, '2', 3, "
    "true))\n"
    "end\n"
    "assert(worked > 10000) print(hash) return hash";

static void patterns_and_lists_agree_with_stock_lua(void **state) {
    Rig *rig = *state;
    lua_State *stock = luaL_newstate();
    luaL_openlibs(stock);
    assert_int_equal(luaL_dostring(stock, "print = type"), LUA_OK);
    assert_int_equal(luaL_dostring(stock, TRIALS), LUA_OK);
    char expected[32];
    snprintf(expected, sizeof expected, "%s\n", lua_tostring(stock, -1));
    lua_close(stock);
    assert_ok(rig_load(rig, TRIALS), &rig->error);
    assert_string_equal(rig->printed, expected);
}

static void nothing_reaches_outside(void **state) {
    Rig *rig = *state;
    rig_expect(rig,
               "print(io or os or debug or load or loadfile or dofile or collectgarbage or "
               "coroutine or package or warn or string.dump or getmetatable(''))",
               "false");
    rig_expect_failure(rig, "os.time()", STATUS_INVALID, "rules have no 'os': use match.time");
}

static void no_text_shows_an_address(void **state) {
    Rig *rig = *state;
    rig_expect(rig,
               "print({}, tostring(print), object(0, 1), ('%%%s %-6s|'):format(tick, {}), "
               "setmetatable({}, { __name = 'Ship' }), setmetatable({}, { __tostring = function() "
               "return 'it' end }))",
               "table\tfunction\tuserdata\t%function table |\tShip\tit");
    rig_expect_failure(rig, "string.format('%20p', {})", STATUS_INVALID,
                       "game.lua:1: %p would show an address");
    rig_expect_failure(rig, "error {}", STATUS_INVALID,
                       "game.lua:1: error was given a table value");
    rig_expect(rig, "print(0 / 0, -(0 / 0), ('%f %f'):format(0 / 0, -(0 / 0)))",
               "nan\tnan\tnan nan");
}

static void the_collector_cannot_be_watched(void **state) {
    Rig *rig = *state;
    rig_expect_failure(rig, "setmetatable({}, { __gc = print })", STATUS_INVALID,
                       "game.lua:1: a metatable cannot have __gc");
    rig_expect_failure(rig, "setmetatable({}, { __mode = 'k' })", STATUS_INVALID,
                       "cannot have __mode");
    assert_ok(rig_run(rig, "getmetatable(setmetatable(state, {})).__mode = 'v'"), &rig->error);
    assert_int_equal(sandbox_check_unchanged(rig->sandbox, &rig->error), STATUS_INVALID);
    assert_contains(rig->error.message, "game.lua: a metatable cannot have __mode");
}

static void ordinary_errors_can_be_caught(void **state) {
    Rig *rig = *state;
    rig_expect(rig,
               "print(pcall(error, 'a', 0)) print(pcall(math.max, 1, 2)) print(xpcall(error, "
               "string.upper, 'b', 0)) print(xpcall(select, print, 2, 'x', 'y', 'z'))",
               "false\ta\ntrue\t2\nfalse\tB\ntrue\ty\tz");
}

static void math_is_the_engines_own(void **state) {
    Rig *rig = *state;
    // The C library disagrees with us on the last bit of a few of these powers.
    assert_ok(
        rig_load(rig,
                 "function f(x) return x ^ 1.7, math.sin(x), math.log(x), math.atan(x, -2) end"),
        &rig->error);
    lua_State *lua = sandbox_lua(rig->sandbox);
    for (int i = 1; i < 5000; i++) {
        lua_getglobal(lua, "f");
        lua_pushnumber(lua, i);
        assert_ok(sandbox_call(rig->sandbox, 1, 4, &rig->error), &rig->error);
        assert_true(lua_tonumber(lua, 1) == elementary_pow(i, 1.7));
        assert_true(lua_tonumber(lua, 2) == elementary_sin(i));
        assert_true(lua_tonumber(lua, 3) == elementary_log(i));
        assert_true(lua_tonumber(lua, 4) == elementary_atan2(i, -2));
        lua_settop(lua, 0);
    }
    rig_expect(rig, "print(2 ^ 10, 10 ^ 3, math.log(8, 2) == 3, math.log(1000, 10) == 3)",
               "1024.0\t1000.0\ttrue\ttrue");
}

static void random_numbers_come_from_the_match(void **state) {
    Rig *rig = *state;
    Random twin = rig->random = (Random){42};
    const int die = (int)random_below(&twin, 6) + 1;
    const int offset = (int)random_below(&twin, 21) - 10;
    char expected[64];
    snprintf(expected, sizeof expected, "%d\t%d\t%.6f", die, offset, random_unit(&twin));
    rig_expect(rig,
               "math.randomseed() print(math.random(6), math.random(-10, 10), "
               "('%.6f'):format(math.random()))",
               expected);
    assert_true(rig->random.state == twin.state);
    rig_expect(rig,
               "math.randomseed(3) local a = math.random(0) math.randomseed(3.0) print(a == "
               "math.random(0))",
               "true");
    rig_expect_failure(rig, "math.random(2, 1)", STATUS_INVALID, "interval is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(patterns_and_lists_agree_with_stock_lua),
        RIG_TEST(nothing_reaches_outside),
        RIG_TEST(no_text_shows_an_address),
        RIG_TEST(the_collector_cannot_be_watched),
        RIG_TEST(ordinary_errors_can_be_caught),
        RIG_TEST(math_is_the_engines_own),
        RIG_TEST(random_numbers_come_from_the_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
