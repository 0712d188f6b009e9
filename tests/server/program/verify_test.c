#include <glob.h>
#include <signal.h>
#include <stdio.h>

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define SERVER(...) PROCESS_START("juggler-server", __VA_ARGS__)

static void expect(Process *process, int exit_status, const char *words) {
    const int actual = process_wait(process);
    assert_contains(exit_status ? process_errors(process) : process_output(process), words);
    assert_int_equal(actual, exit_status);
    process_destroy(process);
}

static void recording_leaves_the_hash_alone_and_verify_reaches_it(void **state) {
    const ScratchPath file = scratch_path(*state, "é match.jgr");
    Process *plain = SERVER("run", "spaceship", "--ticks=200", "--bots=2");
    char hash[17];
    snprintf(hash, sizeof hash, "%.16s", process_await(plain, "hash "));
    process_destroy(plain);
    expect(SERVER("run", "spaceship", "--ticks=200", "--bots=2", "--record", file.text), 0, hash);
    expect(SERVER("verify", file.text, "spaceship"), 0, hash);
    expect(SERVER("verify", file.text, "arena"), 1, "played with other rules");
}

static void errors_in_the_rules_are_reproduced(void **state) {
    static const char *const rules[] = {
        "\nfunction game.start() error('boom') end",
        "function game.start() state.n = 0 end\n"
        "function game.update() state.n = state.n + 1; assert(state.n < 70, 'boom') end",
        "function game.start() state.unsaved = function() end end\n"
        "function game.update() error('boom') end"};
    const ScratchPath file = scratch_path(*state, "error.jgr"), game = scratch_path(*state, "game");
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        scratch_write(*state, "game/game.lua", rules[i]);
        expect(SERVER("run", game.text, "--ticks=99", "--record", file.text), 1, "boom");
        Process *verify = SERVER("verify", file.text, game.text);
        process_await(verify, "the recorded error happens again");
        expect(verify, 1, "game.lua:2: boom");
    }
}

static void other_files_are_neither_replaced_nor_replayed(void **state) {
    const ScratchPath notes = scratch_write(*state, "notes.txt", "Not to be lost, by any means.");
    expect(SERVER("run", "arena", "--ticks=1", "--record", notes.text), 1, "it is not replaced");
    expect(SERVER("verify", notes.text, "arena"), 1, "notes.txt: this is not a recording");
}

static void a_killed_server_leaves_recordings_that_replay(void **state) {
    const ScratchPath folder = scratch_path(*state, "served");
    Process *server = SERVER("serve", "spaceship", "--bind=127.0.0.1", "--port=0", "--workers=1",
                             "--record", folder.text);
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%u", process_await_port(server));
    Process *load = PROCESS_START("juggler-load", address, "--players=2", "--seconds=2");
    assert_int_equal(process_wait(load), 0);
    process_destroy(load);
    process_signal(server, SIGKILL);
    process_wait(server);
    process_destroy(server);

    glob_t found;
    assert_int_equal(glob(scratch_path(&folder, "*.jgr").text, 0, NULL, &found), 0);
    Process *verify = SERVER("verify", found.gl_pathv[0], "spaceship", "--json");
    globfree(&found);
    assert_int_equal(process_wait(verify), 0);
    assert_true(process_json_number(verify, "ticks") > 0);
    process_destroy(verify);
}

static void a_take_whose_rules_are_missing_fails_unless_partial(void **state) {
    static const char first[] = "function game.join() print('welcome aboard') end";
    const ScratchPath folder = scratch_path(*state, "reloaded"),
                      game = scratch_path(*state, "live");
    const ScratchPath former = scratch_path(*state, "former");
    scratch_write(*state, "live/game.lua", first);
    scratch_write(*state, "former/game.lua", first);
    Process *server = SERVER("serve", game.text, "--bind=127.0.0.1", "--port=0", "--reload",
                             "--record", folder.text);
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%u", process_await_port(server));
    Process *load = PROCESS_START("juggler-load", address, "--players=1", "--seconds=60");
    process_await(server, "welcome aboard");
    scratch_write(*state, "live/game.lua", "function game.update() print('second take') end");
    process_await(server, "second take");
    process_signal(server, SIGTERM);
    assert_int_equal(process_wait(server), 0);
    process_destroy(server);
    process_destroy(load);

    glob_t found;
    assert_int_equal(glob(scratch_path(&folder, "*.jgr").text, 0, NULL, &found), 0);
    const char *file = found.gl_pathv[0];
    expect(SERVER("verify", file, game.text), 1, "1 of its 2 takes was played with other rules");
    expect(SERVER("verify", file, game.text, "--partial", "--json"), 0, "\"skipped\": 1");
    expect(SERVER("verify", file, game.text, former.text, "--json"), 0, "\"skipped\": 0");
    expect(SERVER("verify", file, "arena", "--partial"), 1, "played with other rules");
    globfree(&found);
}

int main(void) {
    ScratchPath folder = scratch_create();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(recording_leaves_the_hash_alone_and_verify_reaches_it, &folder),
        cmocka_unit_test_prestate(errors_in_the_rules_are_reproduced, &folder),
        cmocka_unit_test_prestate(other_files_are_neither_replaced_nor_replayed, &folder),
        cmocka_unit_test_prestate(a_killed_server_leaves_recordings_that_replay, &folder),
        cmocka_unit_test_prestate(a_take_whose_rules_are_missing_fails_unless_partial, &folder),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_destroy(&folder);
    return failures;
}
