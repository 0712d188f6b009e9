// What a player sees when the network, the client or the server fails.
#include <math.h>

#include "server/sim/observe.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

enum { JUMP = 1, SCORE = 2, SCATTER = 4 };       // Buttons.
enum { JUMPER = 11, GLIDER = 12, COUNTER = 13 }; // Nodes are told apart by their widths.

static const char RULES[] =
    "game.inputs = { a = { button = { 'a' } }, b = { button = { 'b' } }, c = { button = { 'c' } } "
    "}\n"
    "game.size = { 2400, 800 }\n"
    "function game.start()\n"
    "  state.jumper = scene:add { width = 11, height = 10 }\n"
    "  state.glider = scene:add { width = 12, height = 10 }\n"
    "  state.dust = {}\n"
    "end\n"
    "function game.join(player)\n"
    "  print('join <' .. player.name .. '>')\n"
    "  player.data.counter = scene:add { width = 13, height = 10 }\n"
    "end\n"
    "function game.leave(player) print('leave <' .. player.name .. '>') end\n"
    "function game.update()\n"
    "  local data = state\n"
    "  if GLIDES then data.glider.x = data.glider.x + 0.25 end\n"
    "  for _, player in ipairs(match:players()) do\n"
    "    if player:pressed('a') then data.fuse = 30 end\n"
    "    data.fuse = (data.fuse or 0) - 1\n"
    "    if data.fuse == 0 then data.jumper:teleport(1000, 0) print('jumped') end\n"
    "    if player:pressed('b') then player.data.counter.x = player.data.counter.x + 1 end\n"
    "    if player:pressed('c') then\n"
    "      if #data.dust > 20 then table.remove(data.dust, 1):remove() end\n"
    "      table.insert(data.dust, scene:add { width = 1, height = 1 })\n"
    "      for _, speck in ipairs(data.dust) do speck.x = math.random(300) end\n"
    "    end\n"
    "  end\n"
    "end\n";

static const NetworkConditions FAIR = {.round_trip_seconds = 0.05};
static const NetworkConditions POOR = {
    .round_trip_seconds = 0.15, .jitter_seconds = 0.03, .loss = 0.05};
static const NetworkConditions CUT = {.round_trip_seconds = 0.05, .loss = 1};

typedef enum { STILL, GLIDING } Scenery;

static Venue *open_venue(void **state, Scenery scenery, NetworkConditions conditions) {
    char rules[sizeof RULES + 32];
    snprintf(rules, sizeof rules, "local GLIDES = %s\n%s", scenery == GLIDING ? "true" : "false",
             RULES);
    Venue *venue = venue_open(state, (VenueOptions){.tally = rules, .grace_seconds = 30});
    network_set_conditions(venue->network, conditions);
    return venue;
}

static Visitor *join(Venue *venue) {
    const KeyPair identity = network_keys(77);
    Visitor *visitor = venue_join(venue, (ConnectionOptions){.name = "Ann", .identity = &identity});
    assert_string_equal(connection_message(visitor->connection), "");
    venue_run(venue, 1);
    return visitor;
}

static float drawn_x(const Visitor *visitor, float width) {
    const Picture picture = connection_sample(visitor->connection);
    for (uint32_t i = 0; i < picture.count; i++) {
        if (picture.nodes[i]->appearance.numbers[NUMBER_WIDTH] == width) {
            return picture.nodes[i]->appearance.numbers[NUMBER_X];
        }
    }
    fail_msg("no node of width %g is drawn", width);
    return NAN;
}

static void score(Venue *venue, Visitor *visitor, int expected) {
    venue_tap(visitor, SCORE);
    venue_run(venue, 0.75);
    assert_near(drawn_x(visitor, COUNTER), expected, 0.01);
}

