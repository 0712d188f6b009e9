// A real link and lobby on loopback and a virtual clock, with one honest player and a mob.
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/mirror/connection.h"
#include "protocol/link/link.h"
#include "server/host/lobby.h"
#include "server/host/steward.h"
#include "tests/server/rowdy/caller.h"
#include "tests/server/rowdy/mob.h"
#include "tests/support/testing.h"

enum { PER_ADDRESS = 8, CALLERS = 3, FLOOD = 60, SPARE_PER_ADDRESS = 8 };

static const char PASSWORD[] = "open sesame";

typedef struct {
    double now;
    Game *game;
    Parcel *parcel;
    Admission *admission;
    Directory *directory;
    Link *link, *player_link;
    Lobby *lobby;
    Connection *player;
    Mob *mob;
    PassText old_ticket;
    Log log;
    char *log_text;
    size_t log_size;
} Hall;

static double wall_seconds(void *hall) {
    return ((const Hall *)hall)->now;
}

static void step_player(const Hall *hall) {
    Transport *transport = link_transport(hall->player_link);
    transport_receive(transport, hall->now);
    for (TransportEvent event; transport_next(transport, &event);) {
        connection_handle(hall->player, &event, hall->now);
    }
    connection_ready(hall->player, hall->now);
    connection_advance(hall->player, hall->now);
    transport_flush(transport, hall->now);
}

static void step(Hall *hall) {
    hall->now += 1.0 / MOB_STEPS_PER_SECOND;
    step_player(hall);
    if (hall->mob) {
        mob_step(hall->mob);
    }
    Transport *transport = link_transport(hall->link);
    transport_receive(transport, hall->now);
    for (TransportEvent event; transport_next(transport, &event);) {
        lobby_handle(hall->lobby, &event, hall->now);
    }
    lobby_advance(hall->lobby, hall->now);
    transport_flush(transport, hall->now);
}

static void run(Hall *hall, double seconds) {
    for (int steps = (int)(seconds * MOB_STEPS_PER_SECOND); steps > 0; steps--) {
        step(hall);
    }
}

static void lock_the_door(Hall *hall) {
    Error error;
    KeyPair issuer;
    crypto_sign_seed_keypair(issuer.public_key.bytes, issuer.secret, (uint8_t[32]){1});
    assert_ok(pass_sign(&(Pass){.expires = 1}, &issuer, &hall->old_ticket, &error), &error);
    const AdmissionOptions options = {PASSWORD, &issuer.public_key, link_key(hall->link)};
    assert_ok(admission_create(&options, &hall->admission, &error), &error);
}

static void start_server(Hall *hall) {
    Error error;
    assert_ok(game_load("games/arena", &hall->game, &error), &error);
    assert_ok(parcel_create(game_folder(hall->game), &hall->parcel, &error), &error);
    LinkOptions link = link_default_options();
    link.listens = link.limits_loopback = true;
    link.address.host = ADDRESS_LOOPBACK;
    link.max_peers = 100;
    link.max_per_address = PER_ADDRESS;
    assert_ok(link_create(&link, &hall->link, &error), &error);
    lock_the_door(hall);
    DirectoryOptions directory = directory_default_options();
    directory.games = (const Game *const *)&hall->game;
    directory.game_count = 1;
    directory.max_per_address = PER_ADDRESS;
    directory.limits_loopback = true;
    assert_ok(directory_create(&directory, &hall->directory, &error), &error);
    const LobbyOptions lobby = {.transport = link_transport(hall->link),
                                .directory = hall->directory,
                                .log = &hall->log,
                                .bots = 2,
                                .parcels = (const Parcel *const *)&hall->parcel,
                                .admission = hall->admission,
                                .wall_seconds = wall_seconds,
                                .wall_context = hall};
    assert_ok(lobby_create(&lobby, &hall->lobby, &error), &error);
}

static int set_up(void **state) {
    Hall *hall = *state = calloc(1, sizeof *hall);
    assert_that(hall);
    hall->now = 1000.004; // Off the grid of ticks.
    hall->log =
        (Log){open_memstream(&hall->log_text, &hall->log_size), "server", .lowest = LOG_INFO};
    start_server(hall);
    Error error;
    LinkOptions link = link_default_options();
    link.address.host = ADDRESS_LOOPBACK;
    assert_ok(link_create(&link, &hall->player_link, &error), &error);
    const ConnectionOptions player = {link_transport(hall->player_link), link_address(hall->link),
                                      .password = PASSWORD};
    assert_ok(connection_create(&player, hall->now, &hall->player, &error), &error);
    run(hall, 0.5);
    assert_int_equal(connection_state(hall->player), CONNECTION_PLAYING);
    return 0;
}

