// What the rules see of progress and scores, with news told by hand.
#include <stdio.h>

#include "server/match/match_progress.h"
#include "shared/base/random.h"
#include "tests/server/match/reloading.h"
#include "tests/support/testing.h"

#define DECLARED "game.progress = true game.high_scores = { points = 'highest', lap = 'lowest' }\n"

static const uint8_t LEVEL_7[] = {0x81, 0xa5, 'l', 'e', 'v', 'e', 'l', 7};
static const char GREETER[] =
    DECLARED "function game.join(p) print(p.name, p:load().level) p:save { level = 1 } end\n"
             "function game.engine_scores() print(match:high_scores('lap')[1].name) end\n";

static bool tell_account(Match *match, uint32_t player, AccountStanding standing) {
    uint8_t buffer[64];
    Writer news = writer_into(buffer, sizeof buffer);
    passbook_write_account_news(&news, player, standing, LEVEL_7,
                                standing == ACCOUNT_OPEN ? sizeof LEVEL_7 : 0);
    return match_tell(match, buffer, news.size);
}

static Writer write_lap(void *buffer, size_t size) {
    Writer news = writer_into(buffer, size);
    passbook_write_table_news(&news, &(ScoreTable){"lap", true, 1, {{"Zoë", 31.5, 0}}});
    return news;
}

static void saved_data_comes_back_whole_and_as_a_copy(void **state) {
    (void)state;
    Playing *playing = playing_start(
        DECLARED "function game.join(p)\n"
                 "  print(next(p:load()))\n"
                 "  p:save { 1, [5] = 2.0, bag = { 'é', false, {} }, low = math.mininteger }\n"
                 "  p:load().low = 0\n"
                 "  local s = p:load()\n"
                 "  print(s[1], s[5], s.bag[1], s.bag[2], #s.bag[3], s.low == math.mininteger)\n"
                 "end");
    playing_join(playing, "Ann", false);
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "nil\n1\t2.0\té\tfalse\t0\ttrue\n");
    playing_end(playing);
}

static void mistakes_say_where_and_what_to_do(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"", "p:load()", "write game.progress = true"},
        {"", "match:high_scores('best')", "write game.high_scores = { best = \"highest\" }"},
        {DECLARED, "match:submit_score('point', p, 1)", "'points'"},
        {DECLARED, "match:submit_score('lap', p, 0/0)", "the score"},
        {DECLARED, "match:submit_score('lap', 3, p)", "a player"},
        {DECLARED, "p:save()", "what is saved"},
        {DECLARED, "p:save { bag = { 1, scene } }", "data.bag[2] cannot be saved"},
        {DECLARED, "p:save { x = 1/0 }", "data.x cannot be saved"},
        {DECLARED, "p:save { x = '\\xff' }", "UTF-8"},
        {DECLARED, "p:save { [1.5] = 1 }", "text and integers as keys"},
        {DECLARED, "local t = {} t.t = t p:save(t)", "holds itself"},
        {DECLARED, "p:save { ('x'):rep(16384) }", "16 KiB"},
        {DECLARED, "local t = {} for _ = 1, 14 do t = { t, t, t, t } end p:save(t)", "16 KiB"},
        {"game.high_scores = { 'points' }", "", "needs a name"},
        {"game.high_scores = { ['a/b'] = 'lowest' }", "", "needs a name"},
        {"game.high_scores = { lap = 'least' }", "", "game.high_scores.lap"},
        {"game.high_scores = {} for i = 1, 17 do game.high_scores['t' .. i] = 'lowest' end", "",
         "most 16"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        char rules[512];
        snprintf(rules, sizeof rules, "%s function game.join(p) %s end", cases[index][0],
                 cases[index][1]);
        const Error error = playing_failure(rules, 1);
        assert_contains(error.message, "game.lua:");
        assert_contains(error.message, cases[index][2]);
    }
}

static void a_table_holds_the_best_of_each_person(void **state) {
    (void)state;
    Playing *playing = playing_start(
        DECLARED
        "game.max_players = 16\n"
        "function game.update()\n"
        "  state.best = state.best or {}\n"
        "  local p, score = match:players()[math.random(16)], math.random(50 + match.tick)\n"
        "  match:submit_score('points', p, score) match:submit_score('lap', p, -score)\n"
        "  if not p.is_bot then state.best[p] = math.max(state.best[p] or 0, score) end\n"
        "  local all = {}\n"
        "  for _, best in pairs(state.best) do all[#all + 1] = best end\n"
        "  table.sort(all, function(a, b) return a > b end)\n"
        "  local rows, laps = match:high_scores('points'), match:high_scores('lap')\n"
        "  assert(#rows == math.min(#all, 10))\n"
        "  for i, row in ipairs(rows) do\n"
        "    assert(row.score == all[i] and row.score == state.best[row.player])\n"
        "    assert(math.type(row.score) == 'integer' and laps[i].player == row.player)\n"
        "  end\n"
        "  if match.tick == 400 then print(#rows) end\n"
        "end");
    for (int index = 0; index < 16; index++) {
        playing_join(playing, "Someone", index < 2);
    }
    playing_advance(playing, 400);
    assert_string_equal(playing->printed, "10\n");
    playing_end(playing);
}

