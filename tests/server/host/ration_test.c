// Slow matches beside a healthy one. The clocks move only when the rules print "toil".
#include <stdio.h>

#include "server/host/room.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

typedef struct {
    Venue *venue;
    double toil_seconds;
    bool is_stopped; // The time passes with the thread off the processor.
    Visitor *slow;
    Visitor *healthy;
} Trial;

static double steady_seconds(void *context) {
    const Trial *trial = context;
    return trial->toil_seconds * venue_count_in_log(trial->venue, "toil");
}

static double processor_seconds(void *context) {
    return ((const Trial *)context)->is_stopped ? 0 : steady_seconds(context);
}

// The slow match does `deed` on each tick from its 30th.
static void begin(void **state, Trial *trial, const char *deed, bool has_company) {
    char rules[256];
    snprintf(rules, sizeof rules, "function game.update()\n if match.tick >= 30 then %s end end",
             deed);
    const RationClocks clocks = {steady_seconds, processor_seconds, trial};
    trial->venue = venue_open(state, (VenueOptions){.tally = rules, .clocks = clocks});
    if (has_company) {
        trial->healthy = venue_join(trial->venue, (ConnectionOptions){.game = "spaceship"});
    }
    trial->slow = venue_join(trial->venue, (ConnectionOptions){.game = "tally"});
}

static const LobbyCounters *counters_of(const Trial *trial) {
    return lobby_counters(trial->venue->lobbies[0]);
}

static uint32_t tick_of(const Trial *trial, const Visitor *visitor) {
    const uint32_t id = connection_match_id(visitor->connection);
    return match_current_tick(lobby_find_match(trial->venue->lobbies[0], id));
}

static void expect_ending(Trial *trial, const char *message) {
    venue_run(trial->venue, 2.5);
    assert_int_equal(venue_count_in_log(trial->venue, message), 1);
    assert_int_equal(counters_of(trial)->matches_failed, 1);
    assert_contains(connection_message(trial->slow->connection), "an error in the game");
    assert_int_equal(connection_state(trial->healthy->connection), CONNECTION_PLAYING);
}

static void a_match_that_cannot_keep_up_rests_as_long_as_it_works(void **state) {
    Trial trial = {.toil_seconds = 0.045};
    begin(state, &trial, "print('toil')", true);
    venue_run(trial.venue, 1);
    const uint32_t slow = tick_of(&trial, trial.slow);
    const uint32_t healthy = tick_of(&trial, trial.healthy);
    venue_run(trial.venue, 1);
    assert_in_range(tick_of(&trial, trial.slow) - slow, 9, 11);
    assert_in_range(tick_of(&trial, trial.healthy) - healthy, 59, 61);
    assert_int_equal(venue_count_in_log(trial.venue, "takes 45 ms for a tick"), 1);
}

static void a_heavy_match_that_keeps_up_is_left_be_but_catches_up_in_turns(void **state) {
    Trial trial = {.toil_seconds = 0.016};
    begin(state, &trial, "print(match.tick == 40 and 'toil toil toil toil toil' or 'toil')", true);
    venue_run(trial.venue, 1.5);
    const uint32_t slow = tick_of(&trial, trial.slow);
    const uint32_t healthy = tick_of(&trial, trial.healthy);
    trial.venue->now += 4 / 60.0;
    lobby_advance(trial.venue->lobbies[0], trial.venue->now);
    assert_int_equal(tick_of(&trial, trial.slow) - slow, 1);
    assert_int_equal(tick_of(&trial, trial.healthy) - healthy, 4);
    venue_run(trial.venue, 0.2);
    const uint32_t played = tick_of(&trial, trial.healthy) - healthy; // It may be a tick ahead.
    assert_in_range(tick_of(&trial, trial.slow) - slow, played - 1, played + 1);
    assert_int_equal(counters_of(&trial)->ticks_dropped, 0);
}

