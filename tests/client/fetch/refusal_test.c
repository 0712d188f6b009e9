// What a client does about a server that breaks the rules. The test plays the server.
#include <sodium.h>

#include "shared/base/random.h"
#include "tests/client/fetch/depot.h"
#include "tests/support/testing.h"

static void say(Intake *intake, DownloadMessage message) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    intake_handle(intake, bytes, download_encode(&message, bytes));
}

// Gives the serial of the last ask among what it has to say.
static uint32_t hear(Intake *intake) {
    while (intake_work(intake)) {
    }
    uint8_t bytes[MESSAGE_BYTES_MAX];
    uint32_t serial = 0;
    Unpacker unpacker = {0};
    for (size_t size; (size = intake_next_message(intake, bytes));) {
        DownloadMessage message;
        assert_true(download_decode(&unpacker, bytes, size, &message));
        serial = message.kind == DOWNLOAD_ASK ? message.serial : serial;
    }
    reader_free_unpacker(&unpacker);
    return serial;
}

static void say_chunk(Intake *intake, const void *bytes, size_t size) {
    say(intake,
        (DownloadMessage){.kind = DOWNLOAD_CHUNK, .chunk = bytes, .chunk_size = (uint32_t)size});
    hear(intake);
}

static Content content_of(const void *bytes, size_t size) {
    Content content = {.size = (uint32_t)size};
    crypto_generichash(content.hash.bytes, CONTENT_HASH_BYTES, bytes, size, NULL, 0);
    return content;
}

static Intake *begin(Depot *depot) {
    Intake *intake;
    Error error;
    const FetchOptions options = {.game = "trial", .cache_folder = depot->cache.text};
    assert_ok(intake_create(&options, &intake, &error), &error);
    return intake;
}

static void offer(Intake *intake, Content manifest) {
    say(intake,
        (DownloadMessage){.kind = DOWNLOAD_OFFER, .serial = hear(intake), .manifest = manifest});
    hear(intake);
}

static Intake *list(Depot *depot, ManifestFile *files, uint32_t count) {
    Intake *intake = begin(depot);
    Writer writer = writer_growing(MANIFEST_BYTES_MAX);
    manifest_encode(&(Manifest){.items = files, .count = count}, &writer);
    offer(intake, content_of(writer.bytes, writer.size));
    for (size_t at = 0; at < writer.size; at += DOWNLOAD_CHUNK_BYTES_MAX) {
        const size_t left = writer.size - at;
        say_chunk(intake, writer.bytes + at,
                  left < DOWNLOAD_CHUNK_BYTES_MAX ? left : DOWNLOAD_CHUNK_BYTES_MAX);
    }
    free(writer.bytes);
    return intake;
}

static void expect_failure(Intake *intake, const char *part) {
    const Folder *folder;
    Error error;
    assert_int_equal(intake_progress(intake).state, FETCH_FAILED);
    assert_int_not_equal(intake_result(intake, &folder, &error), STATUS_OK);
    assert_null(folder);
    assert_contains(error.message, part);
    intake_destroy(intake);
}

static void paths_that_no_game_has_are_refused(void **state) {
    char too_long[FOLDER_PATH_BYTES + 1] = {0};
    memset(too_long, 'a', FOLDER_PATH_BYTES);
    char *paths[] = {"../a.png", "a/../../b.png",
                     "/a.png",   "a//b.png",
                     "a/",       ".hidden",
                     "a\\b.png", "a\nb.png",
                     too_long,   "a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a.png"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        expect_failure(list(*state, &(ManifestFile){content_of("x", 1), paths[i]}, 1),
                       "file 1 has a path that no game can have");
    }
    ManifestFile twins[] = {{content_of("", 0), "a.png"}, {content_of("", 0), "a.png"}};
    expect_failure(list(*state, twins, 2), "two files called a.png");
}

static void sizes_and_counts_past_a_games_limits_are_refused(void **state) {
    ManifestFile *files = calloc(FOLDER_ENTRIES_MAX + 1, sizeof *files);
    assert_that(files);
    for (uint32_t i = 0; i <= FOLDER_ENTRIES_MAX; i++) {
        files[i] = (ManifestFile){{.size = FOLDER_FILE_BYTES_MAX}, "a.png"};
    }
    expect_failure(list(*state, files, FOLDER_ENTRIES_MAX + 1), "a game may have 20000 files");
    expect_failure(list(*state, files, 17), "a game 1024 MiB");
    files[0].content.size++;
    expect_failure(list(*state, files, 1), "a file may hold 64 MiB");
    files[0].content.size = 1;
    expect_failure(list(*state, files, 2), "one hash two sizes");
    free(files);

    Intake *intake = begin(*state);
    offer(intake, (Content){.size = MANIFEST_BYTES_MAX + 1});
    expect_failure(intake, "malformed message");
}

static void bytes_other_than_those_promised_are_refused(void **state) {
    ManifestFile file = {content_of("right", 5), "a.png"};
    Intake *intake = list(*state, &file, 1);
    say_chunk(intake, "wrong", 5);
    expect_failure(intake, "the server sent a spoilt a.png");

    intake = list(*state, &file, 1);
    say_chunk(intake, "right and more", 14);
    expect_failure(intake, "bytes that were not asked for");

    intake = begin(*state);
    offer(intake, file.content);
    say_chunk(intake, "wrong", 5);
    expect_failure(intake, "spoilt list of files");

    intake = list(*state, &file, 1); // None of that has stuck.
    say_chunk(intake, "right", 5);
    assert_int_equal(intake_progress(intake).state, FETCH_DONE);
    intake_destroy(intake);
}

static void a_server_whose_files_are_always_gone_is_given_up(void **state) {
    Intake *intake = begin(*state);
    for (int i = 0; i <= INTAKE_RESTARTS_MAX; i++) {
        assert_int_equal(intake_progress(intake).state, FETCH_WORKING);
        offer(intake, content_of("x", 1));
        say(intake, (DownloadMessage){.kind = DOWNLOAD_GONE});
    }
    expect_failure(intake, "keeps changing its files");
}

static void a_damaged_manifest_is_refused_or_within_the_rules(void **state) {
    (void)state;
    ManifestFile files[] = {{content_of("x", 1), "art/a.png"}, {content_of("yz", 2), "b.ogg"}};
    Random random = {6};
    for (int round = 0; round < 3000; round++) {
        uint8_t bytes[256];
        Writer writer = writer_into(bytes, sizeof bytes);
        manifest_encode(&(Manifest){.items = files, .count = 2}, &writer);
        bytes[random_below(&random, writer.size)] = (uint8_t)random_next(&random);
        Manifest manifest;
        Error error;
        if (manifest_decode(bytes, writer.size, &manifest, &error) == STATUS_OK) {
            for (uint32_t i = 0; i < manifest.count; i++) {
                assert_true(manifest_allows_path(manifest.items[i].path));
            }
        }
        manifest_free(&manifest);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEPOT_TEST(paths_that_no_game_has_are_refused),
        DEPOT_TEST(sizes_and_counts_past_a_games_limits_are_refused),
        DEPOT_TEST(bytes_other_than_those_promised_are_refused),
        DEPOT_TEST(a_server_whose_files_are_always_gone_is_given_up),
        cmocka_unit_test(a_damaged_manifest_is_refused_or_within_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
