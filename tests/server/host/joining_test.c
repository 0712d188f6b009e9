// Who gets which seat, and what those who get none are told.
#include <math.h>
#include <string.h>

#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

static uint32_t match_of(const Visitor *visitor) {
    assert_string_equal(connection_message(visitor->connection), "");
    assert_int_equal(connection_state(visitor->connection), CONNECTION_PLAYING);
    return connection_match_id(visitor->connection);
}

static void expect_failure(const Visitor *visitor, const char *text) {
    assert_int_equal(connection_state(visitor->connection), CONNECTION_FAILED);
    assert_contains(connection_message(visitor->connection), text);
}

static void quick_joins_fill_a_match_before_making_another(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    for (uint32_t i = 0; i < 7; i++) {
        const Visitor *visitor = venue_join(venue, (ConnectionOptions){.game = "Tally"});
        assert_int_equal(match_of(visitor), 1 + i / 3);
        assert_int_equal(connection_player_id(visitor->connection), 1 + i % 3);
    }
    assert_int_equal(match_of(venue_join(venue, (ConnectionOptions){.game = "arena"})), 4);
    assert_int_equal(match_of(venue_join(venue, (ConnectionOptions){.new_match = true})), 5);
    assert_int_equal(match_of(venue_join(venue, (ConnectionOptions){.match_id = 4})), 4);
    assert_int_equal(match_of(venue_join(venue, (ConnectionOptions){0})), 4); // The fullest.
    assert_int_equal(lobby_counters(venue->lobbies[0])->players, 11);
}

static void client_learns_the_game_and_its_textures_before_taking_a_seat(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Visitor *visitor = venue_visit(venue, (ConnectionOptions){.game = "arena"});
    visitor->never_ready = true;
    venue_run(venue, 10);
    Connection *connection = visitor->connection;
    assert_int_equal(connection_state(connection), CONNECTION_LOADING);
    assert_string_equal(connection_game(connection)->title, "Arena");
    assert_string_equal(connection_game(connection)->sticks[0].name, "move");
    assert_string_equal(connection_texture_name(connection, 1), "ball");
    assert_null(connection_texture_name(connection, connection_texture_count(connection) + 1));
    assert_int_equal(lobby_counters(venue->lobbies[0])->ticks, 0);

    venue_run(venue, LOBBY_READY_SECONDS - 9);
    expect_failure(visitor, "over 60 seconds to load");
    assert_int_equal(lobby_counters(venue->lobbies[0])->matches, 0);
}

static void each_refusal_is_one_clear_line(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.max_matches = 1});
    expect_failure(venue_join(venue, (ConnectionOptions){.game = "chess"}),
                   "cannot join 127.0.0.1:7460: this server has no game \"chess\"; it hosts "
                   "tally, stillborn, arena, spaceship");
    expect_failure(venue_join(venue, (ConnectionOptions){.match_id = 7}), "has no match 7");
    for (int i = 0; i < 3; i++) {
        venue_join(venue, (ConnectionOptions){.game = "tally"});
    }
    expect_failure(venue_join(venue, (ConnectionOptions){.match_id = 1}), "full (3 of 3 seats)");
    expect_failure(venue_join(venue, (ConnectionOptions){.game = "arena", .match_id = 1}),
                   "match 1 is playing tally, not arena");
    expect_failure(venue_join(venue, (ConnectionOptions){0}), "the server is full");
    expect_failure(venue_join(venue, (ConnectionOptions){.server = {ADDRESS_LOOPBACK, 9}}),
                   "cannot join 127.0.0.1:9: no answer");

    const LobbyCounters *counters = lobby_counters(venue->lobbies[0]);
    assert_int_equal(counters->refusals[REFUSAL_NO_SUCH_MATCH], 2);
    assert_int_equal(counters->clients, 3);
}

static void names_are_cleaned_and_never_empty(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    venue_join(venue, (ConnectionOptions){.name = " Zo\xC3\xAB\x1B\xFF\n"});
    venue_join(venue, (ConnectionOptions){.name = "\x07"});
    assert_int_equal(venue_count_in_log(venue, "join <Zo\xC3\xAB>"), 1);
    assert_int_equal(venue_count_in_log(venue, "join <Player 2>"), 1);
}

static void bots_give_up_their_seats_and_come_back(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.bots = 9});
    venue_join(venue, (ConnectionOptions){.name = "Ann"});
    assert_int_equal(venue_count_in_log(venue, "join <Bot"), 2);

    Visitor *bob = venue_join(venue, (ConnectionOptions){.name = "Bob"});
    assert_int_equal(match_of(bob), 1);
    assert_int_equal(venue_count_in_log(venue, "leave <Bot 2>"), 1);

    venue_leave(venue, bob);
    venue_run(venue, 0.2);
    assert_int_equal(venue_count_in_log(venue, "leave <Bob>"), 1);
    assert_int_equal(venue_count_in_log(venue, "join <Bot 2>"), 2);
    assert_int_equal(match_player_count(lobby_find_match(venue->lobbies[0], 1)), 3);
}