static void stalls_end_a_match(void **state) {
    Trial trial = {.toil_seconds = 0.11};
    begin(state, &trial, "print('toil')", true);
    expect_ending(&trial, "its ticks keep taking over 100 ms (the last 110 ms");
    assert_int_equal(venue_count_in_log(trial.venue, "toil"), RATION_STALLS_MAX);
}

static void rare_stalls_are_pardoned(void **state) {
    (void)state;
    Ration ration = {0};
    for (int tick = 0; tick < 6000; tick++) {
        const double cost = tick % 610 == 0 ? 1.5 : 0.001;
        assert_int_equal(ration_spend(&ration, cost, 1 / 60.0, false), RATION_WITHIN);
    }
    assert_int_equal(ration_spend(&ration, 1.5, 1 / 60.0, false), RATION_EXHAUSTED);
}

static void slow_rules_are_cut_off_where_they_stand_even_inside_pcall(void **state) {
    Trial trial = {.toil_seconds = 0.03};
    begin(state, &trial,
          "while true do pcall(function() print('toil') for _ = 1, 2000 do end end) end", true);
    expect_ending(&trial, "game.lua:2: the rules held up the server for too long");
    assert_int_equal(venue_count_in_log(trial.venue, "toil"), 8);
}

static void one_jump_of_the_processors_clock_ends_no_match(void **state) {
    Trial trial = {.toil_seconds = 5};
    begin(state, &trial, "if match.tick == 30 then print('toil') end for _ = 1, 2000 do end", true);
    venue_run(trial.venue, 1);
    assert_int_equal(venue_count_in_log(trial.venue, "toil"), 1);
    assert_int_equal(counters_of(&trial)->matches_failed, 0);
}

static void expect_no_hindrance(Trial *trial) {
    venue_run(trial->venue, 1);
    assert_true(venue_count_in_log(trial->venue, "toil") > 25);
    assert_int_equal(counters_of(trial)->matches_failed + counters_of(trial)->ticks_dropped, 0);
}

static void a_match_alone_may_be_slow(void **state) {
    Trial trial = {.toil_seconds = 1};
    begin(state, &trial, "print('toil') for _ = 1, 2000 do end", false);
    expect_no_hindrance(&trial);
}

static void time_off_the_processor_is_no_fault_of_a_match(void **state) {
    Trial trial = {.toil_seconds = 10, .is_stopped = true};
    begin(state, &trial, "print('toil') for _ = 1, 2000 do end", true);
    expect_no_hindrance(&trial);
}

static void ten_lost_seconds_are_dropped_and_not_caught_up(void **state) {
    Trial trial = {0};
    begin(state, &trial, "", false);
    const uint32_t before = tick_of(&trial, trial.slow);
    trial.venue->now += 10;
    venue_step(trial.venue);
    assert_in_range(tick_of(&trial, trial.slow) - before, ROOM_CATCH_UP_TICKS,
                    ROOM_CATCH_UP_TICKS + 1);
    assert_in_range(counters_of(&trial)->ticks_dropped, 593, 595);
    venue_run(trial.venue, 1);
    assert_in_range(tick_of(&trial, trial.slow) - before, 65, 67);
    assert_int_equal(connection_state(trial.slow->connection), CONNECTION_PLAYING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(a_match_that_cannot_keep_up_rests_as_long_as_it_works),
        VENUE_TEST(a_heavy_match_that_keeps_up_is_left_be_but_catches_up_in_turns),
        VENUE_TEST(stalls_end_a_match),
        cmocka_unit_test(rare_stalls_are_pardoned),
        VENUE_TEST(slow_rules_are_cut_off_where_they_stand_even_inside_pcall),
        VENUE_TEST(one_jump_of_the_processors_clock_ends_no_match),
        VENUE_TEST(a_match_alone_may_be_slow),
        VENUE_TEST(time_off_the_processor_is_no_fault_of_a_match),
        VENUE_TEST(ten_lost_seconds_are_dropped_and_not_caught_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
