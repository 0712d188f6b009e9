// Matches that leave a lobby, for another or for the disk, and go on.
#include "server/host/travel.h"

#include <stdlib.h>
#include <string.h>

#include "server/host/checkpoint.h"
#include "server/host/steward.h"
#include "tests/server/host/stranger.h"
#include "tests/support/testing.h"

#define WATCHFUL                                                             \
    "function game.start() state.count = 0 end\n"                            \
    "function game.join(player) print('join <' .. player.name .. '>') end\n" \
    "function game.bot() end\n"                                              \
    "function game.update()\n"                                               \
    "  state.count = state.count + 1\n"                                      \
    "  for _, player in ipairs(match:players()) do\n"                        \
    "    if not player.connected and not player.data.missed then\n"          \
    "      player.data.missed = true print('missed ' .. player.name)\n"      \
    "    end\n"                                                              \
    "  end\n"                                                                \
    "end\n"

static const VenueOptions KEEPING = {
    .grace_seconds = 30, .checkpoint_seconds = 5, .tally = WATCHFUL};

static const LobbyCounters *counters_of(const Venue *venue, uint32_t worker) {
    return lobby_counters(venue->lobbies[worker]);
}

static uint32_t tick_of(const Venue *venue, uint32_t worker, uint32_t id) {
    const Match *match = lobby_find_match(venue->lobbies[worker], id);
    assert_non_null(match);
    return match_current_tick(match);
}

static uint64_t hash_of(const Venue *venue, uint32_t worker, uint32_t id) {
    uint64_t hash = 0;
    Error error;
    assert_ok(match_hash(lobby_find_match(venue->lobbies[worker], id), &hash, &error), &error);
    return hash;
}

static uint32_t make_match(Venue *venue, const char *game, uint32_t bots) {
    MatchSummary made;
    Error error;
    const MatchOrder order = {.game = game, .has_bots = true, .bots = bots};
    assert_ok(steward_create(venue->lobbies[0], &order, venue->now, &made, &error), &error);
    return made.id;
}

static Writer freeze(Venue *venue, uint32_t id) {
    Writer writer = writer_growing(LUGGAGE_BYTES_MAX);
    Error error;
    assert_ok(travel_freeze(venue->lobbies[0], id, &writer, &error), &error);
    return writer;
}

static uint32_t adopt(Venue *venue, uint32_t worker, const Writer *packed, Adoption adoption) {
    uint32_t id = 0;
    Error error;
    assert_ok(travel_adopt(venue->lobbies[worker], packed->bytes, packed->size, &adoption,
                           venue->now, &id, &error),
              &error);
    return id;
}

static void expect_refused(Venue *venue, const Writer *packed, const char *text) {
    const LobbyCounters before = *counters_of(venue, 0);
    uint32_t id = 0;
    Error error;
    assert_int_not_equal(travel_adopt(venue->lobbies[0], packed->bytes, packed->size,
                                      &(Adoption){0}, venue->now, &id, &error),
                         STATUS_OK);
    assert_contains(error.message, text);
    assert_memory_equal(&before, counters_of(venue, 0), sizeof before);
}

static void restart(Venue *venue) {
    venue_stop(venue);
    venue_run(venue, 0.2);
    venue_start(venue);
}

