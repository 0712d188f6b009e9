// What an operator does to a lobby, as its clients see it, on a virtual clock.
#include "server/host/steward.h"

#include <string.h>

#include "server/host/meter.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

static MatchSummary create(Venue *venue, MatchOrder order) {
    MatchSummary made;
    Error error;
    assert_ok(steward_create(venue->lobbies[0], &order, venue->now, &made, &error), &error);
    return made;
}

static void pause_match(Venue *venue, bool paused) {
    Error error;
    assert_ok(steward_pause(venue->lobbies[0], 1, paused, &error), &error);
}

static uint32_t tick_of(const Venue *venue) {
    return match_current_tick(lobby_find_match(venue->lobbies[0], 1));
}

static RefusalReason refusal_for(Venue *venue, ConnectionOptions options) {
    return connection_refusal(venue_join(venue, options)->connection);
}

static void a_made_match_outlasts_its_players_until_it_is_ended(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.max_matches = 1});
    const MatchSummary made =
        create(venue, (MatchOrder){.is_private = true, .has_bots = true, .bots = 2});
    assert_int_equal(made.bots, 2);
    assert_int_equal(refusal_for(venue, (ConnectionOptions){0}), REFUSAL_SERVER_FULL);
    venue_leave(venue, venue_join(venue, (ConnectionOptions){.code = made.code.text}));
    venue_run(venue, 1);
    assert_true(tick_of(venue) >= 60);

    Visitor *visitor = venue_join(venue, (ConnectionOptions){.code = made.code.text});
    Error error;
    assert_ok(steward_end(venue->lobbies[0], made.id, &error), &error);
    venue_run(venue, 0.2);
    assert_int_equal(connection_state(visitor->connection), CONNECTION_ENDED);
    assert_contains(connection_message(visitor->connection), "operator ended");
    assert_int_equal(directory_fullness(venue->directory, venue->now).matches, 0);
}

static void a_bad_order_leaves_no_match(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    const MatchOrder orders[] = {
        {.game = "chess"}, {.game = "stillborn"}, {.has_bots = true, .bots = 4}};
    const char *texts[] = {"no game \"chess\"", "game.lua:1", "use 0 to 3"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        MatchSummary made;
        Error error;
        assert_int_equal(steward_create(venue->lobbies[0], &orders[i], venue->now, &made, &error),
                         STATUS_INVALID);
        assert_contains(error.message, texts[i]);
    }
    assert_int_equal(directory_fullness(venue->directory, venue->now).matches, 0);
    assert_int_equal(lobby_counters(venue->lobbies[0])->matches, 0);
}

static void check_pause(Venue *venue, const char *game) {
    Visitor *early = venue_join(venue, (ConnectionOptions){.game = game});
    venue_run(venue, 2);
    pause_match(venue, true);
    const uint32_t tick = tick_of(venue);
    venue_run(venue, 2);
    const double drawn = connection_tick(early->connection);
    venue_tap(early, TALLY_FIRE);
    Visitor *late = venue_join(venue, (ConnectionOptions){.game = game});
    venue_run(venue, 6);
    assert_int_equal(tick_of(venue), tick);
    assert_near(connection_tick(early->connection), drawn, 0);
    assert_true(mirror_stats(connection_mirror(late->connection)).nodes > 0);
    assert_contains(connection_chat_line(late->connection, 0)->text, "paused");

    pause_match(venue, false);
    venue_run(venue, 4);
    assert_in_range(tick_of(venue) - tick, 238, 242);
    assert_int_equal(venue_count_in_log(venue, "fire <"), 0);
    for (uint32_t i = 0; i < venue->visitor_count; i++) {
        const Connection *connection = venue->visitors[i].connection;
        const ConnectionStats stats = connection_stats(connection);
        assert_int_equal(connection_state(connection), CONNECTION_PLAYING);
        assert_int_equal(stats.reconnects + stats.mismatches + stats.bad_messages, 0);
        assert_near(connection_tick(connection), tick_of(venue), 12);
    }
    assert_int_equal(lobby_counters(venue->lobbies[0])->ticks_dropped, 0);
}

static void a_busy_match_pauses_and_goes_on(void **state) {
    check_pause(venue_open(state, (VenueOptions){.grace_seconds = 30, .bots = 2}), "arena");
}

static void a_quiet_match_pauses_and_goes_on(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 30});
    check_pause(venue, "tally");
    venue_tap(&venue->visitors[0], TALLY_FIRE);
    venue_run(venue, 0.5);
    assert_int_equal(venue_count_in_log(venue, "fire <"), 1);
}

