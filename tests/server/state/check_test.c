#include <stdio.h>

#include "server/check/check.h"
#include "server/check/scrutiny.h"
#include "shared/content/folder.h"
#include "tests/server/match/playing.h"
#include "tests/support/process.h"
#include "tests/support/testing.h"

// `expected` ends with NULL, and holds the start of each problem's message in order.
static void expect_in_folder(const ScratchPath *folder, const char *const *expected) {
    CheckResult result = {0};
    check_game(folder->text, &(CheckOptions){.ticks = 120, .bots = 3}, &result);
    uint32_t count = 0;
    for (; count < result.findings.list.count; count++) {
        const char *message = result.findings.list.items[count].error.message;
        if (!expected[count] || strncmp(message, expected[count], strlen(expected[count])) != 0) {
            fail_msg("problem %u is: %s", count + 1, message);
        }
    }
    assert_null(expected[count]);
    findings_free(&result.findings);
    scratch_destroy(folder);
}

#define EXPECT_PROBLEMS(rules, ...)                                          \
    do {                                                                     \
        const ScratchPath folder = playing_write_game(rules);                \
        expect_in_folder(&folder, (const char *const[]){__VA_ARGS__, NULL}); \
    } while (0)

static void every_mistake_is_listed_once_with_its_line(void **state) {
    (void)state;
    EXPECT_PROBLEMS("local count, SPEEDS = 0, { slow = 1 }\n"
                    "local function set(t, key, value)\n"
                    "  t[key] = value\n"
                    "end\n"
                    "local function idle() end\n"
                    "local steps = {\n"
                    "  function() score = 1 end,\n"
                    "  function() count = count + 1 end,\n"
                    "  function() set(SPEEDS, 'slow', 2) end,\n"
                    "  function() scene:add { data = { think = idle } } end,\n"
                    "  function() state.seen = { [{}] = true } end,\n"
                    "  function() match:after(1, 'updat') end,\n"
                    "  function() scene:add { texture = 'shp' } end,\n"
                    "  function() scene:add { body = { circle = 1, category = 'rde' } } end,\n"
                    "  function() scene.alhpa = 1 end,\n"
                    "  function() scene.gravity[2] = 1 end,\n"
                    "  function() state.queue = { 1, 2, 3 } state.queue[2] = nil end,\n"
                    "}\n"
                    "game.categories = { 'red' }\n"
                    "function game.update() steps[(match.tick - 1) % #steps + 1]() end\n"
                    "function game.leave(player) player.data.ship:remove() end\n",
                    "game.lua:7: cannot assign the global 'score'",
                    "game.lua:8: the file-level local 'count' has changed",
                    "game.lua:3: game.lua:SPEEDS.slow has changed",
                    "game.lua:10: node 3's data.think holds a function",
                    "game.lua:11: state.seen has a key that cannot be saved",
                    "game.lua:12: there is no handler 'updat'",
                    "game.lua:13: ", "game.lua:14: ", "game.lua:15: a node has no field 'alhpa'",
                    "game.lua:16: this value is only a copy",
                    "game.lua:17: state.queue is a list with holes",
                    "game.lua:21: attempt to index a nil");
}

static void the_line_is_found_in_a_long_tick_and_in_start(void **state) {
    (void)state;
    EXPECT_PROBLEMS("local LEVELS = { {} }\n"
                    "local function make() return print end\n"
                    "function game.start()\n"
                    "  state.say = make()\n"
                    "  state.level = LEVELS[1]\n"
                    "end\n"
                    "function game.update()\n"
                    "  for i = 1, match.tick == 9 and 30000 or 0 do\n"
                    "    if i == 17001 then\n"
                    "      table.insert(state.level, i)\n"
                    "    end\n"
                    "    state.i = i\n"
                    "  end\n"
                    "end\n",
                    "game.lua:4: state.say holds a function",
                    "game.lua:10: game.lua:LEVELS[1][1] has changed");
}

static void arguments_are_state_too(void **state) {
    (void)state;
    EXPECT_PROBLEMS("local COUNT = action.call('count', { n = 0 })\n"
                    "function game.count(_, t) t.n = t.n + 1 end\n"
                    "function game.start() scene:run(COUNT)\n"
                    "  match:after(99, 'count', { print }) end\n",
                    "game.lua:4: (a call's arguments)[1][1] holds a function",
                    "game.lua:2: (arguments)[1].n has changed");
}

static void a_map_with_gaps_is_no_list_with_holes(void **state) {
    (void)state;
    EXPECT_PROBLEMS("state.scores, state.cells = {}, { [7] = true, [900] = true }\n"
                    "function game.join(player) state.scores[player.id] = 0 end\n"
                    "function game.leave(player) state.scores[player.id] = nil end\n",
                    NULL);
}

static void state_that_no_audit_sees_shows_in_the_restored_twin(void **state) {
    (void)state;
    EXPECT_PROBLEMS("local next_letter = ('ab'):rep(40):gmatch('.')\n"
                    "function game.update() state.letter = next_letter() end\n",
                    "game.lua: a match that was restored at tick 47 differs");
}