static void clients_follow_a_match_to_another_worker_and_the_rules_see_nothing(void **state) {
    Venue *venue =
        venue_open(state, (VenueOptions){.workers = 2, .grace_seconds = 30, .tally = WATCHFUL});
    const KeyPair keys = network_keys(7);
    const Visitor *ann = venue_join(venue, (ConnectionOptions){.name = "Ann", .identity = &keys});
    venue_run(venue, 0.3);
    Writer packed = freeze(venue, 1);
    const uint64_t hash = hash_of(venue, 0, 1);
    const uint32_t tick = tick_of(venue, 0, 1);
    assert_int_equal(adopt(venue, 1, &packed, (Adoption){ARRIVAL_FROM_WORKER, .wait_seconds = 2}),
                     1);
    free(packed.bytes);
    assert_int_equal(hash_of(venue, 1, 1), hash);
    const Departure departure = {{.address = {ADDRESS_ANY, DEFAULT_PORT + 1}}, .is_local = true};
    assert_true(travel_release(venue->lobbies[0], 1, &departure, venue->now));
    venue_run(venue, 1);

    assert_int_equal(connection_state(ann->connection), CONNECTION_PLAYING);
    assert_int_equal(counters_of(venue, 0)->matches + counters_of(venue, 0)->players, 0);
    assert_int_equal(counters_of(venue, 1)->resumes, 1);
    assert_true(tick_of(venue, 1, 1) > tick + 30);
    assert_int_equal(venue_count_in_log(venue, "join <"), 1);
    assert_int_equal(venue_count_in_log(venue, "missed"), 0);
    assert_int_equal(directory_fullness(venue->directory, venue->now).people, 1);
}

static void a_button_that_is_held_through_a_move_is_pressed_once(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.workers = 2, .grace_seconds = 30});
    network_set_conditions(venue->network, (NetworkConditions){.round_trip_seconds = 0.1});
    const Visitor *ann = venue_join(venue, (ConnectionOptions){0});
    connection_set_input(ann->connection, &(InputFrame){.buttons = TALLY_FIRE});
    venue_run(venue, 0.5);
    Writer packed = freeze(venue, 1);
    adopt(venue, 1, &packed, (Adoption){ARRIVAL_FROM_WORKER, .wait_seconds = 2});
    free(packed.bytes);
    const Departure departure = {{.address = {ADDRESS_ANY, DEFAULT_PORT + 1}}, .is_local = true};
    assert_true(travel_release(venue->lobbies[0], 1, &departure, venue->now));
    venue_run(venue, 1.5);
    assert_true(counters_of(venue, 1)->ticks > 30);
    assert_int_equal(venue_count_in_log(venue, "fire <"), 1);
}

static void a_frozen_match_stands_still_and_keeps_its_seats_until_thawed(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 1});
    Stranger *ann = stranger_sit(venue, 1, (Hello){0});
    stranger_hang_up(stranger_sit(venue, 2, (Hello){0}), DISCONNECT_TIMED_OUT);
    Writer packed = freeze(venue, 1);
    const uint32_t tick = tick_of(venue, 0, 1), snapshots = ann->snapshots;
    Error error;
    assert_int_equal(travel_freeze(venue->lobbies[0], 1, &packed, &error), STATUS_INVALID);
    free(packed.bytes);
    stranger_wait(ann, 2);
    assert_int_equal(tick_of(venue, 0, 1), tick);
    assert_true(ann->snapshots > snapshots);
    assert_int_equal(counters_of(venue, 0)->absent, 1);
    stranger_expect_refusal(stranger_greet(venue, 3, (Hello){.match_id = 1}), REFUSAL_MATCH_FULL,
                            "being moved");
    assert_int_equal(stranger_greet(venue, 4, (Hello){0})->welcome.match_id, 2);

    assert_true(travel_thaw(venue->lobbies[0], 1, venue->now));
    assert_int_equal(stranger_sit(venue, 3, (Hello){.match_id = 1})->seated.player_id, 3);
    assert_true(tick_of(venue, 0, 1) > tick);
}