static void a_join_waits_for_its_data_even_across_a_save(void **state) {
    (void)state;
    Playing *playing = playing_start(GREETER);
    const uint32_t ann = playing_join(playing, "Ann", false);
    playing_join(playing, "Bot", true);
    assert_true(tell_account(playing->match, ann, ACCOUNT_AWAITED));
    playing_advance(playing, 5);
    uint8_t buffer[64];
    assert_true(match_tell(playing->match, buffer, write_lap(buffer, sizeof buffer).size));
    assert_string_equal(playing->printed, "");

    Error error;
    Writer saved = writer_growing(MATCH_ENCODING_BYTES_MAX);
    assert_ok(match_encode(playing->match, &saved, &error), &error);
    const MatchOptions options = match_default_options();
    Match *copy = NULL;
    assert_ok(match_restore(playing->game, &options, saved.bytes, saved.size, &copy, &error),
              &error);
    assert_ok(match_tick(copy, &error), &error);
    playing_advance(playing, 1);
    assert_true(tell_account(copy, ann, ACCOUNT_OPEN));
    assert_true(tell_account(playing->match, ann, ACCOUNT_OPEN));
    assert_ok(match_tick(copy, &error), &error);
    playing_advance(playing, 1);

    assert_string_equal(playing->printed, "Zoë\nAnn\t7\nBot\tnil\n");
    assert_int_equal(match_passbook(playing->match)->posts.count, 1); // The bot stores nothing.
    uint64_t hash = 0;
    assert_ok(match_hash(copy, &hash, &error), &error);
    assert_int_equal(hash, playing_hash(playing));
    match_destroy(copy);
    free(saved.bytes);
    playing_end(playing);
}

static void data_that_never_came_is_not_overwritten(void **state) {
    (void)state;
    Playing *playing = playing_start(GREETER);
    const uint32_t ann = playing_join(playing, "Ann", false);
    assert_true(tell_account(playing->match, ann, ACCOUNT_AWAITED));
    playing_advance(playing, 60 * PASSBOOK_PATIENCE_SECONDS);
    assert_string_equal(playing->printed, "");
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "Ann\tnil\n");
    assert_int_equal(match_passbook(playing->match)->posts.count, 0);
    assert_false(tell_account(playing->match, ann, ACCOUNT_OPEN));
    playing_end(playing);
}

static void damaged_news_is_refused_or_harmless(void **state) {
    (void)state;
    Playing *playing =
        playing_start(DECLARED "function game.update()\n"
                               "  match:players()[1]:load() match:high_scores('lap')\n"
                               "end");
    const uint32_t ann = playing_join(playing, "Ann", false);
    playing_advance(playing, 1);
    assert_false(tell_account(playing->match, ann + 1, ACCOUNT_OPEN));
    Random random = {1};
    for (int round = 0; round < 600; round++) {
        uint8_t buffer[64];
        Writer news = writer_into(buffer, sizeof buffer);
        if (round % 2) {
            news = write_lap(buffer, sizeof buffer);
        } else {
            passbook_write_account_news(&news, ann, ACCOUNT_OPEN, LEVEL_7, sizeof LEVEL_7);
        }
        passbook_forget(match_passbook(playing->match), ann);
        assert_false(match_tell(playing->match, buffer, random_next(&random) % news.size));
        buffer[random_next(&random) % news.size] = (uint8_t)random_next(&random);
        const uint64_t before = playing_hash(playing);
        if (!match_tell(playing->match, buffer, news.size)) {
            assert_int_equal(playing_hash(playing), before);
        }
        playing_advance(playing, 1);
    }
    playing_end(playing);
}

static void changed_rules_migrate_the_state(void **state) {
    (void)state;
    Playing *playing =
        reloading_start("function game.start() state.lives = 3 end\n"
                        "function game.engine_reloaded() print(state.hearts) end -- new\n",
                        (const char *[]){NULL});
    playing_advance(playing, 1);
    reloading_edit(playing, "game.lua", "-- new",
                   "function game.engine_migrate()\n"
                   "  state.hearts, state.lives = state.lives * 2, nil\n"
                   "end");
    reloading_reload(playing);
    assert_string_equal(playing->printed, "6\n");

    Error error; // This one cannot be run twice.
    assert_int_equal(match_migrate(playing->match, &error), STATUS_INVALID);
    assert_contains(error.message, "game.lua:3");
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_data_comes_back_whole_and_as_a_copy),
        cmocka_unit_test(mistakes_say_where_and_what_to_do),
        cmocka_unit_test(a_table_holds_the_best_of_each_person),
        cmocka_unit_test(a_join_waits_for_its_data_even_across_a_save),
        cmocka_unit_test(data_that_never_came_is_not_overwritten),
        cmocka_unit_test(damaged_news_is_refused_or_harmless),
        cmocka_unit_test(changed_rules_migrate_the_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
