// Workers on their own threads, and clients on this one, over loopback.
#include "server/service/service.h"

#include <uv.h>

#include "client/mirror/connection.h"
#include "protocol/link/link.h"
#include "tests/support/testing.h"

enum { CLIENTS = 6, PATIENCE_SECONDS = 60 };

typedef struct {
    Game *game;
    Service *service;
    Link *link;
    Connection *clients[CLIENTS];
    uint32_t count;
} Fixture;

static double seconds_now(void) {
    return (double)uv_hrtime() * 1e-9;
}

static int set_up(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    assert_that(fixture);
    *state = fixture;
    Error error;
    assert_ok(game_load("games/arena", &fixture->game, &error), &error);
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&fixture->game;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.workers = 3;
    options.bots = 2;
    options.load_limit = 0; // A busy machine is no reason to refuse.
    assert_ok(service_start(&options, &fixture->service, &error), &error);
    LinkOptions link = link_default_options();
    link.address.host = ADDRESS_LOOPBACK;
    link.max_peers = 2 * CLIENTS;
    assert_ok(link_create(&link, &fixture->link, &error), &error);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    for (uint32_t i = 0; i < fixture->count; i++) {
        connection_destroy(fixture->clients[i]);
    }
    link_destroy(fixture->link);
    service_stop(fixture->service);
    game_destroy(fixture->game);
    free(fixture);
    return 0;
}

// A match id of zero makes a new match.
static void join(Fixture *fixture, uint32_t match_id) {
    const ConnectionOptions options = {.transport = link_transport(fixture->link),
                                       .server = service_address(fixture->service),
                                       .match_id = match_id,
                                       .new_match = match_id == 0};
    Error error;
    assert_ok(
        connection_create(&options, seconds_now(), &fixture->clients[fixture->count++], &error),
        &error);
}

static void play_until_all(Fixture *fixture, bool (*is_done)(const Connection *)) {
    Transport *transport = link_transport(fixture->link);
    const double deadline = seconds_now() + PATIENCE_SECONDS;
    for (uint32_t done = 0; done < fixture->count; uv_sleep(2)) {
        const double now = seconds_now();
        assert_true(now < deadline);
        transport_receive(transport, now);
        for (TransportEvent event; transport_next(transport, &event);) {
            connection_handle(event.context, &event, now);
        }
        done = 0;
        for (uint32_t i = 0; i < fixture->count; i++) {
            Connection *client = fixture->clients[i];
            connection_ready(client, now);
            connection_advance(client, now);
            if (connection_state(client) == CONNECTION_FAILED) {
                fail_msg("%s", connection_message(client));
            }
            done += is_done(client);
        }
        transport_flush(transport, now);
    }
}

static bool has_played(const Connection *client) {
    return connection_stats(client).snapshots >= 10;
}

static bool has_ended(const Connection *client) {
    return connection_state(client) == CONNECTION_ENDED;
}

static void matches_spread_over_workers_and_a_stop_tells_everyone(void **state) {
    Fixture *fixture = *state;
    for (int i = 0; i < CLIENTS / 2; i++) {
        join(fixture, 0);
    }
    play_until_all(fixture, has_played);
    for (int i = 0; i < CLIENTS / 2; i++) {
        join(fixture, connection_match_id(fixture->clients[i]));
    }
    play_until_all(fixture, has_played);
    uint32_t redirects = 0;
    for (int i = 0; i < CLIENTS; i++) {
        Connection *client = fixture->clients[i];
        assert_int_equal(connection_match_id(client),
                         connection_match_id(fixture->clients[i % (CLIENTS / 2)]));
        assert_true(mirror_stats(connection_mirror(client)).nodes > 120);
        assert_int_equal(mirror_stats(connection_mirror(client)).mismatches, 0);
        redirects += connection_stats(client).redirects;
    }
    assert_int_equal(redirects, 4); // Two of the three matches are not on the first worker.

    const ServiceTotals totals = service_stop(fixture->service);
    fixture->service = NULL;
    assert_int_equal(totals.matches, CLIENTS / 2);
    assert_int_equal(totals.redirects, redirects);
    play_until_all(fixture, has_ended);
    assert_contains(connection_message(fixture->clients[CLIENTS - 1]), "the server was stopped");
}

static void a_taken_port_among_the_workers_is_named(void **state) {
    Fixture *fixture = *state;
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&fixture->game;
    options.game_count = 1;
    options.address = service_address(fixture->service);
    options.address.port += 2;
    Service *second;
    Error error;
    assert_int_equal(service_start(&options, &second, &error), STATUS_FULL);
    assert_contains(error.message, address_text(options.address).text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(matches_spread_over_workers_and_a_stop_tells_everyone,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_taken_port_among_the_workers_is_named, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