static void a_latecomer_is_sent_on_and_a_stranger_is_not(void **state) {
    Venue *venue = venue_open(state, KEEPING);
    stranger_hang_up(stranger_sit(venue, 1, (Hello){0}), DISCONNECT_TIMED_OUT);
    free(freeze(venue, 1).bytes);
    const Departure departure = {.redirect.address = {ADDRESS_LOOPBACK, 9999}};
    assert_true(travel_release(venue->lobbies[0], 1, &departure, venue->now));
    Stranger *late = stranger_arrive(venue, 1);
    const Hello hello = {.version = PROTOCOL_VERSION, .resume_only = true};
    message_send_hello(late->transport, late->peer, &hello);
    stranger_wait(late, 0.2);
    assert_int_equal(late->redirect.address.port, 9999);
    stranger_expect_refusal(stranger_greet(venue, 2, hello), REFUSAL_SEAT_GONE, "no longer");
    venue->now += TRAVEL_FORWARD_SECONDS;
    stranger_expect_refusal(stranger_greet(venue, 1, hello), REFUSAL_SEAT_GONE, "no longer");
    restart(venue);
    assert_int_equal(counters_of(venue, 0)->matches, 0);
}

static void a_copy_gets_a_free_id_and_plays_as_the_original(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    make_match(venue, "arena", 3);
    venue_run(venue, 0.5);
    Writer packed = freeze(venue, 1);
    assert_int_equal(adopt(venue, 0, &packed, (Adoption){0}), 2);
    free(packed.bytes);
    assert_true(travel_thaw(venue->lobbies[0], 1, venue->now));
    const uint64_t before = hash_of(venue, 0, 1);
    venue_run(venue, 1);
    assert_int_not_equal(hash_of(venue, 0, 1), before);
    assert_int_equal(hash_of(venue, 0, 2), hash_of(venue, 0, 1));
}

static void a_refused_match_changes_nothing(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.max_matches = 1});
    stranger_sit(venue, 1, (Hello){0});
    Writer packed = freeze(venue, 1);
    expect_refused(venue, &packed, "limit on matches");
    for (size_t size = 0; size < packed.size; size += 7) {
        expect_refused(venue, &(Writer){.bytes = packed.bytes, .size = size}, "damaged");
    }
    packed.bytes[1] = LUGGAGE_VERSION + 1;
    expect_refused(venue, &packed, "later release");
    free(packed.bytes);
}

static void bots_in_luggage_must_be_the_matchs_bots(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.bots = 2});
    stranger_sit(venue, 1, (Hello){0});
    Writer packed = freeze(venue, 1);
    Luggage luggage;
    Error error;
    assert_ok(luggage_decode(packed.bytes, packed.size, &luggage, &error), &error);
    assert_int_equal(luggage.bot_count, 2);
    const uint32_t false_ids[] = {luggage.seats[0].member, luggage.bots[0], 99};
    for (size_t i = 0; i < COUNT_OF(false_ids); i++) {
        luggage.bots[1] = false_ids[i];
        Writer forged = writer_growing(LUGGAGE_BYTES_MAX);
        luggage_encode(&luggage, &forged);
        expect_refused(venue, &forged, "a bot has no player");
        free(forged.bytes);
    }
    free(packed.bytes);
}

static void a_restart_keeps_ids_codes_seats_and_state(void **state) {
    Venue *venue = venue_open(state, KEEPING);
    stranger_hang_up(stranger_sit(venue, 9, (Hello){0}), DISCONNECT_LEFT);
    const Stranger *ann = stranger_sit(venue, 1, (Hello){.name = "Ann", .is_private = true});
    Hello by_code = {.name = "Bob"};
    memcpy(by_code.code, ann->welcome.code, sizeof by_code.code);
    stranger_sit(venue, 2, by_code);
    by_code.spectate = true;
    stranger_sit(venue, 3, by_code);
    stranger_hang_up(stranger_sit(venue, 9, (Hello){.new_match = true}), DISCONNECT_LEFT);
    const uint64_t hash = hash_of(venue, 0, 2);
    venue->options.workers = 2;
    restart(venue);

    assert_int_equal(counters_of(venue, 0)->matches + counters_of(venue, 1)->matches, 1);
    const Stranger *back = stranger_sit(venue, 1, (Hello){.resume_only = true});
    assert_int_equal(back->welcome.match_id, 2);
    assert_string_equal(back->welcome.code, by_code.code);
    assert_int_equal(back->seated.player_id, 1);
    assert_int_equal(hash_of(venue, 0, 2), hash); // It is waiting for Bob.
    venue_run(venue, CHECKPOINT_WAIT_SECONDS);
    assert_int_equal(venue_count_in_log(venue, "missed Bob"), 1);
    assert_int_equal(venue_count_in_log(venue, "missed Ann"), 0);
    assert_int_equal(stranger_sit(venue, 2, (Hello){.resume_only = true})->seated.player_id, 2);
    assert_int_equal(stranger_sit(venue, 3, (Hello){.resume_only = true})->seated.player_id,
                     MEMBER_FIRST_SPECTATOR);
    assert_int_equal(stranger_sit(venue, 4, (Hello){0})->welcome.match_id, 4);
}

