#include "server/watch/watch.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { STEP_MS = 20, NEVER = -1 };

typedef struct {
    ScratchPath folder;
    FolderWatch *watch;
    double now;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    fixture->folder = scratch_create();
    scratch_write(&fixture->folder, "game.lua", "local a = 1\nlocal b = 2\n");
    fixture->watch = watch_create(fixture->folder.text);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    watch_destroy(fixture->watch);
    scratch_destroy(&fixture->folder);
    free(fixture);
    return 0;
}

// Polls for up to `limit_ms`. Gives how long it took to see a change, which it accepts.
static int wait_ms(Fixture *fixture, int limit_ms) {
    for (int elapsed = 0; elapsed <= limit_ms; elapsed += STEP_MS) {
        fixture->now += STEP_MS / 1000.0;
        if (watch_poll(fixture->watch, fixture->now)) {
            watch_accept(fixture->watch);
            return elapsed;
        }
    }
    return NEVER;
}

static void assert_seen_after(Fixture *fixture, int wanted_ms) {
    assert_in_range(wait_ms(fixture, wanted_ms + STEP_MS), wanted_ms, wanted_ms + STEP_MS);
    assert_int_equal(wait_ms(fixture, 600), NEVER);
}

static void move(const Fixture *fixture, const char *from, const char *to) {
    assert_int_equal(
        rename(scratch_path(&fixture->folder, from).text, scratch_path(&fixture->folder, to).text),
        0);
}

static void each_way_of_saving_is_seen_once(void **state) {
    Fixture *fixture = *state;
    scratch_write(&fixture->folder, "game.lua", "local a = 10\nlocal b = 2\n");
    assert_seen_after(fixture, WATCH_SETTLE_MS);
    scratch_write(&fixture->folder, "game.lua.Xy12Ab", "local a = 20\nlocal b = 2\n");
    move(fixture, "game.lua.Xy12Ab", "game.lua");
    assert_seen_after(fixture, WATCH_SETTLE_MS);
    scratch_write(&fixture->folder, "new art/é/Hero.PNG", "x");
    assert_seen_after(fixture, WATCH_SETTLE_MS);
    assert_int_equal(remove(scratch_path(&fixture->folder, "new art/é/Hero.PNG").text), 0);
    assert_seen_after(fixture, WATCH_DOUBT_MS);
}

static void what_is_no_part_of_the_game_is_ignored(void **state) {
    Fixture *fixture = *state;
    const char *names[] = {
        ".game.lua.swp",           "game.lua~",       "#game.lua#", "4913",
        "game.lua___jb_tmp___",    "a.tiled-session", "notes.txt",  "tests/a_test.lua",
        "annotations/juggler.lua", ".git/a.json"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scratch_write(&fixture->folder, names[i], "x");
    }
    assert_int_equal(wait_ms(fixture, 600), NEVER);
}

static void a_file_that_is_briefly_missing_or_cut_short_is_waited_for(void **state) {
    Fixture *fixture = *state;
    move(fixture, "game.lua", "game.lua~");
    assert_int_equal(wait_ms(fixture, 300), NEVER);
    scratch_write(&fixture->folder, "game.lua", "local a = 1\n");
    assert_int_equal(wait_ms(fixture, 300), NEVER);
    scratch_write(&fixture->folder, "game.lua", "local a = 1\nlocal b = 3\n");
    assert_seen_after(fixture, WATCH_SETTLE_MS);
}

static void a_file_is_waited_for_while_it_is_open_for_writing(void **state) {
    Fixture *fixture = *state;
    FILE *file = fopen(scratch_path(&fixture->folder, "game.lua").text, "a");
    assert_that(file);
    fputs("local c = 3\n", file);
    fflush(file);
    const int while_open = wait_ms(fixture, 2000);
    fclose(file);
    assert_int_equal(while_open, NEVER);
    assert_int_equal(wait_ms(fixture, 0), 0);
}

static void a_change_during_reading_is_noticed(void **state) {
    Fixture *fixture = *state;
    scratch_write(&fixture->folder, "a.lua", "");
    assert_false(watch_poll(fixture->watch, 1));
    assert_true(watch_poll(fixture->watch, 2));
    assert_true(watch_is_unchanged(fixture->watch));
    scratch_write(&fixture->folder, "a.lua", "return 1");
    assert_false(watch_is_unchanged(fixture->watch));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_way_of_saving_is_seen_once),
        TEST(what_is_no_part_of_the_game_is_ignored),
        TEST(a_file_that_is_briefly_missing_or_cut_short_is_waited_for),
        TEST(a_file_is_waited_for_while_it_is_open_for_writing),
        TEST(a_change_during_reading_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
