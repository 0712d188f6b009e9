// Matches with couriers and a real store. A person's key is the first letter of their name.
#include "server/progress/courier.h"
#include "tests/server/match/reloading.h"
#include "tests/support/testing.h"

static const char RULES[] =
    "game.progress = true game.high_scores = { points = 'highest' } game.tick_rate = 10\n"
    "function game.join(p)\n"
    "  local visits = (p:load().visits or 0) + 1\n"
    "  print(p.name, visits)\n"
    "  p:save { visits = visits }\n"
    "  match:submit_score('points', p, visits * #p.name)\n"
    "end\n"
    "function game.leave(p) p:save { visits = p:load().visits + 100 } end\n"
    "function game.engine_scores()\n"
    "  local text = 'top'\n"
    "  for _, row in ipairs(match:high_scores('points')) do\n"
    "    text = text .. ' ' .. row.name .. '=' .. row.score .. (row.player and '*' or '')\n"
    "  end\n"
    "  print(text)\n"
    "end\n";

typedef struct {
    Store *store;
    Playing *playing;
    Courier courier;
    uint8_t keys[8][STORE_KEY_BYTES]; // By player.
} Table;

static Store *open_store(const char *folder) {
    StoreOptions options = store_default_options();
    options.folder = folder;
    Store *store = NULL;
    Error error;
    assert_ok(store_open(&options, &store, &error), &error);
    return store;
}

static const uint8_t *key_of(void *context, uint32_t player) {
    const Table *table = context;
    return table->keys[player][0] ? table->keys[player] : NULL;
}

static void join(Table *table, const char *name) {
    table->keys[playing_join(table->playing, name, false)][0] = (uint8_t)name[0];
}

// The store answers between every two ticks.
static void advance(Table *table, uint32_t ticks) {
    for (; ticks > 0; ticks--) {
        courier_before_tick(&table->courier, table->store, table->playing->match, key_of, table);
        playing_advance(table->playing, 1);
        courier_after_tick(&table->courier, table->playing->match);
        Error error;
        assert_ok(store_flush(table->store, &error), &error);
    }
}

// Another match of the same game.
static void start_again(Table *table) {
    Playing *playing = table->playing;
    match_destroy(playing->match);
    courier_free(&table->courier);
    memset(table->keys, 0, sizeof table->keys);
    playing->printed[0] = '\0';
    const MatchOptions options = reloading_options(playing);
    Error error;
    assert_ok(match_create(playing->game, &options, &playing->match, &error), &error);
}

static int set_up(void **state) {
    Table *table = calloc(1, sizeof *table);
    assert_that(table);
    table->store = open_store(NULL);
    table->playing = reloading_start(RULES, (const char *[]){NULL});
    *state = table;
    return 0;
}

static int tear_down(void **state) {
    Table *table = *state;
    playing_end(table->playing);
    courier_free(&table->courier);
    store_close(table->store);
    free(table);
    return 0;
}

static void progress_and_scores_outlast_the_server(void **state) {
    Table *table = *state;
    const ScratchPath folder = scratch_create();
    store_close(table->store);
    table->store = open_store(folder.text);
    join(table, "Ann");
    join(table, "Bobby");
    playing_join(table->playing, "Robot", true);
    advance(table, 3);
    assert_string_equal(table->playing->printed, "Ann\t1\nBobby\t1\nRobot\t1\n"
                                                 "top Bobby=5* Ann=3*\n");
    start_again(table);
    store_close(table->store);
    table->store = open_store(folder.text);

    join(table, "Anne");
    advance(table, 3);
    assert_string_equal(table->playing->printed, "Anne\t2\ntop Anne=8* Bobby=5\n");
    courier_free(&table->courier);
    store_close(table->store);
    table->store = NULL;
    scratch_destroy(&folder);
}

static void what_is_saved_on_leaving_is_stored_at_once(void **state) {
    Table *table = *state;
    join(table, "Ann");
    advance(table, 2);
    match_leave(table->playing->match, 1);
    table->keys[1][0] = 0;
    advance(table, 1);
    join(table, "Ann");
    advance(table, 2);
    assert_contains(table->playing->printed, "Ann\t102\ntop Ann=306*\n");
}

static void a_restored_match_finishes_its_joins_and_counts_no_score_twice(void **state) {
    Table *table = *state;
    Playing *playing = table->playing;
    join(table, "Ann");
    advance(table, 2);
    join(table, "Bobby");
    advance(table, 1);
    Error error;
    Writer saved = writer_growing(MATCH_ENCODING_BYTES_MAX);
    assert_ok(match_encode(playing->match, &saved, &error), &error);
    advance(table, 2);

    match_destroy(playing->match);
    const MatchOptions options = reloading_options(playing);
    assert_ok(
        match_restore(playing->game, &options, saved.bytes, saved.size, &playing->match, &error),
        &error);
    free(saved.bytes);
    advance(table, 3);
    start_again(table);
    advance(table, 2);
    assert_string_equal(playing->printed, "top Bobby=10 Ann=3\n");
}

static void scores_from_elsewhere_arrive_by_themselves(void **state) {
    Table *table = *state;
    advance(table, 2);
    const StoreScore score = {.game = game_info(table->playing->game)->name,
                              .table = "points",
                              .name = "Cy",
                              .value = 2.5};
    assert_true(store_put_score(table->store, &score));
    advance(table, 10 * COURIER_REFRESH_SECONDS * 2);
    assert_string_equal(table->playing->printed, "top Cy=2.5\n");
}

static void saves_on_every_tick_lose_nothing_when_the_match_ends(void **state) {
    Table *table = *state;
    join(table, "Ann");
    advance(table, 2);
    reloading_edit(table->playing, "game.lua", "function game.leave",
                   "function game.update()\n"
                   "  for _, p in ipairs(match:players()) do p:save { visits = match.tick } end\n"
                   "end\n"
                   "function game.leave");
    reloading_reload(table->playing);
    advance(table, 15);
    start_again(table);
    join(table, "Ann");
    advance(table, 2);
    assert_contains(table->playing->printed, "Ann\t18\n");
}

static void note_size(void *context, const StoreProgress *progress) {
    *(size_t *)context = progress->size;
}

static void data_that_cannot_be_read_is_left_alone(void **state) {
    Table *table = *state;
    const char *game = game_info(table->playing->game)->name;
    const StoreProgress progress = {.game = game, .key = {'A'}, .bytes = "\xc1??", .size = 3};
    assert_true(store_put_progress(table->store, &progress));
    join(table, "Ann");
    advance(table, 30);
    assert_contains(table->playing->printed, "Ann\t1\n");
    size_t size = 0;
    Error error;
    assert_ok(store_list_progress(table->store, game, NULL, 1, note_size, &size, &error), &error);
    assert_int_equal(size, 3);
}

static void a_match_may_end_before_its_answers_come(void **state) {
    Table *table = *state;
    for (int round = 0; round < 20; round++) {
        join(table, "Ann");
        courier_before_tick(&table->courier, table->store, table->playing->match, key_of, table);
        start_again(table);
    }
    join(table, "Ann");
    advance(table, 2);
    assert_contains(table->playing->printed, "Ann\t1\n");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(progress_and_scores_outlast_the_server),
        TEST(what_is_saved_on_leaving_is_stored_at_once),
        TEST(a_restored_match_finishes_its_joins_and_counts_no_score_twice),
        TEST(scores_from_elsewhere_arrive_by_themselves),
        TEST(saves_on_every_tick_lose_nothing_when_the_match_ends),
        TEST(data_that_cannot_be_read_is_left_alone),
        TEST(a_match_may_end_before_its_answers_come),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
