#include <math.h>
#include <string.h>

#include "tests/server/store/fixture.h"

static void note_key(void *context, const StoreProgress *progress) {
    char *keys = context;
    keys[strlen(keys)] = (char)('0' + progress->key[0]);
}

static void progress_is_kept_by_game_and_player(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    const char *awkward = "'); DROP TABLE progress; --";
    assert_string_equal(fixture_load(fixture, "arena", 1), "");
    for (uint8_t player = 1; player <= 4; player++) {
        assert_true(fixture_save(fixture->store, "arena", player, "old"));
    }
    assert_true(fixture_save(fixture->store, awkward, 1, "other"));
    assert_string_equal(fixture_load(fixture, "arena", 1), "old");
    assert_true(fixture_save(fixture->store, "arena", 1, "new"));
    assert_true(fixture_save(fixture->store, "arena", 3, ""));
    fixture_open(fixture);
    assert_string_equal(fixture_load(fixture, "arena", 1), "new");
    assert_string_equal(fixture_load(fixture, "arena", 3), "");
    assert_string_equal(fixture_load(fixture, awkward, 1), "other");
    assert_string_equal(fixture_sql(fixture, "SELECT players FROM games WHERE game = 'arena'"),
                        "3");

    char keys[8] = "";
    const uint8_t second[STORE_KEY_BYTES] = {2};
    Error *error = &fixture->error;
    assert_ok(store_list_progress(fixture->store, "arena", NULL, 2, note_key, keys, error), error);
    assert_string_equal(keys, "12");
    assert_ok(store_list_progress(fixture->store, "arena", second, 2, note_key, keys, error),
              error);
    assert_string_equal(keys, "124");
}

static void progress_has_limits(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    static char large[STORE_PROGRESS_BYTES_MAX + 2];
    memset(large, 'x', sizeof large - 1);
    assert_false(fixture_save(fixture->store, "arena", 1, large));
    assert_false(fixture_save(fixture->store, large, 1, "x"));
    assert_true(fixture_save(fixture->store, "arena", 1, large + 1));
    fixture_flush(fixture);
    fixture_sql(fixture, "UPDATE games SET players = 1000000");
    assert_true(fixture_save(fixture->store, "arena", 1, "known"));
    assert_true(fixture_save(fixture->store, "arena", 2, "newcomer"));
    assert_string_equal(fixture_load(fixture, "arena", 1), "known");
    assert_string_equal(fixture_load(fixture, "arena", 2), "");
    assert_int_equal(store_statistics(fixture->store).dropped, 3);
}

static void a_table_holds_each_players_best(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    assert_string_equal(fixture_scores(fixture, "points", 5), "");
    const double points[][2] = {{1, 5}, {2, 9}, {3, 7}, {1, 9}, {2, 9}, {3, -1}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        assert_true(fixture_score(fixture->store, "points", points[i][0], points[i][1], false));
        assert_true(fixture_score(fixture->store, "laps", points[i][0], points[i][1], true));
    }
    assert_false(fixture_score(fixture->store, "points", 4, NAN, false));
    fixture_open(fixture);
    assert_string_equal(fixture_scores(fixture, "points", 5),
                        "points:p2=9 points:p1=9 points:p3=7 ");
    assert_string_equal(fixture_scores(fixture, NULL, 2),
                        "laps:p3=-1 laps:p1=5 points:p2=9 points:p1=9 ");
    assert_true(fixture_score(fixture->store, "laps", 4, 6.5, false));
    assert_string_equal(fixture_scores(fixture, "laps", 3), "laps:p2=9 laps:p4=6.5 laps:p1=5 ");
}

static void note_count(void *context, const StoreScore *scores, size_t count) {
    (void)scores;
    *(size_t *)context = count;
}

static size_t count_scores(Fixture *fixture, const char *table) {
    size_t count = 0;
    assert_ok(store_list_scores(fixture->store, "arena", table, UINT32_MAX, note_count, &count,
                                &fixture->error),
              &fixture->error);
    return count;
}

static void scores_have_limits(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    for (uint32_t player = 1; player <= STORE_SCORES_MAX + 5; player++) {
        assert_true(fixture_score(fixture->store, "all", player, player, false));
    }
    assert_int_equal(count_scores(fixture, "all"), STORE_SCORES_MAX);
    assert_string_equal(fixture_sql(fixture, "SELECT min(value) FROM scores"), "6.0");
    for (int i = 0; i < STORE_TABLES_MAX; i++) {
        char table[32];
        snprintf(table, sizeof table, "level %d", i);
        assert_true(fixture_score(fixture->store, table, 1, 1, false));
    }
    assert_int_equal(count_scores(fixture, NULL), STORE_SCORES_MAX + STORE_TABLES_MAX - 1);
    assert_int_equal(store_statistics(fixture->store).dropped, 1);
}

static void with_no_folder_all_but_checkpoints_last_until_closing(void **state) {
    Fixture *fixture = *state;
    fixture->options.folder = NULL;
    fixture_open(fixture);
    assert_false(store_is_durable(fixture->store));
    assert_true(fixture_checkpoint(fixture->store, 1, 1, 10));
    assert_true(fixture_save(fixture->store, "arena", 1, "level 2"));
    assert_true(fixture_score(fixture->store, "laps", 1, 3, true));
    assert_true(fixture_transfer(fixture, &(StoreTransfer){.id = {1}, .bytes = "a", .size = 1}));
    assert_string_equal(fixture_restore(fixture), "");
    assert_string_equal(fixture_load(fixture, "arena", 1), "level 2");
    assert_string_equal(fixture_scores(fixture, "laps", 1), "laps:p1=3 ");
    assert_string_equal(fixture_transfers(fixture), "1=a ");
    fixture_open(fixture);
    assert_string_equal(fixture_load(fixture, "arena", 1), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(progress_is_kept_by_game_and_player),
        FIXTURE_TEST(progress_has_limits),
        FIXTURE_TEST(a_table_holds_each_players_best),
        FIXTURE_TEST(scores_have_limits),
        FIXTURE_TEST(with_no_folder_all_but_checkpoints_last_until_closing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