static int tear_down(void **state) {
    Hall *hall = *state;
    mob_destroy(hall->mob);
    connection_destroy(hall->player);
    link_destroy(hall->player_link);
    lobby_destroy(hall->lobby);
    link_destroy(hall->link);
    directory_destroy(hall->directory);
    admission_destroy(hall->admission);
    parcel_destroy(hall->parcel);
    game_destroy(hall->game);
    fclose(hall->log.file);
    free(hall->log_text);
    free(hall);
    return 0;
}

// The player must notice nothing meanwhile, and nor must the log.
static void endure_crowd(Hall *hall, const char *vice, uint32_t callers, double seconds) {
    if (!hall->mob) {
        hall->mob = mob_create(&(MobOptions){vice, link_address(hall->link).port, 1, callers, FLOOD,
                                             PASSWORD, hall->old_ticket.text});
        assert_non_null(hall->mob);
    }
    const uint64_t before = connection_stats(hall->player).snapshots;
    run(hall, seconds);
    const ConnectionStats stats = connection_stats(hall->player);
    assert_in_range(stats.snapshots - before, 29 * seconds, 31 * seconds);
    assert_int_equal(stats.reconnects + stats.mismatches, 0);
    assert_int_equal(connection_state(hall->player), CONNECTION_PLAYING);
    fflush(hall->log.file);
    assert_string_equal(hall->log_text, "");
}

static LinkCounters endure(void **state, const char *vice, double seconds) {
    Hall *hall = *state;
    endure_crowd(hall, vice, CALLERS, seconds);
    return link_counters(hall->link);
}

static const LobbyCounters *lobby_of(void **state) {
    return lobby_counters(((const Hall *)*state)->lobby);
}

static void garbage_is_counted(void **state) {
    assert_int_equal(endure(state, "garbage", 1).malformed, FLOOD * MOB_STEPS_PER_SECOND);
}

static void oversized_datagrams_are_counted(void **state) {
    assert_true(endure(state, "oversized", 1).malformed >= CALLERS * MOB_STEPS_PER_SECOND);
}

static void false_fragments_are_counted(void **state) {
    assert_true(endure(state, "fragments", 1).malformed >= FLOOD * MOB_STEPS_PER_SECOND / 2);
}

static void cookie_queries_have_a_limit_that_each_wake_forgets(void **state) {
    Hall *hall = *state;
    Caller caller;
    caller_open(&caller, 1, link_address(hall->link).port);
    const int counts[] = {2 * LINK_COOKIES_PER_ADDRESS_MAX, LINK_COOKIES_PER_ADDRESS_MAX};
    for (size_t wake = 0; wake < COUNT_OF(counts); wake++) {
        for (int i = 0; i < counts[wake]; i++) {
            caller_ask(&caller);
        }
        step(hall);
    }
    caller_close(&caller);
    assert_int_equal(link_counters(hall->link).over_rate, LINK_COOKIES_PER_ADDRESS_MAX);
}

static void half_open_connects_have_a_rate_and_few_slots(void **state) {
    const LinkCounters link = endure(state, "half-open", 4);
    const uint32_t sent = FLOOD * (4 * MOB_STEPS_PER_SECOND - 1);
    assert_near(sent - link.over_rate, (1 + 4) * LINK_CONNECTS_PER_SECOND, 8);
    assert_int_equal(link.unfinished, PER_ADDRESS + SPARE_PER_ADDRESS);
}

static void false_acknowledgements_keep_no_half_open_slot(void **state) {
    Hall *hall = *state;
    Caller caller;
    caller_open(&caller, 1, link_address(hall->link).port);
    caller_ask(&caller);
    step(hall);
    caller_listen(&caller);
    caller_connect(&caller);
    caller.head = 1; // The slot after the player's, and ENet's first session.
    for (int i = 0; i < LINK_CONNECT_SECONDS * MOB_STEPS_PER_SECOND; i++) {
        step(hall);
        const ENetProtocolAcknowledge command = {.header.command =
                                                     ENET_PROTOCOL_COMMAND_ACKNOWLEDGE};
        caller_add(&caller, &command, sizeof command);
        caller_flush(&caller);
    }
    caller_close(&caller);
    assert_int_equal(link_counters(hall->link).unfinished, 1);
}

static void input_is_held_to_the_rates_of_link_and_lobby(void **state) {
    assert_true(endure(state, "input", 7).over_rate > 0);
    const LobbyCounters *lobby = lobby_of(state);
    assert_in_range(lobby->input_messages, 6 * CALLERS * LOBBY_MESSAGES_PER_SECOND_MAX,
                    8 * (CALLERS * LOBBY_MESSAGES_PER_SECOND_MAX + CONNECTION_SENDS_PER_SECOND));
    assert_true(lobby->ignored_messages > lobby->input_messages);
}