static void draining_lets_in_only_those_with_a_seat(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 30});
    const KeyPair keys = network_keys(7);
    venue_join(venue, (ConnectionOptions){.identity = &keys});
    assert_true(directory_set_draining(venue->directory, true));
    assert_int_equal(refusal_for(venue, (ConnectionOptions){0}), REFUSAL_DRAINING);
    Visitor *back = venue_join(venue, (ConnectionOptions){.identity = &keys});
    assert_int_equal(connection_state(back->connection), CONNECTION_PLAYING);
}

static void new_matches_avoid_busy_workers_and_are_refused_when_all_are(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 2, .load_limit = 0.8});
    const ConnectionOptions fresh = {.new_match = true};
    venue_join(venue, fresh);
    directory_report_load(venue->directory, 0, 0.5, 1); // A second would need all its time.
    venue_join(venue, fresh);
    venue_join(venue, fresh);
    assert_int_equal(lobby_counters(venue->lobbies[1])->matches, 2);

    directory_report_load(venue->directory, 1, 0.6, 2);
    assert_int_equal(refusal_for(venue, fresh), REFUSAL_OVERLOADED);
    assert_true(directory_fullness(venue->directory, venue->now).is_overloaded);
    assert_int_equal(connection_state(venue_join(venue, (ConnectionOptions){0})->connection),
                     CONNECTION_PLAYING);

    directory_report_load(venue->directory, 1, 0.5, 2);
    assert_int_equal(connection_state(venue_join(venue, fresh)->connection), CONNECTION_PLAYING);
}

static void lost_snapshots_are_counted(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.bots = 2});
    const LobbyCounters *counters = lobby_counters(venue->lobbies[0]);
    venue_join(venue, (ConnectionOptions){.game = "arena"});
    venue_run(venue, 0.5);
    assert_int_equal(counters->snapshots_lost, 0);
    network_set_conditions(venue->network, (NetworkConditions){.loss = 0.2});
    venue_run(venue, 10);
    assert_near((double)counters->snapshots_lost / (double)counters->snapshots, 0.2, 0.08);
}

static void a_plan_has_bodies_where_they_are_and_keeps_what_moves(void **state) {
    Venue *venue = venue_open(
        state,
        (VenueOptions){.tally = "function game.start()\n"
                                "  for i = 1, 4000 do scene:add { x = i * 20, "
                                "body = { dynamic = false, rect = { 9, 9 } } } end\n"
                                "  scene:add { x = 50, y = 900, body = { rect = { 10, 10 } } }\n"
                                "end\n"});
    create(venue, (MatchOrder){0});
    venue_run(venue, 0.02);
    static Plan plan;
    Error error;
    assert_ok(steward_plan(venue->lobbies[0], 1, &plan, &error), &error);
    assert_true(plan.is_cut);
    assert_int_equal(plan.outlines[0].state, PLAN_DYNAMIC);
    assert_int_equal(plan.outlines[1].state, PLAN_STATIC);
    assert_near(plan.points[0].x, 50, 6);
    assert_near(plan.points[0].y, 900, 7);
}

static double clock_at_zero(void) {
    return 0;
}

static void the_meter_gives_the_share_of_time_that_was_busy(void **state) {
    (void)state;
    Meter meter = {.clock = clock_at_zero};
    for (int i = 0; i < 1000; i++) {
        const double at = i * 0.01;
        meter_add_wake(
            &meter, &(Wake){at - 0.0015, at, at + 0.001, at + 0.002, at + 0.003, at + 0.003, true});
    }
    assert_near(meter.statistics.load, 0.3, 0.01);
    assert_near(meter.statistics.phase_seconds[PHASE_SEND], 1, 1e-6);
    assert_int_equal(meter.statistics.tick_time.buckets[5], 1000);     // Up to 4 ms.
    assert_int_equal(meter.statistics.tick_lateness.buckets[4], 1000); // Up to 2 ms.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(a_made_match_outlasts_its_players_until_it_is_ended),
        VENUE_TEST(a_bad_order_leaves_no_match),
        VENUE_TEST(a_busy_match_pauses_and_goes_on),
        VENUE_TEST(a_quiet_match_pauses_and_goes_on),
        VENUE_TEST(draining_lets_in_only_those_with_a_seat),
        VENUE_TEST(new_matches_avoid_busy_workers_and_are_refused_when_all_are),
        VENUE_TEST(lost_snapshots_are_counted),
        VENUE_TEST(a_plan_has_bodies_where_they_are_and_keeps_what_moves),
        cmocka_unit_test(the_meter_gives_the_share_of_time_that_was_busy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
