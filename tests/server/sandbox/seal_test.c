#include <stdio.h>

#include "tests/server/sandbox/rig.h"

static const char PRELUDE[] =
    "local count, list, odd = 0, { 1, 2 }, { nan = 0 / 0 }\r\n"
    "CONFIG = { speed = 1, levels = { { boss = {} } } } CONFIG.self = CONFIG\r\n"
    "local by_table, tools = { [list] = { 1 } }, require 'tools'\r\n"
    "function read() return count == 0, list[1], CONFIG.speed, odd, by_table, tools end\r\n"
    "function tick()\r\n";

static Status check_after(Rig *rig, const char *line_six) {
    char game[1024];
    snprintf(game, sizeof game, "%s%s\r\nend", PRELUDE, line_six);
    assert_ok(rig_load(rig, game), &rig->error);
    assert_ok(sandbox_check_unchanged(rig->sandbox, &rig->error), &rig->error);
    assert_ok(rig_tick(rig), &rig->error);
    const Status status = sandbox_check_unchanged(rig->sandbox, &rig->error);
    rig->files[0] = (SandboxFile){"game.lua", "", 0};
    return status;
}

static void each_change_is_named_and_placed(void **state) {
    Rig *rig = *state;
    static const char *const CASES[][2] = {
        {"count = count + 1", "game.lua:6: the file-level local 'count' has changed"},
        {"count = 0.0", "game.lua:6: the file-level local 'count'"},
        {"if count == 0 then list, state.x = {}, 1 end", "game.lua:6: the file-level local 'list'"},
        {"CONFIG.speed = 2", "game.lua:6: CONFIG.speed has changed"},
        {"CONFIG.speed = nil", "game.lua:6: CONFIG.speed has changed"},
        {"local c = CONFIG\nc.speed = 2", "game.lua:7: CONFIG.speed has changed"},
        {"CONFIG.levels[1].boss['a b'] = 1", "game.lua:6: CONFIG.levels[1].boss[\"a b\"] has"},
        {"table.insert(list, 3)", "game.lua:6: game.lua:list[3] has changed"},
        {"setmetatable(list, {})", "game.lua:6: game.lua:list's metatable has changed"},
        {"by_table[list][1] = 2", "game.lua:6: (a table)[1] has changed"},
        {"math.tau = 6", "game.lua:6: math.tau has changed"},
        {"tools.use()", "tools.lua:3: the file-level local 'uses'"},
        {"tools.cache = 1", "game.lua:6: require(\"tools.lua\").cache has changed"},
    };
    rig_add_file(rig, "tools.lua",
                 "local uses = 0\nreturn { use = function()\n uses = uses + 1\nend }");
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_int_equal(check_after(rig, CASES[i][0]), STATUS_INVALID);
        assert_contains(rig->error.message, CASES[i][1]);
        assert_contains(rig->error.message, " in state");
    }
}

static void state_may_change(void **state) {
    Rig *rig = *state;
    rig_add_file(rig, "tools.lua", "state = { scores = {} }");
    assert_ok(check_after(rig, "state.scores[1], state.config = 1, CONFIG count = 1 count = 0"),
              &rig->error);
}

static void print_paths(lua_State *lua, void *unused) {
    (void)unused;
    lua_getglobal(lua, "show");
    sandbox_push_paths(lua);
    lua_call(lua, 1, 0);
}

static void load_time_objects_have_one_path_each(void **state) {
    Rig *rig = *state;
    rig_add_file(rig, "bats.lua", "return { bat = setmetatable({}, {}) }");
    assert_ok(
        rig_load(rig,
                 "local function keep() local t = {} return function() return t end end\n"
                 "first, second, spin = keep(), keep(), object(0, 1)\n"
                 "local shared = {} zoo = { b = shared, a = shared, [1.5] = {} } require 'bats'\n"
                 "for _ = 1, 2000 do zoo.chain = { next = zoo.chain } end\n"
                 "function show(paths)\n"
                 "  local bat = require('bats').bat\n"
                 "  for _, t in ipairs { shared, zoo[1.5], first(), second(), spin, bat, "
                 "getmetatable(bat) } do\n"
                 "    print(paths[t]) assert(paths[paths[t]] == t)\n"
                 "  end\n"
                 "  local link = zoo.chain\n"
                 "  while link do assert(#paths[link] <= 200 and paths[paths[link]] == link) link "
                 "= link.next end\n"
                 "  assert(not paths[state])\n"
                 "end"),
        &rig->error);
    assert_ok(sandbox_protect(rig->sandbox, print_paths, NULL, &rig->error), &rig->error);
    assert_string_equal(rig->printed,
                        "game.lua:shared\nzoo[1.5]\ngame.lua:t\ngame.lua:t#2\nspin\nrequire(\"bats."
                        "lua\").bat\ngetmetatable(require(\"bats.lua\").bat)\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_change_is_named_and_placed),
        RIG_TEST(state_may_change),
        RIG_TEST(load_time_objects_have_one_path_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