static void replayed_input_is_read_once(void **state) {
    const LinkCounters link = endure(state, "replays", 1);
    assert_true(link.unauthentic >= FLOOD * MOB_STEPS_PER_SECOND / 2);
    assert_in_range(lobby_of(state)->input_messages, MOB_STEPS_PER_SECOND,
                    (CALLERS + 1) * MOB_STEPS_PER_SECOND);
}

static void a_flood_of_chat_reaches_the_player_as_a_few_lines(void **state) {
    endure(state, "chat", 1);
    assert_int_equal(connection_chat_count(((Hall *)*state)->player), CALLERS * LOBBY_CHAT_LINES);
    assert_true(lobby_of(state)->ignored_messages > 1000);
}

static void asking_for_the_art_again_and_again_costs_the_seat(void **state) {
    endure(state, "asks", 1);
    assert_true(lobby_of(state)->refusals[REFUSAL_BAD_MESSAGES] >= CALLERS);
}

static void one_who_never_acknowledges_is_sent_little_and_then_dropped(void **state) {
    Hall *hall = *state;
    endure_crowd(hall, "no-acks", 1, 6);
    const uint64_t before = link_counters(hall->link).bytes_out;
    endure_crowd(hall, "no-acks", 1, 1);
    assert_in_range(link_counters(hall->link).bytes_out - before, 1, 200 << 10);
    assert_int_equal(link_counters(hall->link).too_slow, 0);
    endure_crowd(hall, "no-acks", 1, 2);
    assert_int_equal(link_counters(hall->link).too_slow, 1);
}

static void false_acknowledgements_count_for_the_search_that_they_cause(void **state) {
    Hall *hall = *state;
    endure_crowd(hall, "false-acks", 1, 5);
    assert_int_equal(link_counters(hall->link).over_rate, 0);
    endure_crowd(hall, "false-acks", 1, 1);
    assert_true(link_counters(hall->link).over_rate > 500);
}

// The server reads after each step of each mob, so that no socket's buffer has to hold much.
static void serve_mobs(Hall *hall, Mob *const *mobs, int count, int steps) {
    Transport *transport = link_transport(hall->link);
    for (int i = 0; i < steps * count; i++) {
        mob_step(mobs[i % count]);
        transport_receive(transport, hall->now);
        for (TransportEvent event; transport_next(transport, &event);) {
            lobby_handle(hall->lobby, &event, hall->now);
        }
        if (i % count == 0) {
            step(hall);
        }
    }
}

static void messages_behind_gaps_share_one_limit(void **state) {
    Hall *hall = *state;
    Mob *mobs[16]; // Of two callers, each of whom would leave 1.1 MiB waiting within 85 steps.
    for (size_t i = 0; i < COUNT_OF(mobs); i++) {
        mobs[i] = mob_create(&(MobOptions){"gaps", link_address(hall->link).port, (uint8_t)(1 + i),
                                           2, FLOOD, PASSWORD, ""});
    }
    serve_mobs(hall, mobs, COUNT_OF(mobs), 70);
    const uint64_t dropped_below_the_limit = link_counters(hall->link).over_rate;
    serve_mobs(hall, mobs, COUNT_OF(mobs), 20);
    for (size_t i = 0; i < COUNT_OF(mobs); i++) {
        mob_destroy(mobs[i]);
    }
    assert_int_equal(dropped_below_the_limit, 0);
    assert_true(link_counters(hall->link).over_rate > 1000);
    assert_true(connection_say(hall->player, "still here"));
    run(hall, 0.1);
    assert_int_equal(connection_chat_count(hall->player), 1);
}

static void joining_and_leaving_disturbs_nobody(void **state) {
    assert_true(endure(state, "joining", 1).handshakes > 4 * CALLERS);
    assert_in_range(lobby_of(state)->players, 1, 1 + CALLERS);
}

static void joining_and_leaving_cannot_end_a_paused_match(void **state) {
    Hall *hall = *state;
    const uint32_t match = connection_match_id(hall->player);
    Error error;
    assert_ok(steward_pause(hall->lobby, match, true, &error), &error);
    hall->mob = mob_create(
        &(MobOptions){"joining", link_address(hall->link).port, 1, 7, FLOOD, PASSWORD, ""});
    run(hall, 3.5);
    assert_true(lobby_of(state)->refusals[REFUSAL_MATCH_FULL] > 0);
    assert_ok(steward_pause(hall->lobby, match, false, &error), &error);
    run(hall, 0.2);
    assert_int_equal(lobby_of(state)->matches_failed, 0);
    assert_int_equal(connection_state(hall->player), CONNECTION_PLAYING);
}