static void a_runaway_is_a_problem_too(void **state) {
    (void)state;
    EXPECT_PROBLEMS("function game.join()\n while true do end end",
                    "game.lua:2: the rules used up their budget");
}

static void actions_and_text_are_limited_by_their_bytes(void **state) {
    (void)state;
    assert_contains(playing_failure("local path = {} for i = 1, 2048 do path[i] = i end\n"
                                    "local WALK = action.follow(path, 9)\n"
                                    "function game.start() while true do\n"
                                    "  scene:add {}:run(WALK) end end",
                                    0)
                        .message,
                    "game.lua:4: the running actions would take more than 128 MiB");
    assert_contains(playing_failure("game.tick_rate = 1 local TEXT = ('a'):rep(1000)\n"
                                    "function game.start()\n"
                                    "  for _ = 1, 34000 do scene:add { text = TEXT } end end",
                                    1)
                        .message,
                    "text, names and emitters take more than 32 MiB");
}

static void every_file_is_read_even_if_nothing_uses_it(void **state) {
    (void)state;
    const ScratchPath folder = playing_write_game("require 'used'");
    scratch_write(&folder, "a.png", "not an image");
    scratch_write(&folder, "b.svg", "<svg");
    scratch_write(&folder, "spare/unused.lua", "\nlocal = 1");
    scratch_write(&folder, "used.lua", "\n\nend");
    expect_in_folder(&folder, (const char *const[]){"a.png: ", "b.svg",
                                                    "spare/unused.lua:2: ", "used.lua:3: ", NULL});
}

static void the_command_gives_json_and_an_exit_status(void **state) {
    (void)state;
    const ScratchPath folder = playing_write_game("\nfunction game.join() error('\\255\"') end");
    Process *check = PROCESS_START("juggler-server", "check", folder.text, "--ticks=50", "--json");
    assert_int_equal(process_wait(check), 1);
    assert_near(process_json_number(check, "ticks"), 50, 0);
    assert_contains(process_output(check), "\"problems\": [{\"file\": \"game.lua\", \"line\": 2, "
                                           "\"tick\": 1, \"message\": \"game.lua:2: ?\\\"");
    process_destroy(check);
    scratch_destroy(&folder);
}

static void the_bundled_games_pass(void **state) {
    (void)state;
    Folder *games = NULL;
    Error error;
    assert_ok(folder_open("games", &games, &error), &error);
    uint32_t count = 0;
    for (uint32_t index = 0; index < folder_file_count(games); index++) {
        char path[FOLDER_PATH_BYTES];
        snprintf(path, sizeof path, "games/%s", folder_file(games, index)->path);
        if (strstr(path, "/game.lua")) {
            Process *check = PROCESS_START("juggler-server", "check", path, "--ticks=300");
            const int status = process_wait(check);
            assert_contains(process_output(check), "no problems");
            assert_int_equal(status, 0);
            process_destroy(check);
            count++;
        }
    }
    assert_true(count >= 2);
    folder_close(games);
}

static void scrutiny_ends_a_match_on_the_guilty_tick_and_line(void **state) {
    (void)state;
    Playing *playing = playing_start("local SHIP = { lives = 3 }\n"
                                     "function game.join(player) player.data.stats = SHIP end\n"
                                     "function game.leave(player)\n"
                                     "  local t, key = player.data.stats, 'lives'\n"
                                     "  t[key] = 0\n"
                                     "end\n");
    Scrutiny scrutiny;
    Match *match = NULL;
    Error error;
    uint32_t player = 0;
    assert_ok(scrutiny_start(&scrutiny, playing->game, &(MatchOptions){0}, &match, &error), &error);
    assert_ok(match_join(match, "Ann", false, &player, &error), &error);
    assert_ok(scrutiny_tick(&scrutiny, match, &error), &error);
    match_leave(match, player);
    assert_int_equal(scrutiny_tick(&scrutiny, match, &error), STATUS_INVALID);
    assert_contains(error.message, "game.lua:5: game.lua:SHIP.lives has changed");
    match_destroy(match);
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mistake_is_listed_once_with_its_line),
        cmocka_unit_test(the_line_is_found_in_a_long_tick_and_in_start),
        cmocka_unit_test(arguments_are_state_too),
        cmocka_unit_test(a_map_with_gaps_is_no_list_with_holes),
        cmocka_unit_test(state_that_no_audit_sees_shows_in_the_restored_twin),
        cmocka_unit_test(a_runaway_is_a_problem_too),
        cmocka_unit_test(actions_and_text_are_limited_by_their_bytes),
        cmocka_unit_test(every_file_is_read_even_if_nothing_uses_it),
        cmocka_unit_test(the_command_gives_json_and_an_exit_status),
        cmocka_unit_test(the_bundled_games_pass),
        cmocka_unit_test(scrutiny_ends_a_match_on_the_guilty_tick_and_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