static void expect_one_seat(Venue *venue, const Visitor *visitor) {
    const MemberList *list = connection_members(visitor->connection);
    assert_int_equal(list->count, 1);
    assert_int_equal(list->members[0].id, connection_player_id(visitor->connection));
    assert_true(list->members[0].connected);
    assert_int_equal(venue_count_in_log(venue, "join <Ann>"), 1);
    assert_int_equal(venue_count_in_log(venue, "leave <Ann>"), 0);
}

// Returns how long it took. No frame on the way lacks the scene, or shows it going back.
static double await_reconnect(Venue *venue, const Visitor *visitor) {
    const double start = venue->now;
    const uint32_t reconnects = connection_stats(visitor->connection).reconnects;
    while (connection_stats(visitor->connection).reconnects == reconnects) {
        const float before = drawn_x(visitor, GLIDER);
        venue_step(venue);
        assert_int_equal(connection_state(visitor->connection), CONNECTION_PLAYING);
        assert_true(drawn_x(visitor, GLIDER) >= before);
        assert_true(venue->now < start + 10);
    }
    assert_false(connection_is_reconnecting(visitor->connection));
    return venue->now - start;
}

static void teleport_whose_snapshot_is_lost_is_never_drawn_in_between(void **state) {
    Venue *venue = open_venue(state, GLIDING, POOR);
    Visitor *visitor = join(venue);
    venue_tap(visitor, JUMP);
    venue_run(venue, 0.45);
    assert_int_equal(venue_count_in_log(venue, "jumped"), 0);
    network_set_conditions(venue->network, CUT);
    for (int step = 0; step < VENUE_STEPS_PER_SECOND; step++) {
        if (step == VENUE_STEPS_PER_SECOND / 2) {
            assert_int_equal(venue_count_in_log(venue, "jumped"), 1);
            assert_near(drawn_x(visitor, JUMPER), 0, 0);
            network_set_conditions(venue->network, POOR);
        }
        venue_step(venue);
        const float x = drawn_x(visitor, JUMPER);
        assert_true(x == 0 || x == 1000);
    }
    assert_near(drawn_x(visitor, JUMPER), 1000, 0);
}

static void motion_is_steady_again_within_a_second_of_a_frozen_second(void **state) {
    Venue *venue = open_venue(state, GLIDING, POOR);
    Visitor *visitor = join(venue);
    visitor->frozen = true;
    venue_run(venue, 1);
    visitor->frozen = false;
    venue_run(venue, 1);
    for (int frame = 0; frame < 180; frame++) {
        const float before = drawn_x(visitor, GLIDER);
        venue_run(venue, 1.0 / 60);
        assert_near(drawn_x(visitor, GLIDER) - before, 0.25, 0.1);
    }
    assert_int_equal(connection_stats(visitor->connection).reconnects, 0);
}

static void client_restarted_before_the_server_notices_has_its_seat_and_score(void **state) {
    Venue *venue = open_venue(state, GLIDING, FAIR);
    Visitor *killed = join(venue);
    score(venue, killed, 1);
    network_unplug(killed->transport);
    killed->frozen = true;

    Visitor *restarted = join(venue);
    assert_int_equal(connection_player_id(restarted->connection),
                     connection_player_id(killed->connection));
    score(venue, restarted, 2);
    venue_run(venue, 50); // The old connection's end must not take the seat with it.
    expect_one_seat(venue, restarted);
}

static void change_of_address_is_mended_in_under_three_seconds(void **state) {
    Venue *venue = open_venue(state, GLIDING, FAIR);
    Visitor *visitor = venue_join(venue, (ConnectionOptions){.name = "Ann", .is_private = true});
    const GameInfo *game = connection_game(visitor->connection);
    for (uint32_t change = 1; change <= CONNECTION_REDIRECTS_MAX + 2; change++) {
        network_change_address(visitor->transport, (Address){0x0A000000 + change, 5000});
        assert_true(await_reconnect(venue, visitor) < 3);
        score(venue, visitor, (int)change);
        assert_int_equal(connection_welcomes(visitor->connection), change + 1);
    }
    assert_ptr_equal(connection_game(visitor->connection), game);
    expect_one_seat(venue, visitor);
    assert_int_equal(connection_stats(visitor->connection).bad_messages, 0);
}

