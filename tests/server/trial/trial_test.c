// A game's own tests: how they pass and fail, and what `juggler-server test` makes of that.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/trial/attempt.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define COINS "tests/server/trial/coins"
#define TEST(code) "test('it', function(t)\n" code "\nend)\n" // The code is on line 2.

typedef struct {
    char text[16384];
} Text;

static Text read_file(const char *path) {
    Text file = {""};
    FILE *stream = fopen(path, "rb");
    assert_that(stream);
    assert_in_range(fread(file.text, 1, sizeof file.text - 1, stream), 1, sizeof file.text - 2);
    fclose(stream);
    return file;
}

static int set_up(void **state) {
    ScratchPath *folder = *state = malloc(sizeof *folder);
    assert_that(folder);
    *folder = scratch_create();
    scratch_write(folder, "game.lua", read_file(COINS "/game.lua").text);
    scratch_write(folder, "prices.lua", read_file(COINS "/prices.lua").text);
    return 0;
}

static int tear_down(void **state) {
    scratch_destroy(*state);
    free(*state);
    return 0;
}

static void keep_result(void *context, const TrialResult *result) {
    Text *log = context;
    const size_t size = strlen(log->text);
    snprintf(log->text + size, sizeof log->text - size, "%s%s",
             result->failure ? result->failure : "passed", result->output);
}

static Text run(const ScratchPath *folder, const char *source, uint64_t seed) {
    scratch_write(folder, "tests/a_test.lua", source);
    Error error;
    Game *game = NULL;
    assert_ok(game_load(folder->text, &game, &error), &error);
    Text log = {""};
    const TrialOptions options = {.seed = seed, .report = keep_result, .context = &log};
    assert_ok(trial_run(game, &options, &error), &error);
    game_destroy(game);
    return log;
}

static void failures_say_where_and_why(void **state) {
    static const char *const CASES[][2] = {
        {TEST("t:equal(1, 2, 'score')"), "tests/a_test.lua:2: score: got 1, wanted 2"},
        {TEST("t:equal({ a = { 1, 'x' } }, { a = { 1, 'y' } })"),
         "got \"x\", wanted \"y\", at a[2]"},
        {TEST("t:equal({ 1, 2 }, { 1 })"), "got 2, wanted nil, at [2]"},
        {TEST("t:equal(t:join('Ann'), state.bell)"), "got player 1 (Ann), wanted node 3 (bell)"},
        {TEST("t:equal(0.1 + 0.2, 0.3)"), "with t:near"},
        {TEST("t:equal(nil)"), "two values"},
        {TEST("local a, b = {}, {} a.a, b.a = a, b t:equal(a, b)"), "32 deep"},
        {TEST("t:near(1, 2, 0.5)"), "got 1, wanted 2 give or take 0.5"},
        {TEST("t:near(0 / 0, 2, 'speed')"), "speed: got NaN"},
        {TEST("t:ok(nil)"), ":2: got nil"},
        {TEST("assert(false)"), "tests/a_test.lua:2: assertion failed"},
        {TEST("t:fails(function() end)"), ":2: got no error"},
        {TEST("t:fails(function() error('a') end, 'zebra')"), "wanted one that holds \"zebra\""},
        {TEST("t:wait_until(function() end, 0.5)"),
         ":2: the condition still did not hold after 0.5"},
        {TEST("match:finish() t:wait_until(function() end)"), "finished before"},
        {TEST("t:wait(1e9)"), "can wait from 0 to"},
        {TEST("match:finish() t:tick(1000000) t:tick()"), "may run 1000000 ticks"},
        {TEST("t:equals(1, 1)"), ":2: a test has no method 'equals'; did you mean 'equal'?"},
        {TEST("t:input(t:join(), { mvoe = { 1, 0 } })"), "did you mean 'move'?"},
        {TEST("t:lag(t:join(), 150)"), "in seconds, from 0 to 10, not 150"},
        {TEST("t:lag(t:join(), 0.1)"), "write game.rewind"},
        {TEST("t:lag(t:bot(), 0.1)"), "is a bot"},
        {TEST("t:input({}, {})"), "must be a player"},
        {TEST("state.cursed = true t:tick()"), "game.lua:25: cursed"},
        {TEST("state.cursed = true t:tick()"), "\n\ttests/a_test.lua:2:"},
        {TEST("state.stuck = true t:fails(t.tick)"), "game.lua:26: the rules used up their budget"},
        {TEST("state.f = print"), "state.f holds a function"},
        {TEST("setmetatable(state, { __index = function() t:tick() end }) t:tick()"),
         "rules cannot use"},
        {TEST("test('inner', print)"), "cannot hold another"},
        {TEST("require('tests.none')"), "there is no tests/none.lua"},
        {TEST("if 1 != 2 then end"), "tests/a_test.lua:2: 'then' expected near '!'; write ~="},
        {"require('tests.a_test')", "in a circle"},
        {"test(function() end)", "a name and a function"},
        {"for _ = 1, 1001 do test('a', print) end", "may hold 1000 tests"},
        {"", "has no tests"},
    };
    for (size_t index = 0; index < COUNT_OF(CASES); index++) {
        assert_contains(run(*state, CASES[index][0], 1).text, CASES[index][1]);
    }
}

