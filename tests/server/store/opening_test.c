// `store_opening_test FOLDER` writes the database that is kept for a new version.
#include <string.h>
#include <unistd.h>

#include "tests/server/store/fixture.h"

typedef struct {
    uint8_t bytes[1 << 18];
    size_t size;
} Contents;

static void read_whole(const char *path, Contents *contents) {
    FILE *file = fopen(path, "rb");
    assert_that(file);
    contents->size = fread(contents->bytes, 1, sizeof contents->bytes, file);
    fclose(file);
    assert_in_range(contents->size, 1, sizeof contents->bytes - 1);
}

static void fill(Store *store) {
    Error error;
    REQUIRE(fixture_checkpoint(store, 3, 300, 64) && store_flush(store, &error) == STATUS_OK);
    REQUIRE(fixture_checkpoint(store, 3, 600, 64) && fixture_checkpoint(store, 5, 60, 64));
    REQUIRE(fixture_save(store, "arena", 1, "level 4"));
    REQUIRE(fixture_score(store, "laps", 1, 61.5, true) &&
            fixture_score(store, "laps", 2, 9, true));
    const StoreTransfer transfer = {.id = {7}, .bytes = "gone", .size = 4, .end_match_id = 8};
    REQUIRE(store_put_transfer(store, &transfer, NULL, NULL));
}

static void assert_filled(Fixture *fixture) {
    assert_string_equal(fixture_restore(fixture), "3@600 5@60 ");
    assert_string_equal(fixture_load(fixture, "arena", 1), "level 4");
    assert_string_equal(fixture_scores(fixture, NULL, 5), "laps:p2=9 laps:p1=61.5 ");
    assert_string_equal(fixture_transfers(fixture), "7=gone ");
    assert_int_equal(store_highest_match_id(fixture->store), 8);
}

static void assert_refused(Fixture *fixture, const char *path, const char *words) {
    static Contents before, after;
    read_whole(path, &before);
    Store *store;
    assert_int_not_equal(store_open(&fixture->options, &store, &fixture->error), STATUS_OK);
    assert_null(store);
    assert_contains(fixture->error.message, words);
    assert_contains(fixture->error.message, fixture->options.folder);
    read_whole(path, &after);
    assert_int_equal(before.size, after.size);
    assert_memory_equal(before.bytes, after.bytes, before.size);
}

static void every_version_opens_whole(void **state) {
    Fixture *fixture = *state;
    for (int version = 1; version <= STORE_VERSION; version++) {
        static Contents kept;
        char path[64];
        snprintf(path, sizeof path, "tests/server/store/version-%d.db", version);
        read_whole(path, &kept);
        scratch_write_bytes(&fixture->root, STORE_FILE_NAME, kept.bytes, kept.size);
        fixture->options.folder = fixture->root.text;
        fixture_open(fixture);
        assert_filled(fixture);
        fill(fixture->store);
        fixture_flush(fixture);
        assert_filled(fixture);
        fixture_close(fixture);
    }
}

static void two_stores_cannot_share_a_folder(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    const ScratchPath alias = scratch_path(&fixture->root, "alias");
    assert_int_equal(symlink(fixture->folder.text, alias.text), 0);
    fixture->options.folder = alias.text;
    Store *second;
    assert_int_equal(store_open(&fixture->options, &second, &fixture->error), STATUS_INVALID);
    assert_contains(fixture->error.message, "alias is in use by another server");
    fill(fixture->store);
    fixture_open(fixture);
    assert_filled(fixture);
}

static void a_later_or_foreign_database_is_left_alone(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    fixture_close(fixture);
    fixture_sql(fixture, "PRAGMA user_version = 99");
    assert_refused(fixture, fixture->file.text, "has version 99");
    fixture_sql(fixture, "PRAGMA user_version = 0; PRAGMA application_id = 0");
    assert_refused(fixture, fixture->file.text, "another program's");
}

static void a_damaged_database_is_left_alone(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    fill(fixture->store);
    fixture_close(fixture);
    static Contents sound;
    read_whole(fixture->file.text, &sound);
    scratch_write_bytes(&fixture->folder, STORE_FILE_NAME, sound.bytes, sound.size / 2);
    assert_refused(fixture, fixture->file.text, "is damaged");
    memset(sound.bytes + 8192, 0x55, 4096);
    scratch_write_bytes(&fixture->folder, STORE_FILE_NAME, sound.bytes, sound.size);
    assert_refused(fixture, fixture->file.text, "is damaged");
    scratch_write(&fixture->folder, STORE_FILE_NAME, "Notes, saved under the wrong name.\n");
    assert_refused(fixture, fixture->file.text, "is damaged");

    assert_int_equal(unlink(fixture->file.text), 0);
    const ScratchPath log = scratch_write(&fixture->folder, STORE_FILE_NAME "-wal", "changes");
    assert_refused(fixture, log.text, "its -wal file is there");
    fixture->options.folder = log.text;
    assert_refused(fixture, log.text, "Not a directory");
}

int main(int count, char **arguments) {
    if (count == 2) {
        StoreOptions options = store_default_options();
        options.folder = arguments[1];
        Store *store;
        Error error;
        REQUIRE(store_open(&options, &store, &error) == STATUS_OK);
        fill(store);
        store_close(store);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_version_opens_whole),
        FIXTURE_TEST(two_stores_cannot_share_a_folder),
        FIXTURE_TEST(a_later_or_foreign_database_is_left_alone),
        FIXTURE_TEST(a_damaged_database_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
