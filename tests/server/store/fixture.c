#include "tests/server/store/fixture.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/hash.h"

#define NOTE(fixture, ...)                              \
    snprintf((fixture)->seen + strlen((fixture)->seen), \
             sizeof(fixture)->seen - strlen((fixture)->seen), __VA_ARGS__)

int fixture_setup(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    assert_that(fixture);
    fixture->root = scratch_create();
    fixture->folder = scratch_path(&fixture->root, "new/données 100%?#");
    fixture->file = scratch_path(&fixture->folder, STORE_FILE_NAME);
    fixture->log =
        (Log){.file = open_memstream(&fixture->logged, &fixture->logged_size), .program = "test"};
    fixture->options = store_default_options();
    fixture->options.folder = fixture->folder.text;
    fixture->options.log = &fixture->log;
    fixture->options.gather_ms = fixture->options.retry_ms = 3600000;
    *state = fixture;
    return 0;
}

int fixture_teardown(void **state) {
    Fixture *fixture = *state;
    fixture_close(fixture);
    fclose(fixture->log.file);
    free(fixture->logged);
    scratch_destroy(&fixture->root);
    free(fixture);
    return 0;
}

void fixture_close(Fixture *fixture) {
    store_close(fixture->store);
    fixture->store = NULL;
}

void fixture_open(Fixture *fixture) {
    fixture_close(fixture);
    assert_ok(store_open(&fixture->options, &fixture->store, &fixture->error), &fixture->error);
}

void fixture_flush(Fixture *fixture) {
    assert_ok(store_flush(fixture->store, &fixture->error), &fixture->error);
}

int fixture_count_logged(Fixture *fixture, const char *part) {
    fflush(fixture->log.file);
    int count = 0;
    for (const char *at = strstr(fixture->logged, part); at; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

static int note_row(void *context, int count, char **values, char **names) {
    (void)count, (void)names;
    Fixture *fixture = context;
    snprintf(fixture->seen, sizeof fixture->seen, "%s", values[0] ? values[0] : "");
    return 0;
}

const char *fixture_sql(Fixture *fixture, const char *sql) {
    sqlite3 *handle;
    fixture->seen[0] = '\0';
    assert_int_equal(sqlite3_open(fixture->file.text, &handle), SQLITE_OK);
    assert_int_equal(sqlite3_exec(handle, sql, note_row, fixture, NULL), SQLITE_OK);
    sqlite3_close(handle);
    return fixture->seen;
}

static uint8_t *noise(uint32_t match_id, uint64_t tick, size_t size) {
    uint8_t *bytes = malloc(size);
    REQUIRE(bytes);
    uint64_t state = hash_add(match_id, tick);
    for (size_t i = 0; i < size; i++) {
        state = hash_add(state, i);
        bytes[i] = (uint8_t)state;
    }
    return bytes;
}

bool fixture_checkpoint(Store *store, uint32_t match_id, uint64_t tick, size_t size) {
    uint8_t *bytes = noise(match_id, tick, size);
    const bool taken =
        store_put_checkpoint(store, &(StoreCheckpoint){match_id, "arena", tick, bytes, size});
    free(bytes);
    return taken;
}

bool fixture_save(Store *store, const char *game, uint8_t player, const char *text) {
    return store_put_progress(
        store,
        &(StoreProgress){.game = game, .key = {player}, .bytes = text, .size = strlen(text)});
}

bool fixture_score(Store *store, const char *table, uint32_t player, double value, bool lowest) {
    char name[16];
    snprintf(name, sizeof name, "p%u", player);
    return store_put_score(store, &(StoreScore){.game = "arena",
                                                .table = table,
                                                .key = {(uint8_t)player, (uint8_t)(player >> 8)},
                                                .name = name,
                                                .value = value,
                                                .lowest_wins = lowest});
}

static Status note_checkpoint(void *context, const StoreCheckpoint *checkpoint, Error *error) {
    Fixture *fixture = context;
    uint8_t *bytes = noise(checkpoint->match_id, checkpoint->tick, checkpoint->size);
    assert_true(checkpoint->size > 0);
    assert_memory_equal(checkpoint->bytes, bytes, checkpoint->size);
    assert_string_equal(checkpoint->game, "arena");
    free(bytes);
    if (fixture->refusal != STATUS_OK && checkpoint->tick == fixture->refused_tick) {
        return error_set(error, fixture->refusal, "its rules are gone");
    }
    NOTE(fixture, "%u@%u ", checkpoint->match_id, (unsigned)checkpoint->tick);
    return STATUS_OK;
}

const char *fixture_restore(Fixture *fixture) {
    fixture->seen[0] = '\0';
    assert_ok(store_restore(fixture->store, note_checkpoint, fixture, &fixture->error),
              &fixture->error);
    return fixture->seen;
}

// A flush comes back only after the callbacks of earlier work, whether or not the disk works.
static const char *await(Fixture *fixture) {
    const Status status = store_flush(fixture->store, &fixture->error);
    (void)status;
    return fixture->seen;
}

static void note_progress(void *context, const StoreProgress *progress) {
    Fixture *fixture = context;
    if (progress) {
        snprintf(fixture->seen, sizeof fixture->seen, "%.*s", (int)progress->size,
                 progress->size ? (const char *)progress->bytes : "");
    }
}

const char *fixture_load(Fixture *fixture, const char *game, uint8_t player) {
    snprintf(fixture->seen, sizeof fixture->seen, "no answer");
    const uint8_t key[STORE_KEY_BYTES] = {player};
    assert_true(store_get_progress(fixture->store, game, key, note_progress, fixture));
    return await(fixture);
}

static void note_scores(void *context, const StoreScore *scores, size_t count) {
    Fixture *fixture = context;
    if (scores) {
        fixture->seen[0] = '\0';
        for (size_t i = 0; i < count; i++) {
            NOTE(fixture, "%s:%s=%g ", scores[i].table, scores[i].name, scores[i].value);
        }
    }
}

const char *fixture_scores(Fixture *fixture, const char *table, uint32_t limit) {
    snprintf(fixture->seen, sizeof fixture->seen, "no answer");
    assert_true(store_get_scores(fixture->store, "arena", table, limit, note_scores, fixture));
    return await(fixture);
}

static void note_transfer(void *context, const StoreTransfer *transfer) {
    Fixture *fixture = context;
    NOTE(fixture, "%u=%.*s ", transfer->id[0], (int)transfer->size, (const char *)transfer->bytes);
}

const char *fixture_transfers(Fixture *fixture) {
    fixture->seen[0] = '\0';
    if (store_list_transfers(fixture->store, note_transfer, fixture, &fixture->error)) {
        return fixture->error.message;
    }
    return fixture->seen;
}

static void note_done(void *context, bool stored) {
    Fixture *fixture = context;
    NOTE(fixture, "%d", stored);
}

bool fixture_transfer(Fixture *fixture, const StoreTransfer *transfer) {
    fixture->seen[0] = '\0';
    assert_true(store_put_transfer(fixture->store, transfer, note_done, fixture));
    assert_int_equal(strlen(await(fixture)), 1);
    return fixture->seen[0] == '1';
}
