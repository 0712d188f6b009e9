#include "shared/content/control.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static void declarations_reach_the_info(void **state) {
    (void)state;
    Playing *playing =
        playing_start("game.title, game.size, game.max_players = 'Café', { 320, 200 }, 3\n"
                      "game.tick_rate, game.snapshot_rate = 120, 20\n"
                      "game.inputs = { walk = { stick = 'left' }, aim = { stick = 'right' } }\n"
                      "game.inputs.jump = { button = { 'space', 'pad_a' } }\n");
    const GameInfo *info = game_info(playing->game);
    assert_string_equal(info->title, "Café");
    assert_int_equal(info->width, 320);
    assert_int_equal(info->height, 200);
    assert_int_equal(info->max_players, 3);
    assert_int_equal(info->tick_rate, 120);
    assert_int_equal(info->ticks_per_snapshot, 6);
    assert_false(info->uses_pointer);
    assert_int_equal(info->stick_count, 2);
    assert_string_equal(info->sticks[0].name, "aim");
    assert_int_equal(info->sticks[0].source, STICK_RIGHT);
    assert_int_equal(info->buttons[0].binding_count, 2);
    assert_int_equal(info->buttons[0].bindings[1], CONTROL_PAD_A);
    playing_end(playing);
}

static void an_empty_game_has_the_defaults(void **state) {
    (void)state;
    Playing *playing = playing_start("");
    const GameInfo *info = game_info(playing->game);
    assert_string_equal(info->title, info->name);
    assert_int_equal(info->width, 960);
    assert_int_equal(info->tick_rate, 60);
    assert_int_equal(info->ticks_per_snapshot, 2);
    playing_advance(playing, 2);
    playing_end(playing);
}

static void files_as_windows_saves_them_read_like_clean_ones(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "Game.LUA",
                  "\xEF\xBB\xBFlocal words = require 'words'\r\ngame.title = words.title\r\n");
    scratch_write(&folder, "Words.Lua", "\xEF\xBB\xBFreturn {\r\n  title = [[Über]] }\r\n");
    Game *game = NULL;
    Error error;
    assert_ok(game_load(folder.text, &game, &error), &error);
    assert_string_equal(game_info(game)->title, "Über");
    game_destroy(game);
    scratch_destroy(&folder);
}

static void a_folder_with_no_rules_is_refused(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    Game *game = NULL;
    Error error;
    assert_int_equal(game_load(folder.text, &game, &error), STATUS_NOT_FOUND);
    assert_null(game);
    assert_contains(error.message, "game.lua");
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(declarations_reach_the_info),
        cmocka_unit_test(an_empty_game_has_the_defaults),
        cmocka_unit_test(files_as_windows_saves_them_read_like_clean_ones),
        cmocka_unit_test(a_folder_with_no_rules_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