static void a_client_plays_on_after_a_restart_and_an_unclaimed_match_ends(void **state) {
    Venue *venue = venue_open(state, KEEPING);
    venue->options.grace_seconds = 1;
    const KeyPair keys = network_keys(7);
    const Visitor *ann = venue_join(venue, (ConnectionOptions){.identity = &keys});
    stranger_sit(venue, 1, (Hello){.new_match = true});
    restart(venue);
    assert_int_equal(counters_of(venue, 0)->matches_restored, 2);
    venue_run(venue, CHECKPOINT_WAIT_SECONDS + DIRECTORY_HOLD_SECONDS + 1);
    assert_int_equal(connection_state(ann->connection), CONNECTION_PLAYING);
    assert_int_equal(counters_of(venue, 0)->resumes, 1);
    assert_int_equal(directory_fullness(venue->directory, venue->now).matches, 1);
    restart(venue);
    assert_int_equal(counters_of(venue, 0)->matches_restored, 1);
}

static void checkpoints_are_regular_and_spread_over_ticks(void **state) {
    enum { MATCHES = 20 };
    Venue *venue = venue_open(state, KEEPING);
    for (int i = 0; i < MATCHES; i++) {
        make_match(venue, "tally", 0);
    }
    for (int step = 0; step < 10 * VENUE_STEPS_PER_SECOND; step++) {
        const uint64_t before = counters_of(venue, 0)->checkpoints;
        venue_step(venue);
        assert_true(counters_of(venue, 0)->checkpoints <= before + 1);
    }
    assert_in_range(counters_of(venue, 0)->checkpoints, 2 * MATCHES - 1, 2 * MATCHES + 1);
}

static void a_bad_checkpoint_gives_way_to_the_one_before(void **state) {
    Venue *venue = venue_open(state, KEEPING);
    make_match(venue, "tally", 1);
    venue_run(venue, 0.5);
    free(freeze(venue, 1).bytes);
    const uint64_t hash = hash_of(venue, 0, 1);
    Error error;
    assert_ok(store_flush(venue->store, &error), &error);
    assert_true(store_put_checkpoint(venue->store, &(StoreCheckpoint){1, "tally", 999, "junk", 4}));
    restart(venue);
    assert_int_equal(hash_of(venue, 0, 1), hash);
    assert_int_equal(store_statistics(venue->store).set_aside, 1);
}

static void changed_rules_migrate_the_state_once(void **state) {
    Venue *venue = venue_open(state, KEEPING);
    make_match(venue, "tally", 0);
    venue_run(venue, 0.5);
    venue->options.tally =
        WATCHFUL "function game.engine_migrate() print('migrated', state.count > 9) end\n";
    restart(venue);
    restart(venue);
    assert_int_equal(counters_of(venue, 0)->matches_restored, 1);
    assert_int_equal(venue_count_in_log(venue, "migrated"), 1);

    venue->options.tally = WATCHFUL "function game.engine_migrate() error('too old') end\n";
    restart(venue);
    assert_int_equal(counters_of(venue, 0)->matches, 0);
    assert_true(venue_count_in_log(venue, "too old") > 0);
    assert_true(store_statistics(venue->store).set_aside > 0);
}