static void silence_is_acted_on_sooner_in_a_match_that_was_moving(void **state) {
    Venue *venue = open_venue(state, GLIDING, FAIR);
    Visitor *visitor = join(venue);
    for (int tap = 0; tap < 10; tap++) {
        venue_tap(visitor, SCATTER);
        venue_run(venue, 0.04);
    }
    network_change_address(visitor->transport, (Address){0x0A000001, 5000});
    assert_true(await_reconnect(venue, visitor) < 1.2);
    expect_one_seat(venue, visitor);
}

static void held_stick_and_prediction_go_on_after_a_reconnect(void **state) {
    const char *rules = "game.inputs = { move = { stick = 'left' } }\n"
                        "game.size = { 2400, 800 }\n"
                        "function game.join(player)\n"
                        "  local ship = scene:add { width = 12, height = 10 }\n"
                        "  player:drive(ship, { kind = 'top_down', speed = 50 })\n"
                        "end\n";
    Venue *venue = venue_open(state, (VenueOptions){.tally = rules, .grace_seconds = 30});
    network_set_conditions(venue->network, FAIR);
    Visitor *visitor = join(venue);
    connection_set_input(visitor->connection, &(InputFrame){.sticks = {{INPUT_STICK_FULL, 0}}});
    venue_run(venue, 1);
    network_change_address(visitor->transport, (Address){0x0A000001, 5000});
    for (int frame = 0; frame < 7 * 60; frame++) {
        const float before = drawn_x(visitor, GLIDER);
        venue_run(venue, 1.0 / 60);
        if (frame >= 5 * 60) {
            assert_near(drawn_x(visitor, GLIDER) - before, 50.0 / 60, 0.1);
        }
    }
    assert_int_equal(connection_stats(visitor->connection).reconnects, 1);
    assert_int_not_equal(connection_stats(visitor->connection).prediction.node, 0);
}

static void seat_outlasts_twenty_seconds_without_a_network(void **state) {
    Venue *venue = open_venue(state, GLIDING, FAIR);
    Visitor *visitor = join(venue);
    network_set_conditions(venue->network, CUT);
    venue_run(venue, 20);
    assert_true(connection_is_reconnecting(visitor->connection));
    assert_near(connection_seconds_to_reconnect(visitor->connection), 12, 0.2);
    assert_false(connection_say(visitor->connection, "anyone?"));
    network_set_conditions(venue->network, FAIR);
    assert_true(await_reconnect(venue, visitor) < 5);
    score(venue, visitor, 1);
    expect_one_seat(venue, visitor);
}

static void server_that_is_gone_is_given_up_after_the_grace_period(void **state) {
    Venue *venue = open_venue(state, STILL, FAIR);
    Visitor *visitor = join(venue);
    network_unplug(venue->transports[0]);
    venue_run(venue, 31);
    assert_int_equal(connection_state(visitor->connection), CONNECTION_PLAYING);
    venue_run(venue, 2);
    assert_string_equal(connection_message(visitor->connection),
                        "disconnected from 127.0.0.1:7460: the server stopped answering");
    assert_true(isinf(connection_next_deadline(visitor->connection)));
}

static void another_key_at_the_same_address_is_not_reconnected_to(void **state) {
    Venue *venue = open_venue(state, GLIDING, FAIR);
    Visitor *visitor = join(venue);
    const KeyPair other = network_keys(78);
    network_set_keys(venue->transports[0], &other);
    network_change_address(visitor->transport, (Address){0x0A000001, 5000});
    venue_run(venue, 3);
    assert_int_equal(connection_state(visitor->connection), CONNECTION_FAILED);
    assert_true(connection_distrusts_server(visitor->connection));
}

