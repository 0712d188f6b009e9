#include <string.h>

#include "tests/server/sandbox/rig.h"

static void nothing_outruns_or_catches_the_budget(void **state) {
    Rig *rig = *state;
    static const char *const RUNAWAYS[] = {
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end) print(1)",
        "xpcall(error, function() while true do end end) print(1)",
        "local _ <close> = setmetatable({}, {__close = function() print(1) end}) ::a:: goto a",
        "error(setmetatable({}, { __tostring = function() while true do end end }))",
        "pcall(string.find, ('a'):rep(40), ('a*'):rep(40) .. 'b') print(1)",
        "local _ = (' '):rep(20000):gsub('%s+x', '')",
        "local _ = ('('):rep(20000):match('%b()')",
        "for _ in ('a'):rep(20000):gmatch('.-b') do end",
        "table.move({}, 1, 1 << 50, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 30 end }), 1, 0)",
        "table.remove(setmetatable({}, { __len = function() return 1 << 30 end }), 1)",
        "table.sort(setmetatable({}, { __len = function() return 1 << 30 end }))",
        "table.concat(setmetatable({}, { __index = type }), '', 1, 50000)",
        "local s = ('a'):rep(99999) for i = 1, 99 do local _ = s .. i end",
        "local s = ('a'):rep(99999) for i = 1, 99 do s:upper() end",
        "local s = ('a'):rep(99999) for i = 1, 99 do s:find('b', 1, true) end",
        "local s = ('a'):rep(99999) for i = 1, 99 do utf8.len(s) end",
        "local s = (' '):rep(99999) .. 1 for i = 1, 99 do local _ = s + 1 end",
        "for i = 1, 99 do table.unpack({}, 1, 9999) end",
        "local t = {} for i = 1, 9999 do t[i] = i end for i = 1, 99 do next(t) end",
        "local function grow(...) return grow(1, ...) end grow()",
    };
    for (size_t i = 0; i < COUNT_OF(RUNAWAYS); i++) {
        rig_expect_failure(rig, RUNAWAYS[i], STATUS_FULL,
                           "game.lua:1: the rules used up their budget");
        assert_string_equal(rig->printed, "");
        assert_int_equal(rig_tick(rig), STATUS_FULL);
        assert_contains(rig->error.message, "in one tick");
    }
    rig_expect(rig, "print(#(''):rep(1 << 60))", "0");
}

static void each_tick_has_a_new_budget_and_loading_has_its_own(void **state) {
    Rig *rig = *state;
    assert_ok(rig_load(rig, "for i = 1, 1e6 do end function tick() for i = 1, 150000 do end end"),
              &rig->error);
    for (int i = 0; i < 5; i++) {
        assert_ok(rig_tick(rig), &rig->error);
    }
    rig->options.load_budget = 1000;
    assert_int_equal(rig_load(rig, "\nwhile true do end"), STATUS_FULL);
    assert_contains(
        rig->error.message,
        "game.lua:2: the rules used up their budget of 1000 units of work while loading");
}

static void the_budget_trips_at_one_point_whatever_came_before(void **state) {
    Rig *rig = *state;
    lua_Integer first = 0;
    for (int earlier_ticks = 0; earlier_ticks < 6; earlier_ticks++) {
        assert_ok(
            rig_load(rig,
                     "local function round(n)\n"
                     "  local t = {} for i = 1, 9 do t['k' .. i * n] = i end\n"
                     "  for k in pairs(t) do k:rep(99):gsub('%d+', '') end\n"
                     "end\n"
                     "function tick() for n = 1, state.last or 1 do round(n) state.n = n end end"),
            &rig->error);
        for (int i = 0; i < earlier_ticks; i++) {
            assert_ok(rig_tick(rig), &rig->error);
        }
        lua_State *lua = sandbox_lua(rig->sandbox);
        lua_getglobal(lua, "state");
        lua_pushinteger(lua, 1000000);
        lua_setfield(lua, -2, "last");
        lua_pop(lua, 1);
        assert_int_equal(rig_tick(rig), STATUS_FULL);
        lua_getglobal(lua, "state");
        lua_getfield(lua, -1, "n");
        first = first ? first : lua_tointeger(lua, -1);
        assert_true(first > 1);
        assert_int_equal(lua_tointeger(lua, -1), first);
    }
}

static void memory_is_capped_but_garbage_is_free(void **state) {
    Rig *rig = *state;
    rig->options.tick_budget = 100 * 1000 * 1000;
    static const char *const HOARDERS[] = {
        "local t = {} while true do t[#t + 1] = {} end",
        "local t = {} while true do pcall(function() t[#t + 1] = 1 end) end",
        "local t, s = {}, ('a'):rep(200000) while true do t[#t + 1] = s .. #t end",
    };
    for (size_t i = 0; i < COUNT_OF(HOARDERS); i++) {
        rig_expect_failure(rig, HOARDERS[i], STATUS_FULL,
                           "game.lua:1: the rules keep more than their 1024 KiB");
        assert_true(sandbox_memory_used(rig->sandbox) <= 4 * RIG_MEMORY_BYTES);
    }
    rig_expect_failure(rig,
                       "pcall(table.move, setmetatable({}, { __index = type }), 1, 1e6, 1, {})",
                       STATUS_FULL, "keep more than");
    rig_expect(rig,
               "local kept = {} for i = 1, 30000 do kept[i] = i end "
               "for i = 1, 50000 do local _ = { i, i, i } end print('done')",
               "done");
}

