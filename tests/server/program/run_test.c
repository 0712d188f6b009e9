#include <stdio.h>
#include <string.h>

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static void it_prints_what_the_rules_print_and_then_json(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "game.lua", "function game.join(p) print(p.name) scene:add {} end");
    Process *run =
        PROCESS_START("juggler-server", "run", folder.text, "--ticks=30", "--bots", "2", "--json");
    assert_int_equal(process_wait(run), 0);
    assert_contains(process_output(run), "Bot 1\nBot 2\n{");
    assert_near(process_json_number(run, "tick"), 30, 0);
    assert_near(process_json_number(run, "nodes"), 2, 0);
    assert_string_equal(process_errors(run), "");
    process_destroy(run);
    scratch_destroy(&folder);
}

static void summarise(const char *seed, char out[256]) {
    Process *run = PROCESS_START("juggler-server", "run", "spaceship", "--ticks", "300", "--bots",
                                 "4", "--seed", seed);
    assert_int_equal(process_wait(run), 0);
    snprintf(out, 256, "%s", process_output(run));
    process_destroy(run);
}

static void two_processes_with_one_seed_give_one_hash(void **state) {
    (void)state;
    char first[256], again[256], other[256];
    summarise("5", first);
    summarise("5", again);
    summarise("6", other);
    assert_contains(first, "hash ");
    assert_string_equal(first, again);
    assert_string_not_equal(first, other);
}

static void expect_refusal(Process *run, int exit_status, const char *message) {
    assert_int_equal(process_wait(run), exit_status);
    assert_contains(process_errors(run), message);
    assert_string_equal(process_output(run), "");
    process_destroy(run);
}

static void failures_and_wrong_usage_are_told_apart(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "game.lua", "\nfunction game.update() error('oops') end");
    expect_refusal(PROCESS_START("juggler-server", "run", folder.text, "--ticks", "1"), 1,
                   "game.lua:2: oops");
    expect_refusal(PROCESS_START("juggler-server", "run", "no-such-game", "--ticks", "1"), 1,
                   "spaceship");
    expect_refusal(PROCESS_START("juggler-server", "run", "arena"), 2, "--ticks");
    expect_refusal(PROCESS_START("juggler-server", "run", "arena", "--ticks=1", "--bots=9"), 2,
                   "at most 8");
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_prints_what_the_rules_print_and_then_json),
        cmocka_unit_test(two_processes_with_one_seed_give_one_hash),
        cmocka_unit_test(failures_and_wrong_usage_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