static void two_clients_with_one_key_do_not_fight_over_the_seat(void **state) {
    Venue *venue = open_venue(state, GLIDING, FAIR);
    Visitor *first = join(venue);
    Visitor *second = join(venue);
    venue_run(venue, 5);
    assert_int_equal(connection_refusal(first->connection), REFUSAL_REPLACED);
    assert_int_equal(connection_stats(second->connection).reconnects, 0);
    expect_one_seat(venue, second);
}

static void connection_lost_while_loading_is_mended(void **state) {
    Venue *venue = open_venue(state, GLIDING, FAIR);
    Visitor *visitor = venue_visit(venue, (ConnectionOptions){.name = "Ann"});
    visitor->never_ready = true;
    venue_run(venue, 1);
    assert_int_equal(connection_welcomes(visitor->connection), 1);
    network_change_address(visitor->transport, (Address){0x0A000001, 5000});
    venue_run(venue, NETWORK_SILENCE_SECONDS + 2);
    assert_int_equal(connection_state(visitor->connection), CONNECTION_LOADING);
    assert_int_equal(connection_welcomes(visitor->connection), 2);
    visitor->never_ready = false;
    venue_run(venue, 1);
    score(venue, visitor, 1);
    expect_one_seat(venue, visitor);
}

static void redirect_in_mid_play_keeps_the_seat_and_the_picture(void **state) {
    Venue *venue = open_venue(state, GLIDING, FAIR);
    Visitor *visitor = venue_visit(venue, (ConnectionOptions){.name = "Ann"});
    // The test speaks on the server's end of the connection.
    PeerId peer = 0;
    venue->server_frozen = true;
    while (!peer) {
        venue_step(venue);
        transport_receive(venue->transports[0], venue->now);
        for (TransportEvent event; transport_next(venue->transports[0], &event);) {
            peer = event.peer;
            lobby_handle(venue->lobbies[0], &event, venue->now);
        }
        transport_flush(venue->transports[0], venue->now);
    }
    venue->server_frozen = false;
    venue_run(venue, 1);
    score(venue, visitor, 1);
    message_send_redirect(venue->transports[0], peer, &(Redirect){.address = VENUE_ADDRESS});
    assert_true(await_reconnect(venue, visitor) < 0.5);
    assert_int_equal(connection_stats(visitor->connection).redirects, 1);
    score(venue, visitor, 2);
    expect_one_seat(venue, visitor);
}

static void under_one_frame_in_a_hundred_runs_out_of_snapshots_on_a_poor_link(void **state) {
    Venue *venue = open_venue(state, GLIDING, POOR);
    Visitor *visitor = join(venue);
    for (int tap = 0; tap < 1200; tap++) { // Keeps the match from going quiet.
        venue_tap(visitor, SCATTER);
        venue_run(venue, 0.05);
    }
    const ConnectionStats stats = connection_stats(visitor->connection);
    print_message("%.2f%% of frames ran out\n", 100.0 * stats.frames_extrapolated / stats.frames);
    assert_true(stats.frames_extrapolated * 100 < stats.frames);
    assert_true(stats.snapshots > 1600);
}

static void expect_right_picture(Venue *venue, const Visitor *visitor) {
    const Scene *scene = match_scene(lobby_find_match(venue->lobbies[0], 1));
    const Picture picture = connection_sample(visitor->connection);
    uint32_t nodes = 0;
    for (uint32_t slot = 0; slot < observe_slot_count(scene); slot++) {
        const Appearance *truth = observe_appearance(scene, slot);
        if (!truth) {
            continue;
        }
        uint32_t index = 0;
        while (index < picture.count &&
               picture.nodes[index]->appearance.words[WORD_ID] != truth->words[WORD_ID]) {
            index++;
        }
        assert_that(index < picture.count);
        assert_near(picture.nodes[index]->appearance.numbers[NUMBER_X], truth->numbers[NUMBER_X],
                    0.125);
        nodes++;
    }
    assert_int_equal(picture.count, nodes);
    assert_true(nodes > 20);
}

