// Seats belong to keys, and outlast connections.
#include <math.h>

#include "tests/server/host/stranger.h"
#include "tests/support/testing.h"

static const char REPORTER[] = "game.inputs = { move = { stick = 'left' } }\n"
                               "function game.update()\n"
                               "  for _, player in ipairs(match:players()) do\n"
                               "    local now = (player.connected and ' here' or ' away') ..\n"
                               "      (player.input.move.x ~= 0 and ' moving' or ' still')\n"
                               "    if now ~= player.data.last then print(player.name .. now) end\n"
                               "    player.data.last = now\n"
                               "  end\n"
                               "end\n";

static const LobbyCounters *counters_of(const Venue *venue, uint32_t worker) {
    return lobby_counters(venue->lobbies[worker]);
}

static void lost_connection_keeps_its_seat_and_match_for_the_grace_period(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 3});
    stranger_hang_up(stranger_sit(venue, 1, (Hello){.name = "Ann"}), DISCONNECT_TIMED_OUT);
    venue_run(venue, 2.5);
    assert_int_equal(counters_of(venue, 0)->absent, 1);
    assert_int_equal(counters_of(venue, 0)->clients, 0);

    Stranger *back = stranger_sit(venue, 1, (Hello){.name = "Eve", .resume_only = true});
    assert_true(back->welcome.resumed && back->snapshots > 0);
    assert_int_equal(back->welcome.grace_ms, 3000);
    assert_int_equal(back->seated.player_id, 1);
    assert_string_equal(back->members.members[0].name, "Ann");
    stranger_wait(back, 3);
    assert_int_equal(venue_count_in_log(venue, "join <"), 1);
    assert_int_equal(counters_of(venue, 0)->absent, 0);
    assert_int_equal(counters_of(venue, 0)->clients, 1);

    stranger_hang_up(back, DISCONNECT_TIMED_OUT);
    venue_run(venue, 3.3);
    assert_int_equal(counters_of(venue, 0)->seats_expired, 1);
    assert_int_equal(counters_of(venue, 0)->matches + counters_of(venue, 0)->absent, 0);
    assert_true(isinf(lobby_next_deadline(venue->lobbies[0])));
    stranger_expect_refusal(stranger_greet(venue, 1, (Hello){.resume_only = true}),
                            REFUSAL_SEAT_GONE, "no longer kept");
}

static void kept_seat_is_not_given_away_but_a_chosen_leave_frees_it(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 30});
    Stranger *leaver = stranger_sit(venue, 1, (Hello){0});
    stranger_hang_up(stranger_sit(venue, 2, (Hello){0}), DISCONNECT_TIMED_OUT);
    stranger_hang_up(stranger_greet(venue, 3, (Hello){0}), DISCONNECT_TIMED_OUT); // While loading.
    stranger_expect_refusal(stranger_greet(venue, 4, (Hello){.match_id = 1}), REFUSAL_MATCH_FULL,
                            "3 of 3");
    assert_true(stranger_sit(venue, 3, (Hello){0})->welcome.resumed);
    stranger_hang_up(leaver, DISCONNECT_LEFT);
    assert_false(stranger_sit(venue, 4, (Hello){.match_id = 1})->welcome.resumed);
}

static void missing_player_is_neutral_and_not_connected_until_back(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 30, .tally = REPORTER});
    const KeyPair keys = network_keys(1);
    Visitor *ann = venue_join(venue, (ConnectionOptions){.name = "Ann", .identity = &keys});
    const Visitor *bob = venue_join(venue, (ConnectionOptions){.name = "Bob"});
    connection_set_input(ann->connection, &(InputFrame){.sticks = {{127, 0}}});
    venue_run(venue, 0.5);
    assert_int_equal(venue_count_in_log(venue, "Ann here moving"), 1);
    network_unplug(ann->transport);
    ann->frozen = true;
    venue_run(venue, LOBBY_SILENCE_SECONDS + 0.5);
    assert_int_equal(venue_count_in_log(venue, "Ann away still"), 1);
    assert_false(company_find(connection_members(bob->connection), 1)->connected);

    venue_run(venue, NETWORK_SILENCE_SECONDS);
    const Visitor *restarted = venue_join(venue, (ConnectionOptions){.identity = &keys});
    venue_run(venue, 0.2);
    assert_int_equal(connection_player_id(restarted->connection), 1);
    assert_true(company_find(connection_members(bob->connection), 1)->connected);
    assert_int_equal(venue_count_in_log(venue, "Ann here still"), 3);
    assert_int_equal(venue_count_in_log(venue, "Ann away moving"), 0);
    assert_int_equal(venue_count_in_log(venue, "Bob away"), 0); // Being idle is not being away.
}