static void creating_matches_has_a_pace(void **state) {
    endure(state, "creating", 2.5);
    // One more has been earned meanwhile. The player's own counts too, if the addresses share a
    // slot.
    assert_in_range(lobby_of(state)->matches_started - 1, DIRECTORY_CREATES_PER_MINUTE_MIN,
                    DIRECTORY_CREATES_PER_MINUTE_MIN + 1);
    assert_true(lobby_of(state)->refusals[REFUSAL_TOO_MANY_TRIES] > 0);
}

static void redirects_that_nobody_follows_hold_few_seats(void **state) {
    DirectoryOptions options = directory_default_options();
    options.games = (const Game *const *)&((Hall *)*state)->game;
    options.game_count = 1;
    options.worker_count = 2;
    options.max_per_address = PER_ADDRESS;
    Directory *directory;
    Error error;
    assert_ok(directory_create(&options, &directory, &error), &error);
    Applicant applicant = {.worker = 1, .host = 1};
    Berth berth;
    Refusal refusal;
    uint32_t held = 0;
    for (uint8_t i = 0; i < 200; i++) {
        applicant.key.bytes[0] = i;
        held += directory_admit(directory, &applicant, &berth, &refusal) && berth.worker == 0;
    }
    applicant.host = 2;
    const bool admits_another = directory_admit(directory, &applicant, &berth, &refusal);
    directory_destroy(directory);
    assert_int_equal(held, 2 * PER_ADDRESS);
    assert_int_equal(refusal.reason, REFUSAL_TOO_MANY_TRIES);
    assert_true(admits_another);
}

static void those_who_never_log_in_are_few_and_soon_dropped(void **state) {
    Hall *hall = *state;
    endure_crowd(hall, "no-hello", PER_ADDRESS + 1, LOBBY_HELLO_SECONDS);
    assert_int_equal(lobby_of(state)->clients, 1 + PER_ADDRESS);
    assert_int_equal(lobby_of(state)->refusals[REFUSAL_TOO_SLOW], 0);
    assert_true(link_counters(hall->link).refused > 0);
    endure(state, "no-hello", 1);
    assert_int_equal(lobby_of(state)->refusals[REFUSAL_TOO_SLOW], PER_ADDRESS);
}

static void asking_for_lists_has_a_rate(void **state) {
    endure(state, "lists", 1);
    assert_true(lobby_of(state)->refusals[REFUSAL_TOO_MANY_TRIES] >= CALLERS);
}

static void expired_tickets_are_counted(void **state) {
    endure(state, "tickets", 1);
    assert_true(lobby_of(state)->refusals[REFUSAL_PASS] >= 4 * CALLERS);
    assert_int_equal(lobby_of(state)->players, 1);
}

static void guessing_passwords_is_cut_short(void **state) {
    endure(state, "passwords", 1);
    assert_int_equal(lobby_of(state)->refusals[REFUSAL_PASSWORD], ADMISSION_GUESSES);
    assert_true(lobby_of(state)->refusals[REFUSAL_TOO_MANY_TRIES] > 0);
    assert_int_equal(lobby_of(state)->players, 1);
}

int main(void) {
#define HALL_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        HALL_TEST(garbage_is_counted),
        HALL_TEST(oversized_datagrams_are_counted),
        HALL_TEST(false_fragments_are_counted),
        HALL_TEST(cookie_queries_have_a_limit_that_each_wake_forgets),
        HALL_TEST(half_open_connects_have_a_rate_and_few_slots),
        HALL_TEST(false_acknowledgements_keep_no_half_open_slot),
        HALL_TEST(input_is_held_to_the_rates_of_link_and_lobby),
        HALL_TEST(replayed_input_is_read_once),
        HALL_TEST(a_flood_of_chat_reaches_the_player_as_a_few_lines),
        HALL_TEST(asking_for_the_art_again_and_again_costs_the_seat),
        HALL_TEST(one_who_never_acknowledges_is_sent_little_and_then_dropped),
        HALL_TEST(false_acknowledgements_count_for_the_search_that_they_cause),
        HALL_TEST(messages_behind_gaps_share_one_limit),
        HALL_TEST(joining_and_leaving_disturbs_nobody),
        HALL_TEST(joining_and_leaving_cannot_end_a_paused_match),
        HALL_TEST(creating_matches_has_a_pace),
        HALL_TEST(redirects_that_nobody_follows_hold_few_seats),
        HALL_TEST(those_who_never_log_in_are_few_and_soon_dropped),
        HALL_TEST(asking_for_lists_has_a_rate),
        HALL_TEST(expired_tickets_are_counted),
        HALL_TEST(guessing_passwords_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