static void a_slow_leak_meets_the_cap(void **state) {
    Rig *rig = *state;
    Status status = rig_run(rig, "state.last = { state.last }");
    for (int i = 0; i < 20000 && status == STATUS_OK; i++) {
        status = rig_tick(rig);
    }
    assert_int_equal(status, STATUS_FULL);
    assert_contains(rig->error.message, "keep more than");
}

static uint32_t ticks_until_the_cap(Rig *rig, const char *garbage) {
    char game[256];
    snprintf(game, sizeof game,
             "function tick() state.chain = { state.chain, ('a'):rep(9000) } %s end", garbage);
    assert_ok(rig_load(rig, game), &rig->error);
    uint32_t ticks = 0;
    while (rig_tick(rig) == STATUS_OK && ticks < 1000) {
        ticks++;
    }
    assert_contains(rig->error.message, "keep more than");
    return ticks;
}

static void the_cap_trips_on_one_tick_whatever_the_garbage(void **state) {
    const uint32_t ticks = ticks_until_the_cap(*state, "");
    assert_int_equal(ticks_until_the_cap(*state, "for _ = 1, 300 do local _ = {} end"), ticks);
    assert_int_equal(ticks_until_the_cap(*state, "local _ = ('b'):rep(200000)"), ticks);
}

static void comparing_long_strings_costs_by_their_length(void **state) {
    static const char *const TESTS[] = {"a == b", "a < b", "a <= a", "t[b]"};
    for (size_t i = 0; i < COUNT_OF(TESTS); i++) {
        char body[256];
        snprintf(body, sizeof body,
                 "local a, b = ('a'):rep(200000), ('a'):rep(200000) local t = { [a] = 1 } "
                 "for _ = 1, 1000 do local _ = %s end",
                 TESTS[i]);
        rig_expect_failure(*state, body, STATUS_FULL, "used up their budget");
    }
    rig_expect(*state, "local a = ('a'):rep(99) print(a .. 'b' == a .. 'c', 'a\\0b' < 'a\\0c')",
               "false\ttrue");
}

static void a_joined_nan_has_no_sign(void **state) {
    rig_expect(*state, "print('x' .. 0/0 .. -(0/0) .. table.concat { 0/0, -(0/0) })",
               "xnannannannan");
}

static void strings_have_a_longest_size(void **state) {
    Rig *rig = *state;
    static const char *const GROWERS[] = {
        "local s = 'a' while true do s = s .. s end",
        "pcall(string.rep, 'abc', 1 << 62)",
        "string.pack('c2000000000', '')",
        "local _ = ('a'):rep(999):gsub('.', ('b'):rep(999))",
    };
    for (size_t i = 0; i < COUNT_OF(GROWERS); i++) {
        rig_expect_failure(rig, GROWERS[i], STATUS_FULL,
                           "game.lua:1: a string would be longer than 256 KiB");
    }
    rig_expect(rig, "print(#('abcd'):rep(65536))", "262144");
}

static void deep_recursion_is_a_clean_error(void **state) {
    Rig *rig = *state;
    rig_expect(rig, "local function f(n) return n > 0 and f(n - 1) + 1 or 0 end print(f(900))",
               "900");
    rig_expect_failure(rig, "local function f() return f() + 1 end f()", STATUS_FULL,
                       "game.lua:1: calls nest more than 1000 deep");
    rig_expect_failure(rig, "local function f() string.gsub('a', '.', f) end f()", STATUS_INVALID,
                       "stack overflow");
    rig_expect_failure(rig, "return ('a'):rep(300):find(('a?'):rep(300))", STATUS_INVALID,
                       "too complex");
}

static void a_small_game_takes_little_memory(void **state) {
    Rig *rig = *state;
    assert_ok(rig_load(rig, "local SPEEDS = { 1, 2, 3 } function tick() state.n = SPEEDS[1] end"),
              &rig->error);
    assert_in_range(sandbox_memory_used(rig->sandbox), 1, 20 * 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(nothing_outruns_or_catches_the_budget),
        RIG_TEST(each_tick_has_a_new_budget_and_loading_has_its_own),
        RIG_TEST(the_budget_trips_at_one_point_whatever_came_before),
        RIG_TEST(memory_is_capped_but_garbage_is_free),
        RIG_TEST(a_slow_leak_meets_the_cap),
        RIG_TEST(the_cap_trips_on_one_tick_whatever_the_garbage),
        RIG_TEST(comparing_long_strings_costs_by_their_length),
        RIG_TEST(a_joined_nan_has_no_sign),
        RIG_TEST(strings_have_a_longest_size),
        RIG_TEST(deep_recursion_is_a_clean_error),
        RIG_TEST(a_small_game_takes_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