static void silent_client_is_connected_again_once_it_speaks(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Stranger *ann = stranger_sit(venue, 1, (Hello){0});
    stranger_wait(ann, LOBBY_SILENCE_SECONDS + 0.5);
    assert_false(ann->members.members[0].connected);
    company_send_view(ann->transport, ann->peer, (Vec2){100, 100});
    stranger_wait(ann, 0.1);
    assert_true(ann->members.members[0].connected);
}

static void same_key_takes_over_a_live_connection_on_any_worker(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 3});
    stranger_sit(venue, 1, (Hello){.new_match = true});
    Stranger *old = stranger_sit(venue, 2, (Hello){.new_match = true});
    const Stranger *fresh = stranger_sit(venue, 2, (Hello){.new_match = true});
    stranger_expect_refusal(old, REFUSAL_REPLACED, "same identity");
    assert_int_equal(fresh->welcome.match_id, 2);
    assert_int_equal(fresh->seated.player_id, 1);
    assert_int_equal(counters_of(venue, 1)->resumes, 1);
    assert_int_equal(counters_of(venue, 1)->clients, 1);
    assert_int_equal(venue_count_in_log(venue, "leave <"), 0);
}

static void asking_for_something_else_gives_up_the_seat_only_on_success(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 3, .grace_seconds = 30});
    stranger_sit(venue, 1, (Hello){0});
    stranger_hang_up(stranger_sit(venue, 2, (Hello){.new_match = true}), DISCONNECT_TIMED_OUT);
    stranger_expect_refusal(stranger_greet(venue, 2, (Hello){.code = "OOPS"}),
                            REFUSAL_NO_SUCH_MATCH, "OOPS");
    assert_int_equal(counters_of(venue, 1)->players, 1);

    assert_int_equal(stranger_sit(venue, 2, (Hello){.game = "arena"})->welcome.match_id, 3);
    assert_int_equal(counters_of(venue, 1)->matches + counters_of(venue, 1)->absent, 0);

    const Stranger *watcher = stranger_sit(venue, 2, (Hello){.match_id = 3, .spectate = true});
    assert_int_equal(watcher->members.count, 1);
    assert_int_equal(counters_of(venue, 2)->matches_started, 1);
    assert_int_equal(counters_of(venue, 2)->players, 0);
}

static void match_that_ends_forgets_its_absent_players(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 30});
    stranger_hang_up(stranger_sit(venue, 1, (Hello){0}), DISCONNECT_TIMED_OUT);
    venue_tap(venue_join(venue, (ConnectionOptions){0}), TALLY_FINISH);
    venue_run(venue, 0.5);
    assert_int_equal(counters_of(venue, 0)->absent + counters_of(venue, 0)->players, 0);
    stranger_expect_refusal(stranger_greet(venue, 1, (Hello){.resume_only = true}),
                            REFUSAL_SEAT_GONE, "ended");
}

static void one_address_cannot_keep_seats_without_limit(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 30});
    Stranger *hoarder = stranger_arrive(venue, 1);
    for (int i = 0; i < LOBBY_ABSENT_PER_ADDRESS_MAX + 3; i++) {
        hoarder->peer = transport_connect(hoarder->transport, VENUE_ADDRESS, NULL);
        stranger_wait(hoarder, 0.05);
        message_send_hello(hoarder->transport, hoarder->peer,
                           &(Hello){.version = PROTOCOL_VERSION});
        stranger_hang_up(hoarder, DISCONNECT_TIMED_OUT);
    }
    assert_int_equal(counters_of(venue, 0)->absent, LOBBY_ABSENT_PER_ADDRESS_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(lost_connection_keeps_its_seat_and_match_for_the_grace_period),
        VENUE_TEST(kept_seat_is_not_given_away_but_a_chosen_leave_frees_it),
        VENUE_TEST(missing_player_is_neutral_and_not_connected_until_back),
        VENUE_TEST(silent_client_is_connected_again_once_it_speaks),
        VENUE_TEST(same_key_takes_over_a_live_connection_on_any_worker),
        VENUE_TEST(asking_for_something_else_gives_up_the_seat_only_on_success),
        VENUE_TEST(match_that_ends_forgets_its_absent_players),
        VENUE_TEST(one_address_cannot_keep_seats_without_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