static void a_match_that_cannot_be_saved_is_logged_once_and_goes_on(void **state) {
    VenueOptions options = KEEPING;
    options.tally = "function game.start() state.act = function() end end\n";
    Venue *venue = venue_open(state, options);
    make_match(venue, "tally", 0);
    venue_run(venue, 11);
    assert_true(counters_of(venue, 0)->checkpoints_failed >= 2);
    assert_int_equal(venue_count_in_log(venue, "cannot be saved: "), 1);
    assert_true(tick_of(venue, 0, 1) > 600);
}

static void the_kept_luggage_of_version_1_opens(void **state) {
    Venue *venue = venue_open(state, KEEPING);
    uint8_t bytes[4096];
    FILE *file = fopen("tests/server/host/luggage-1.bin", "rb");
    assert_that(file != NULL);
    const Writer packed = {.bytes = bytes, .size = fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    assert_int_equal(adopt(venue, 0, &packed, (Adoption){.kind = ARRIVAL_FROM_STORE}), 1);
    const Stranger *ann = stranger_sit(venue, 1, (Hello){.resume_only = true});
    assert_string_equal(ann->members.members[0].name, "Ann");
    assert_true(ann->seated.tick >= 60);
}

typedef struct {
    uint32_t messages, closings;
} Knocks;

static void count_knock(void *context, const TransportEvent *event, double now) {
    (void)now;
    Knocks *knocks = context;
    *(event->kind == TRANSPORT_MESSAGE ? &knocks->messages : &knocks->closings) += 1;
}

static void the_side_door_takes_only_peers_that_have_not_said_hello(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Knocks knocks = {0};
    lobby_set_side_door(venue->lobbies[0], count_knock, &knocks);
    stranger_send(stranger_sit(venue, 1, (Hello){0}), CHANNEL_DOWNLOAD, "x", 1);
    Stranger *server = stranger_arrive(venue, 2);
    stranger_send(server, CHANNEL_DOWNLOAD, "x", 1);
    stranger_wait(server, LOBBY_HELLO_SECONDS + 1);
    assert_false(server->is_gone);
    assert_int_equal(counters_of(venue, 0)->clients, 1);
    stranger_send(server, CHANNEL_CONTROL, "x", 1);
    stranger_hang_up(server, DISCONNECT_LEFT);
    assert_int_equal(knocks.messages, 2);
    assert_int_equal(knocks.closings, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(clients_follow_a_match_to_another_worker_and_the_rules_see_nothing),
        VENUE_TEST(a_button_that_is_held_through_a_move_is_pressed_once),
        VENUE_TEST(a_frozen_match_stands_still_and_keeps_its_seats_until_thawed),
        VENUE_TEST(a_latecomer_is_sent_on_and_a_stranger_is_not),
        VENUE_TEST(a_copy_gets_a_free_id_and_plays_as_the_original),
        VENUE_TEST(a_refused_match_changes_nothing),
        VENUE_TEST(bots_in_luggage_must_be_the_matchs_bots),
        VENUE_TEST(a_restart_keeps_ids_codes_seats_and_state),
        VENUE_TEST(a_client_plays_on_after_a_restart_and_an_unclaimed_match_ends),
        VENUE_TEST(checkpoints_are_regular_and_spread_over_ticks),
        VENUE_TEST(a_bad_checkpoint_gives_way_to_the_one_before),
        VENUE_TEST(changed_rules_migrate_the_state_once),
        VENUE_TEST(a_match_that_cannot_be_saved_is_logged_once_and_goes_on),
        VENUE_TEST(the_side_door_takes_only_peers_that_have_not_said_hello),
        VENUE_TEST(the_kept_luggage_of_version_1_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