static void match_ends_with_its_last_person(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.bots = 1, .max_matches = 1});
    Visitor *polite = venue_join(venue, (ConnectionOptions){0});
    Visitor *killed = venue_join(venue, (ConnectionOptions){0});
    venue_leave(venue, polite);
    network_unplug(killed->transport);
    venue_run(venue, NETWORK_SILENCE_SECONDS + 1);

    const LobbyCounters *counters = lobby_counters(venue->lobbies[0]);
    assert_int_equal(counters->matches + counters->running_matches, 0);
    assert_int_equal(counters->clients + counters->players, 0);
    assert_true(isinf(lobby_next_deadline(venue->lobbies[0])));
    expect_failure(killed, "the server stopped answering");
    assert_int_equal(match_of(venue_join(venue, (ConnectionOptions){0})), 2);
}

static void crowd_arriving_at_once_fills_matches_spread_over_workers(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 3});
    network_set_conditions(venue->network, (NetworkConditions){0.15, 0.03, 0.05, 0});
    for (int i = 0; i < 18; i++) {
        venue_visit(venue, (ConnectionOptions){.game = "tally"});
    }
    venue_run(venue, 4);
    uint32_t people[7] = {0};
    for (int i = 0; i < 18; i++) {
        const uint32_t id = match_of(&venue->visitors[i]);
        assert_that(id < COUNT_OF(people));
        assert_in_range(++people[id], 1, 3);
        assert_int_equal(connection_stats(venue->visitors[i].connection).redirects, id % 3 != 1);
    }
    for (int worker = 0; worker < 3; worker++) {
        assert_int_equal(lobby_counters(venue->lobbies[worker])->running_matches, 2);
    }
}

static void match_id_leads_to_its_worker_from_any_other(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 3});
    venue_join(venue, (ConnectionOptions){.new_match = true});
    venue_join(venue, (ConnectionOptions){.new_match = true});
    const Address third = {ADDRESS_LOOPBACK, DEFAULT_PORT + 2};
    assert_int_equal(match_of(venue_join(venue, (ConnectionOptions){.match_id = 2})), 2);
    assert_int_equal(
        match_of(venue_join(venue, (ConnectionOptions){.server = third, .match_id = 2})), 2);
    assert_int_equal(lobby_counters(venue->lobbies[1])->players, 3);
}

static void seat_of_a_redirect_that_nobody_follows_is_freed(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 2, .max_people_per_worker = 1});
    venue_join(venue, (ConnectionOptions){0});
    Visitor *lost = venue_visit(venue, (ConnectionOptions){0});
    for (int i = 0; i < 100 && connection_stats(lost->connection).redirects == 0; i++) {
        venue_step(venue);
    }
    venue_leave(venue, lost);
    expect_failure(venue_join(venue, (ConnectionOptions){0}), "the server is full");
    venue_run(venue, DIRECTORY_HOLD_SECONDS);
    assert_int_equal(match_of(venue_join(venue, (ConnectionOptions){0})), 3);
}

static void error_in_one_match_ends_it_alone_and_is_logged_once(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Visitor *culprit = venue_join(venue, (ConnectionOptions){0});
    Visitor *companion = venue_join(venue, (ConnectionOptions){0});
    Visitor *elsewhere = venue_join(venue, (ConnectionOptions){.new_match = true});
    venue_tap(culprit, TALLY_CRASH);
    venue_run(venue, 1);

    expect_failure(culprit, "match 1 was stopped by an error in the game");
    expect_failure(companion, "match 1 was stopped by an error in the game");
    assert_int_equal(match_of(elsewhere), 2);
    assert_int_equal(venue_count_in_log(venue, "error: match 1 of tally has stopped"), 1);
    assert_contains(venue->log_text, "game.lua:4");
    assert_contains(venue->log_text, "game.lua:15"); // Its caller.

    expect_failure(venue_join(venue, (ConnectionOptions){.game = "stillborn"}), "an error");
    assert_int_equal(lobby_counters(venue->lobbies[0])->matches_failed, 2);
    assert_int_equal(lobby_counters(venue->lobbies[0])->matches, 1);
}

static void finished_match_and_stopped_server_are_no_failure(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Visitor *finisher = venue_join(venue, (ConnectionOptions){0});
    Visitor *stayer = venue_join(venue, (ConnectionOptions){.new_match = true});
    venue_tap(finisher, TALLY_FINISH);
    venue_run(venue, 0.5);
    assert_int_equal(connection_state(finisher->connection), CONNECTION_ENDED);
    assert_string_equal(connection_message(finisher->connection), "the match is over");

    lobby_destroy(venue->lobbies[0]);
    venue->lobbies[0] = NULL;
    venue_run(venue, 0.5);
    assert_int_equal(connection_state(stayer->connection), CONNECTION_ENDED);
    assert_contains(connection_message(stayer->connection), "the server was stopped");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(quick_joins_fill_a_match_before_making_another),
        VENUE_TEST(client_learns_the_game_and_its_textures_before_taking_a_seat),
        VENUE_TEST(each_refusal_is_one_clear_line),
        VENUE_TEST(names_are_cleaned_and_never_empty),
        VENUE_TEST(bots_give_up_their_seats_and_come_back),
        VENUE_TEST(match_ends_with_its_last_person),
        VENUE_TEST(crowd_arriving_at_once_fills_matches_spread_over_workers),
        VENUE_TEST(match_id_leads_to_its_worker_from_any_other),
        VENUE_TEST(seat_of_a_redirect_that_nobody_follows_is_freed),
        VENUE_TEST(error_in_one_match_ends_it_alone_and_is_logged_once),
        VENUE_TEST(finished_match_and_stopped_server_are_no_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
