// A real disk that fills or turns read-only: a small tmpfs, in a mount namespace of our own.
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/server/store/fixture.h"

static bool map_id(const char *path, unsigned id) {
    FILE *file = fopen(path, "w");
    return file && (fprintf(file, "%u %u 1", id, id), fclose(file) == 0);
}

static bool enter_namespace(void) {
    const unsigned user = geteuid(), group = getegid();
    if (unshare(CLONE_NEWNS) != 0) {
        FILE *groups =
            unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 ? fopen("/proc/self/setgroups", "w") : NULL;
        if (!groups) {
            return false;
        }
        fputs("deny", groups);
        REQUIRE(fclose(groups) == 0 && map_id("/proc/self/uid_map", user) &&
                map_id("/proc/self/gid_map", group));
    }
    return mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0;
}

static int unmount(void **state) {
    Fixture *fixture = *state;
    fixture_close(fixture);
    umount(fixture->root.text);
    return fixture_teardown(state);
}

static void start_on_small_disk(Fixture *fixture) {
    if (mount("tmpfs", fixture->root.text, "tmpfs", 0, "size=2m") != 0) {
        skip();
    }
    fixture_open(fixture);
    assert_true(fixture_checkpoint(fixture->store, 1, 10, 9000));
    assert_true(fixture_save(fixture->store, "arena", 1, "before"));
    fixture_flush(fixture);
}

static void fill_disk(Fixture *fixture) {
    const int file = open(scratch_path(&fixture->root, "ballast").text, O_WRONLY | O_CREAT, 0600);
    static const char page[4096];
    while (write(file, page, sizeof page) > 0) {
    }
    close(file);
}

static void free_disk(Fixture *fixture) {
    assert_int_equal(unlink(scratch_path(&fixture->root, "ballast").text), 0);
}

static void protect_disk(Fixture *fixture) {
    assert_int_equal(mount(NULL, fixture->root.text, NULL, MS_REMOUNT | MS_RDONLY, NULL), 0);
}

static void unprotect_disk(Fixture *fixture) {
    assert_int_equal(mount(NULL, fixture->root.text, NULL, MS_REMOUNT, NULL), 0);
}

static void fail_and_recover(Fixture *fixture, void (*mend)(Fixture *)) {
    for (uint64_t tick = 11; tick <= 20; tick++) {
        assert_true(fixture_checkpoint(fixture->store, 1, tick, 300000));
        assert_true(fixture_save(fixture->store, "arena", 2, tick < 20 ? "early" : "late"));
        assert_int_equal(store_flush(fixture->store, &fixture->error), STATUS_SYSTEM);
    }
    assert_contains(fixture->error.message, "full");
    assert_false(
        fixture_transfer(fixture, &(StoreTransfer){.id = {1}, .bytes = "", .end_match_id = 1}));
    const StoreStatistics statistics = store_statistics(fixture->store);
    assert_true(statistics.failing && statistics.errors >= 11);
    assert_int_equal(statistics.queued_jobs, 2);
    assert_int_equal(fixture_count_logged(fixture, "cannot write to"), 1);
    assert_string_equal(fixture_restore(fixture), "1@10 ");
    assert_string_equal(fixture_load(fixture, "arena", 1), "before");
    assert_string_equal(fixture_load(fixture, "arena", 2), "late");

    mend(fixture);
    fixture_flush(fixture);
    assert_false(store_statistics(fixture->store).failing);
    assert_int_equal(fixture_count_logged(fixture, "can write again"), 1);
    fixture_open(fixture);
    assert_string_equal(fixture_restore(fixture), "1@20 ");
    assert_string_equal(fixture_load(fixture, "arena", 2), "late");
    assert_string_equal(fixture_transfers(fixture), "");
    assert_string_equal(fixture_sql(fixture, "PRAGMA integrity_check"), "ok");
}

// Leaves the log behind, with a change that is only there.
static void crash(Fixture *fixture) {
    fixture_close(fixture);
    const pid_t child = fork();
    if (child == 0) {
        Error error;
        REQUIRE(store_open(&fixture->options, &fixture->store, &error) == STATUS_OK);
        store_note_match_id(fixture->store, 77);
        REQUIRE(store_flush(fixture->store, &error) == STATUS_OK);
        raise(SIGKILL);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WTERMSIG(status), SIGKILL);
}

static void a_disk_fills_in_use(void **state) {
    start_on_small_disk(*state);
    fill_disk(*state);
    fail_and_recover(*state, free_disk);
}

static void a_disk_is_full_at_start(void **state) {
    start_on_small_disk(*state);
    fixture_close(*state);
    fill_disk(*state);
    fixture_open(*state);
    fail_and_recover(*state, free_disk);
}

static void a_disk_is_read_only_at_start(void **state) {
    Fixture *fixture = *state;
    start_on_small_disk(fixture);
    fixture_close(fixture);
    protect_disk(fixture);
    fixture_open(fixture);
    assert_true(store_statistics(fixture->store).failing);
    fail_and_recover(fixture, unprotect_disk);
}

static void a_disk_is_full_after_a_crash(void **state) {
    Fixture *fixture = *state;
    start_on_small_disk(fixture);
    crash(fixture);
    fill_disk(fixture);
    fixture_open(fixture);
    assert_int_equal(store_highest_match_id(fixture->store), 77);
    fail_and_recover(fixture, free_disk);
}

static void a_disk_is_read_only_after_a_crash(void **state) {
    Fixture *fixture = *state;
    start_on_small_disk(fixture);
    crash(fixture);
    protect_disk(fixture);
    fixture_open(fixture);
    assert_int_equal(store_highest_match_id(fixture->store), 77);
    fail_and_recover(fixture, unprotect_disk);
}

static void await_failing(Fixture *fixture, bool failing) {
    for (int i = 0; store_statistics(fixture->store).failing != failing; i++) {
        assert_true(i < 60000);
        usleep(1000);
    }
}

static void writes_are_retried_unasked_and_closing_tells_of_loss(void **state) {
    Fixture *fixture = *state;
    fixture->options.gather_ms = fixture->options.retry_ms = 2;
    start_on_small_disk(fixture);
    fill_disk(fixture);
    assert_true(fixture_checkpoint(fixture->store, 1, 20, 300000));
    await_failing(fixture, true);
    free_disk(fixture);
    await_failing(fixture, false);
    fill_disk(fixture);
    assert_true(fixture_checkpoint(fixture->store, 1, 30, 900000));
    fixture_open(fixture);
    assert_string_equal(fixture_restore(fixture), "1@20 ");
    fixture_close(fixture);
    assert_int_equal(fixture_count_logged(fixture, "never stored"), 1);
}

static void no_mount_namespace_can_be_made(void **state) {
    (void)state;
    skip();
}

#define DISK_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_setup, unmount)

int main(void) {
    if (!enter_namespace()) {
        const struct CMUnitTest none[] = {cmocka_unit_test(no_mount_namespace_can_be_made)};
        return cmocka_run_group_tests(none, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        DISK_TEST(a_disk_fills_in_use),
        DISK_TEST(a_disk_is_full_at_start),
        DISK_TEST(a_disk_is_read_only_at_start),
        DISK_TEST(a_disk_is_full_after_a_crash),
        DISK_TEST(a_disk_is_read_only_after_a_crash),
        DISK_TEST(writes_are_retried_unasked_and_closing_tells_of_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
