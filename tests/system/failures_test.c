// Each way in which the client can fail gives one message that names the cause.
#include <stdio.h>
#include <unistd.h>

#include "tests/system/fixture.h"

static void rules_that_do_not_load_give_one_message(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, "function game.start( end\n");
    fixture_assert_one_error(FIXTURE_SHOOT(fixture, "0", "play", game.text), "game.lua:3:");
}

static void rules_that_fail_in_play_give_one_message(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game =
        fixture_write_game(fixture, "function game.update()\n"
                                    "  if match.tick == 20 then error('out of coins') end\n"
                                    "end\n");
    fixture_assert_one_error(FIXTURE_SHOOT(fixture, FIXTURE_NEVER, "play", game.text),
                             "game.lua:4: out of coins");
}

static void rules_that_fail_to_start_give_one_message(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game =
        fixture_write_game(fixture, "function game.start() scene:add { texture = 'gone' } end\n");
    fixture_assert_one_error(FIXTURE_SHOOT(fixture, FIXTURE_NEVER, "play", game.text),
                             "game.lua:3:");
}

static void an_unknown_game_gives_one_message(void **state) {
    Fixture *fixture = *state;
    fixture_assert_one_error(FIXTURE_SHOOT(fixture, "0", "play", "spaceshop"), "spaceship");
    fixture_serve(fixture, "arena");
    fixture_assert_one_error(
        FIXTURE_SHOOT(fixture, "0", "join", fixture->server, "--game", "chess"), "chess");
}

static void a_port_that_is_taken_or_silent_gives_one_message(void **state) {
    Fixture *fixture = *state;
    const HeldPort held = fixture_hold_port(0);
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%s", held.port);
    Process *knocking = FIXTURE_SHOOT(fixture, "0", "join", fixture->server);
    fixture_assert_one_error(
        FIXTURE_SHOOT(fixture, "0", "play", "arena", "--bind=127.0.0.1", "--port", held.port),
        "in use");
    fixture_assert_one_error(knocking, fixture->server);
    close(held.socket);
}

static void no_display_and_no_place_to_save_give_one_message(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, "");
    fixture_assert_one_error(FIXTURE_START(fixture, "juggler", "play", game.text), "--screenshot");
    fixture->png = scratch_path(&fixture->folder, "absent/shot.png");
    fixture_assert_one_error(FIXTURE_SHOOT(fixture, "0", "play", game.text), "absent/shot.png");
}

static void wrong_usage_exits_with_2(void **state) {
    Fixture *fixture = *state;
    Process *client = FIXTURE_START(fixture, "juggler", "play", "arena", "--after", "1");
    assert_int_equal(process_wait(client), 2);
    assert_contains(process_errors(client), "--after needs --screenshot");
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "0", "play", "arena", "--name", "\xFF")),
                     2);
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "0", "join", "127.0.0.1:70000")), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(rules_that_do_not_load_give_one_message),
        FIXTURE_TEST(rules_that_fail_in_play_give_one_message),
        FIXTURE_TEST(rules_that_fail_to_start_give_one_message),
        FIXTURE_TEST(an_unknown_game_gives_one_message),
        FIXTURE_TEST(a_port_that_is_taken_or_silent_gives_one_message),
        FIXTURE_TEST(no_display_and_no_place_to_save_give_one_message),
        FIXTURE_TEST(wrong_usage_exits_with_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
