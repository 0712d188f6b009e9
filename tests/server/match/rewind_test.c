#include <string.h>

#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

// The target rises 10 points a tick, and each tick asks where the player sees it.
static const char RANGE[] =
    "game.rewind = 0.25\n"
    "function game.start()\n"
    "  state.target = scene:add { x = 100, body = { rect = { 4, 4 }, vy = 600 } }\n"
    "end\n"
    "function game.update()\n"
    "  local player = match:players()[1]\n"
    "  if match.tick < 30 then return end\n"
    "  local _, hit = scene:ray(100, -50, 100, 9000, { seen_by = player })\n"
    "  local y = hit.y + 2\n"
    "  assert(scene:at(100, y, { seen_by = player })[1] == state.target)\n"
    "  assert(#scene:within(0, -50, 200, 9000, { seen_by = player }) == 1)\n"
    "  print(math.floor((state.target.y - y) / 10 + 0.5))\n"
    "end\n";

static void a_query_finds_a_body_where_the_player_saw_it_up_to_the_limit(void **state) {
    (void)state;
    Playing *playing = playing_start(RANGE);
    const uint32_t player = playing_join(playing, "Ann", false);
    playing_advance(playing, 30);
    const uint32_t delays[] = {1, 2, 9, 15, 16, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        match_set_view_delay(playing->match, player, delays[i]);
        playing_advance(playing, 1);
    }
    // During game.update, the bodies are still where the tick before left them.
    assert_string_equal(playing->printed, "0\n0\n1\n8\n14\n14\n14\n");
    playing_end(playing);
}

static void newcomers_are_not_seen_and_the_driven_node_is_where_it_is(void **state) {
    (void)state;
    Playing *playing = playing_start(
        "game.rewind = 0.25\n"
        "game.inputs = { move = { stick = 'left' } }\n"
        "function game.join(player)\n"
        "  state.ship = scene:add { body = { circle = 5 } }\n"
        "  player:drive(state.ship, { kind = 'top_down' })\n"
        "end\n"
        "function game.update()\n"
        "  local seen = { seen_by = match:players()[1] }\n"
        "  if match.tick == 20 then\n"
        "    scene:add { x = 50, body = { circle = 5, dynamic = false } }\n"
        "    state.ship.y = 300\n"
        "  end\n"
        "  if match.tick >= 20 then print(#scene:at(50, 0, seen), #scene:at(0, 300, seen)) end\n"
        "end\n");
    const uint32_t player = playing_join(playing, "Ann", false);
    playing_advance(playing, 19);
    match_set_view_delay(playing->match, player, 2);
    playing_advance(playing, 3);
    assert_string_equal(playing->printed, "0\t1\n0\t1\n1\t1\n");
    playing_end(playing);
}

static void a_restored_match_remembers_the_same_past(void **state) {
    (void)state;
    Playing *playing = playing_start(RANGE);
    const uint32_t player = playing_join(playing, "Ann", false);
    playing_advance(playing, 28);
    match_set_view_delay(playing->match, player, 11);
    Writer saved = writer_growing(MATCH_ENCODING_BYTES_MAX);
    Error error;
    assert_int_equal(match_encode(playing->match, &saved, &error), STATUS_OK);
    playing_advance(playing, 5);
    const uint64_t unbroken = playing_hash(playing);

    match_destroy(playing->match);
    const MatchOptions options = match_default_options();
    assert_int_equal(
        match_restore(playing->game, &options, saved.bytes, saved.size, &playing->match, &error),
        STATUS_OK);
    playing_advance(playing, 5);
    assert_true(playing_hash(playing) == unbroken);
    free(saved.bytes);
    playing_end(playing);
}

static void mistakes_say_what_to_write(void **state) {
    (void)state;
    Error error = playing_failure("function game.join(p) scene:at(0, 0, { seen_by = p }) end", 1);
    assert_non_null(strstr(error.message, "game.rewind = 0.3"));
    error = playing_failure("game.rewind = 300", 1);
    assert_non_null(strstr(error.message, "game.lua:1: game.rewind must be from 0 to 1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_finds_a_body_where_the_player_saw_it_up_to_the_limit),
        cmocka_unit_test(newcomers_are_not_seen_and_the_driven_node_is_where_it_is),
        cmocka_unit_test(a_restored_match_remembers_the_same_past),
        cmocka_unit_test(mistakes_say_what_to_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