static void play_goes_on_at_30_percent_loss_and_is_right_a_second_after(void **state) {
    Venue *venue = open_venue(state, STILL, FAIR);
    Visitor *visitor = join(venue);
    NetworkConditions conditions = POOR;
    for (int round = 1; round <= 5; round++) {
        conditions.loss = 0.3;
        network_set_conditions(venue->network, conditions);
        for (int tap = 0; tap < 40; tap++) {
            venue_tap(visitor, SCATTER | SCORE);
            venue_run(venue, 0.1);
            assert_false(connection_is_reconnecting(visitor->connection));
        }
        assert_true(drawn_x(visitor, COUNTER) > 40 * round - 10);
        conditions.loss = 0;
        network_set_conditions(venue->network, conditions);
        venue_run(venue, 1);
        expect_right_picture(venue, visitor);
        assert_near(drawn_x(visitor, COUNTER), 40 * round, 0.01);
    }
    assert_int_equal(connection_stats(visitor->connection).mismatches, 0);
}

static void idle_match_costs_few_messages_and_wakes_at_once(void **state) {
    Venue *venue = open_venue(state, STILL, POOR);
    Visitor *visitor = join(venue);
    venue_run(venue, 2);
    const ConnectionStats before = connection_stats(visitor->connection);
    const double tick = connection_tick(visitor->connection);
    venue_run(venue, 20);
    const ConnectionStats after = connection_stats(visitor->connection);
    print_message("idle: %.1f messages a second in, %.1f out\n",
                  (after.messages_in - before.messages_in) / 20.0,
                  (after.messages_out - before.messages_out) / 20.0);
    assert_in_range(after.messages_in - before.messages_in, 30, 80);
    assert_in_range(after.messages_out - before.messages_out, 20, 100);
    assert_near(connection_tick(visitor->connection) - tick, 20 * 60, 6);
    assert_int_equal(after.reconnects, 0);
    score(venue, visitor, 1);
}

static void idle_match_at_30_percent_loss_keeps_its_seat(void **state) {
    Venue *venue = open_venue(state, STILL, FAIR);
    Visitor *visitor = join(venue);
    network_set_conditions(venue->network,
                           (NetworkConditions){.round_trip_seconds = 0.15, .loss = 0.3});
    venue_run(venue, 120);
    network_set_conditions(venue->network, FAIR);
    venue_run(venue, 1);
    assert_false(connection_is_reconnecting(visitor->connection));
    assert_in_range(connection_stats(visitor->connection).reconnects, 0, 3);
    score(venue, visitor, 1);
    expect_one_seat(venue, visitor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(teleport_whose_snapshot_is_lost_is_never_drawn_in_between),
        VENUE_TEST(motion_is_steady_again_within_a_second_of_a_frozen_second),
        VENUE_TEST(client_restarted_before_the_server_notices_has_its_seat_and_score),
        VENUE_TEST(change_of_address_is_mended_in_under_three_seconds),
        VENUE_TEST(silence_is_acted_on_sooner_in_a_match_that_was_moving),
        VENUE_TEST(held_stick_and_prediction_go_on_after_a_reconnect),
        VENUE_TEST(seat_outlasts_twenty_seconds_without_a_network),
        VENUE_TEST(server_that_is_gone_is_given_up_after_the_grace_period),
        VENUE_TEST(another_key_at_the_same_address_is_not_reconnected_to),
        VENUE_TEST(two_clients_with_one_key_do_not_fight_over_the_seat),
        VENUE_TEST(connection_lost_while_loading_is_mended),
        VENUE_TEST(redirect_in_mid_play_keeps_the_seat_and_the_picture),
        VENUE_TEST(under_one_frame_in_a_hundred_runs_out_of_snapshots_on_a_poor_link),
        VENUE_TEST(play_goes_on_at_30_percent_loss_and_is_right_a_second_after),
        VENUE_TEST(idle_match_at_30_percent_loss_keeps_its_seat),
        VENUE_TEST(idle_match_costs_few_messages_and_wakes_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
