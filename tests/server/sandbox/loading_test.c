#include "tests/server/sandbox/rig.h"

static void errors_give_the_file_line_and_callers(void **state) {
    Rig *rig = *state;
    rig_add_file(rig, "lib/ship.lua",
                 "local ship = {}\nfunction ship.sink()\n  error('sunk', 0)\nend\nreturn ship");
    assert_ok(rig_load(rig, "local ship = require 'lib.ship'\nfunction tick()\n  ship.sink()\nend"),
              &rig->error);
    assert_int_equal(rig_tick(rig), STATUS_INVALID);
    assert_contains(rig->error.message, "lib/ship.lua:3: sunk\nstack traceback:");
    assert_contains(rig->error.message, "\n\tgame.lua:3: in function");
    assert_int_equal(rig_load(rig, "\n\nx = = 1"), STATUS_INVALID);
    assert_contains(rig->error.message, "game.lua:3: unexpected symbol");
    assert_int_equal(rig_load(rig, "print(“hi”)"), STATUS_INVALID);
    assert_contains(rig->error.message, "a curly quote");
    assert_int_equal(rig_load(rig, "\x1bLua"), STATUS_INVALID);
    assert_contains(rig->error.message, "game.lua:1: this is compiled Lua");
    assert_int_equal(sandbox_load(rig->sandbox, "none.lua", &rig->error), STATUS_NOT_FOUND);
}

static void files_read_alike_however_they_were_saved(void **state) {
    Rig *rig = *state;
    static const char *const FORMS[] = {
        "\xEF\xBB\xBF-- é\r\n\r\nerror 'here'\r\n",
        "--\r\rerror 'here'",
        "#!/usr/bin/lua\n\nerror 'here'",
    };
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        assert_int_equal(rig_load(rig, FORMS[i]), STATUS_INVALID);
        assert_contains(rig->error.message, "game.lua:3: here");
    }
}

static void undefined_names_get_the_nearest(void **state) {
    Rig *rig = *state;
    rig_expect(rig, "print(optional == nil)", "true");
    rig_expect_failure(rig, "stat.x = 1", STATUS_INVALID,
                       "'stat' is not defined; did you mean 'state'?");
    rig_expect_failure(rig, "local speed = 1 return math.floor(sped)", STATUS_INVALID,
                       "did you mean 'speed'?");
    rig_expect_failure(rig, "math.flor(1)", STATUS_INVALID, "did you mean 'floor'?");
    assert_ok(
        rig_load(
            rig,
            "local LIMIT = 1 function f() return LIMIT end function tick() return 1 < LIMT end"),
        &rig->error);
    assert_int_equal(rig_tick(rig), STATUS_INVALID);
    assert_contains(rig->error.message, "did you mean 'LIMIT'?");
    assert_ok(
        rig_load(rig,
                 "function tick() later() end local function later() end function f() later() end"),
        &rig->error);
    assert_int_equal(rig_tick(rig), STATUS_INVALID);
    assert_contains(rig->error.message, "declare it above");
}

static void globals_are_fixed_after_loading(void **state) {
    Rig *rig = *state;
    rig_expect_failure(rig, "\nscore = 1", STATUS_INVALID,
                       "game.lua:2: cannot assign the global 'score' after loading");
    assert_contains(rig->error.message, "state.score");
    rig_expect_failure(rig, "tick = nil", STATUS_INVALID, "the global 'tick'");
    rig_expect_failure(rig, "rawset(_G, 'a', 1)", STATUS_INVALID,
                       "game.lua:1: cannot assign the global 'a'");
    rig_expect_failure(rig, "state = {}", STATUS_INVALID, "assign its fields");
    rig_expect(rig, "for name in pairs(_G) do print(name, rawget(_G, 'tick') == tick) break end",
               "_G\ttrue");
    assert_int_equal(rig_load(rig, "state = 3"), STATUS_INVALID);
    assert_contains(rig->error.message, "game.lua: the global 'state' is a number");
}

static void a_module_runs_once_under_any_spelling(void **state) {
    Rig *rig = *state;
    rig_add_file(rig, "lib/Épée Art.lua", "print(...) return {}");
    rig_add_file(rig, "kit/init.lua", "");
    assert_ok(rig_load(rig, "local a = require 'lib.Épée Art' assert(require 'kit' == true)\n"
                            "function tick() print(a == require 'lib/Épée art', a == require "
                            "'./lib/Épée Art.lua') end"),
              &rig->error);
    assert_ok(rig_tick(rig), &rig->error);
    assert_string_equal(rig->printed, "lib.Épée Art\ntrue\ttrue\n");
}

static void require_explains_its_failures(void **state) {
    Rig *rig = *state;
    rig_add_file(rig, "ships.lua", "require 'guns'");
    rig_add_file(rig, "guns.lua", "\nreturn require 'ships'");
    assert_int_equal(rig_load(rig, "require 'ships'"), STATUS_INVALID);
    assert_contains(
        rig->error.message,
        "guns.lua:2: files require each other in a circle (ships.lua -> guns.lua -> ships.lua)");
    assert_int_equal(rig_load(rig, "require 'shps'"), STATUS_INVALID);
    assert_contains(rig->error.message, "game.lua:1: cannot require 'shps': the game's folder has "
                                        "no shps.lua; did you mean 'ships.lua'?");
    rig_expect_failure(rig, "require '../ships'", STATUS_INVALID, "cannot require");
    rig_expect_failure(rig, "require 'ships'", STATUS_INVALID, "require it at the top of the file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(errors_give_the_file_line_and_callers),
        RIG_TEST(files_read_alike_however_they_were_saved),
        RIG_TEST(undefined_names_get_the_nearest),
        RIG_TEST(globals_are_fixed_after_loading),
        RIG_TEST(a_module_runs_once_under_any_spelling),
        RIG_TEST(require_explains_its_failures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