static void the_seed_decides_the_match(void **state) {
    const char *source = TEST("print(state.luck)");
    assert_string_equal(run(*state, source, 7).text, run(*state, source, 7).text);
    assert_string_not_equal(run(*state, source, 7).text, run(*state, source, 8).text);
}

static void a_lagging_player_sees_the_past(void **state) {
    scratch_write(*state, "game.lua", "game.rewind = 0.5");
    const char *source = TEST("local ann = t:join()\n"
                              "local ball = scene:add { body = { circle = 1, vx = 600 } }\n"
                              "t:wait(1)\n"
                              "t:equal(scene:at(600, 0, { seen_by = ann }), { ball })\n"
                              "t:lag(ann, 0.25)\n"
                              "t:equal(scene:at(600, 0, { seen_by = ann }), {})\n"
                              "t:equal(scene:near(450, 0, 10, { seen_by = ann }), { ball })");
    assert_string_equal(run(*state, source, 1).text, "passed");
}

static void only_the_end_of_the_output_is_kept(void **state) {
    const Text log = run(*state, TEST("print(('x'):rep(9000)) for i = 1, 500 do print(i) end"), 1);
    assert_int_equal(strlen(log.text), strlen("passed") + TRIAL_OUTPUT_BYTES);
    assert_contains(log.text, "499\n500\n");
}

static void the_manuals_example_passes(void **state) {
    Text manual = read_file("docs/testing.md");
    char *example = strstr(manual.text, "test(\"");
    assert_that(example && strstr(example, "```"));
    *strstr(example, "```") = '\0';
    assert_string_equal(run(*state, example, 1).text, "passed");
}

static void the_manual_and_the_annotations_have_each_method(void **state) {
    (void)state;
    const Text manual = read_file("docs/testing.md");
    const Text annotations = read_file("docs/annotations/testing.lua");
    const luaL_Reg *const lists[] = {PLAYING_METHODS, CHECK_METHODS};
    int unmatched = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (const luaL_Reg *method = lists[list]; method->name; method++, unmatched++) {
            char text[64];
            snprintf(text, sizeof text, "`t:%s(", method->name);
            assert_contains(manual.text, text);
            snprintf(text, sizeof text, "function Test:%s(", method->name);
            assert_contains(annotations.text, text);
        }
    }
    for (const char *at = annotations.text; (at = strstr(at, "function Test:")); at++) {
        unmatched--;
    }
    assert_int_equal(unmatched, 0);
}

static void tests_and_annotations_are_no_part_of_the_game(void **state) {
    scratch_write(*state, "Tests/broken.png", "no picture");
    scratch_write(*state, "annotations/juggler.lua", "");
    scratch_write(*state, "levels/tests/kept.lua", "");
    Error error;
    Game *game = NULL;
    assert_ok(game_load(((ScratchPath *)*state)->text, &game, &error), &error);
    assert_int_equal(folder_file_count(game_folder(game)), 3);
    assert_non_null(folder_find(game_folder(game), "levels/tests/kept.lua"));
    game_destroy(game);
}

static void expect(Process *process, int status, const char *text) {
    assert_int_equal(process_wait(process), status);
    const char *output = process_output(process);
    assert_contains(output[0] ? output : process_errors(process), text);
    process_destroy(process);
}

static void the_program_reports_and_sets_its_status(void **state) {
    const char *game = ((ScratchPath *)*state)->text;
    expect(PROCESS_START("juggler-server", "test", COINS), 0, "8 passed, 0 failed\n");
    expect(PROCESS_START("juggler-server", "test", game), 1, "has no tests");
    scratch_write(*state, "Tests/Été 1_Test.LUA",
                  "\xEF\xBB\xBFtest('Good', function() end)\r\n"
                  "test('bad', function(t) print('\\27\\255') t:equal(1, 2) end)\r\n");
    expect(PROCESS_START("juggler-server", "test", game), 1,
           "FAIL  tests/Été 1_Test.LUA:2: bad\n      tests/Été 1_Test.LUA:2: got 1, wanted 2\n"
           "      printed: ??\n1 passed, 1 failed\n");
    expect(PROCESS_START("juggler-server", "test", game, "--filter", "gOOD"), 0, "1 passed, 0");
    expect(PROCESS_START("juggler-server", "test", game, "--filter", "zebra"), 1, "none of the 2");
    expect(PROCESS_START("juggler-server", "test", game, "--json", "--seed", "9"), 1,
           "{\"ok\": false, \"passed\": 1, \"failed\": 1, \"seed\": 9, \"error\": null, \"tests\": "
           "[{\"name\": \"Good\", \"file\": \"tests/Été 1_Test.LUA\", \"line\": 1, \"ok\": true");
}

#define IN_A_GAME(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_GAME(failures_say_where_and_why),
        IN_A_GAME(the_seed_decides_the_match),
        IN_A_GAME(a_lagging_player_sees_the_past),
        IN_A_GAME(only_the_end_of_the_output_is_kept),
        IN_A_GAME(the_manuals_example_passes),
        cmocka_unit_test(the_manual_and_the_annotations_have_each_method),
        IN_A_GAME(tests_and_annotations_are_no_part_of_the_game),
        IN_A_GAME(the_program_reports_and_sets_its_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
