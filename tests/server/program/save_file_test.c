#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define RUN(...) PROCESS_START("juggler-server", "run", __VA_ARGS__)

typedef struct {
    char text[512];
} Output;

static Output succeed(Process *run) {
    const int exit_status = process_wait(run);
    assert_string_equal(process_errors(run), "");
    assert_int_equal(exit_status, 0);
    Output output;
    snprintf(output.text, sizeof output.text, "%s", process_output(run));
    process_destroy(run);
    return output;
}

static void expect_failure(Process *run, const char *path, const char *message) {
    assert_int_equal(process_wait(run), 1);
    assert_contains(process_errors(run), path);
    assert_contains(process_errors(run), message);
    assert_string_equal(process_output(run), "");
    process_destroy(run);
}

static void a_run_in_two_parts_is_the_unbroken_run(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    const ScratchPath file = scratch_path(&folder, "Zoë's match.save");
    const char *const cases[][2] = {{"arena", "0"}, {"arena", "8"}, {"spaceship", "4"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *game = cases[i][0];
        const char *bots = cases[i][1];
        const Output whole = succeed(RUN(game, "--ticks=300", "--seed=5", "--bots", bots));
        succeed(RUN(game, "--ticks=100", "--seed=5", "--bots", bots, "--save", file.text));
        const Output rest = succeed(RUN(game, "--ticks=200", "--load", file.text));
        const Output same_flags =
            succeed(RUN(game, "--ticks=200", "--seed=5", "--bots", bots, "--load", file.text));
        assert_contains(whole.text, "tick 300");
        assert_string_equal(rest.text, whole.text);
        assert_string_equal(same_flags.text, whole.text);
    }
    scratch_destroy(&folder);
}

static void a_save_replaces_the_file_that_a_link_names_and_keeps_its_mode(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    const ScratchPath file = scratch_path(&folder, "match");
    const ScratchPath link = scratch_path(&folder, "link");
    succeed(RUN("arena", "--ticks=0", "--bots=2", "--save", file.text));
    assert_true(chmod(file.text, 0640) == 0 && symlink("match", link.text) == 0);
    succeed(RUN("arena", "--ticks=7", "--load", link.text, "--save", link.text));
    assert_string_equal(succeed(RUN("arena", "--ticks=0", "--load", file.text)).text,
                        succeed(RUN("arena", "--ticks=7", "--bots=2")).text);
    struct stat after;
    assert_true(stat(file.text, &after) == 0 && (after.st_mode & 0777) == 0640);
    scratch_destroy(&folder);
}

static void a_write_that_fails_halfway_leaves_the_old_save_and_nothing_else(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    const ScratchPath file = scratch_path(&folder, "match");
    const Output old = succeed(RUN("arena", "--ticks=3", "--save", file.text));
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, usual.rlim_max}), 0);
    Process *run = RUN("arena", "--ticks=9", "--save", file.text);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    expect_failure(run, file.text, "cannot save");
    assert_string_equal(succeed(RUN("arena", "--ticks=0", "--load", file.text)).text, old.text);
    glob_t drafts;
    assert_int_equal(glob(scratch_path(&folder, ".j*").text, 0, NULL, &drafts), GLOB_NOMATCH);
    globfree(&drafts);
    scratch_destroy(&folder);
}

static void a_wrong_file_or_place_is_named(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    const ScratchPath notes = scratch_write(&folder, "notes.txt", "Buy milk.\n");
    const ScratchPath nowhere = scratch_path(&folder, "no/such");
    const ScratchPath file = scratch_path(&folder, "match");
    succeed(RUN("arena", "--ticks=0", "--save", file.text));
    expect_failure(RUN("spaceship", "--ticks=1", "--load", file.text), file.text, "of 'arena'");
    expect_failure(RUN("arena", "--ticks=1", "--load", notes.text), notes.text,
                   "not a saved match");
    expect_failure(RUN("arena", "--ticks=1", "--load", nowhere.text), nowhere.text, "cannot read");
    expect_failure(RUN("arena", "--ticks=1", "--save", folder.text), folder.text, "ordinary file");
    expect_failure(RUN("arena", "--ticks=4000000000", "--save", nowhere.text), nowhere.text,
                   "cannot save");
    scratch_destroy(&folder);
}

#define OLD_RULES "function game.start() state.n = 7 end\n"
#define NEW_RULES "function game.engine_migrate() print('migrated ' .. state.n) end\n"

static void changed_rules_migrate_a_loaded_match_once(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    const ScratchPath game = scratch_path(&folder, "game"), file = scratch_path(&folder, "match");
    scratch_write(&folder, "game/game.lua", OLD_RULES);
    succeed(RUN(game.text, "--ticks=1", "--save", file.text));
    scratch_write(&folder, "game/game.lua", NEW_RULES);
    const Output first =
        succeed(RUN(game.text, "--ticks=1", "--load", file.text, "--save", file.text));
    assert_contains(first.text, "migrated 7");
    const Output second = succeed(RUN(game.text, "--ticks=1", "--load", file.text));
    assert_null(strstr(second.text, "migrated"));
    scratch_write(&folder, "game/game.lua", "function game.engine_migrate() error('too old') end");
    expect_failure(RUN(game.text, "--ticks=1", "--load", file.text), file.text, "too old");
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_in_two_parts_is_the_unbroken_run),
        cmocka_unit_test(a_save_replaces_the_file_that_a_link_names_and_keeps_its_mode),
        cmocka_unit_test(a_write_that_fails_halfway_leaves_the_old_save_and_nothing_else),
        cmocka_unit_test(changed_rules_migrate_a_loaded_match_once),
        cmocka_unit_test(a_wrong_file_or_place_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
