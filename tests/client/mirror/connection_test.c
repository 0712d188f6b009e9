// The connection against servers that misbehave. tests/server/host/ tries it on the real one.
#include "client/mirror/connection.h"

#include "protocol/message.h"
#include "tests/support/network.h"
#include "tests/support/testing.h"

static const Address FIRST = {ADDRESS_LOOPBACK, 7000};
static const Address SECOND = {ADDRESS_LOOPBACK + 1, 7001};

typedef void Answer(Transport *server, PeerId peer, const Hello *hello);

typedef struct {
    Network *network;
    Transport *servers[2];
    Transport *client;
    Connection *connection;
    double now;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    fixture->network = network_create(1);
    fixture->servers[0] = network_listen(fixture->network, FIRST);
    fixture->servers[1] = network_listen(fixture->network, SECOND);
    const KeyPair keys = network_keys(1);
    network_set_keys(fixture->servers[0], &keys);
    network_set_keys(fixture->servers[1], &keys);
    fixture->client = network_client(fixture->network);
    const ConnectionOptions options = {.transport = fixture->client, .server = FIRST};
    Error error;
    assert_ok(connection_create(&options, 0, &fixture->connection, &error), &error);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    connection_destroy(fixture->connection);
    network_destroy(fixture->network);
    test_free(fixture);
    return 0;
}

static void serve(Transport *server, Answer *answer, double now) {
    transport_receive(server, now);
    for (TransportEvent event; transport_next(server, &event);) {
        if (answer && event.kind == TRANSPORT_MESSAGE && event.bytes[1] == MESSAGE_HELLO) {
            Unpacker unpacker = {0};
            bool failed = false;
            uint32_t kind;
            Hello hello;
            Reader reader = message_open(&unpacker, event.bytes, event.size, &kind, &failed);
            message_read_hello(&reader, &hello);
            reader_free_unpacker(&unpacker);
            answer(server, event.peer, &hello);
        }
    }
    transport_flush(server, now);
}

static void expect_failure(Fixture *fixture, Answer *first, Answer *second, const char *message) {
    while (connection_state(fixture->connection) != CONNECTION_FAILED) {
        const double now = fixture->now += 0.02;
        assert_true(now < 5);
        serve(fixture->servers[0], first, now);
        serve(fixture->servers[1], second, now);
        transport_receive(fixture->client, now);
        for (TransportEvent event; transport_next(fixture->client, &event);) {
            connection_handle(event.context, &event, now);
        }
        connection_ready(fixture->connection, now);
        connection_advance(fixture->connection, now);
        transport_flush(fixture->client, now);
    }
    assert_string_equal(connection_message(fixture->connection), message);
}

static void redirect_to_second(Transport *server, PeerId peer, const Hello *hello) {
    (void)hello;
    message_send_redirect(server, peer, &(Redirect){.address = SECOND, .ticket = {3, "abc"}});
}

static void refuse_with_ticket(Transport *server, PeerId peer, const Hello *hello) {
    Refusal refusal = {0};
    snprintf(refusal.text, sizeof refusal.text, "shown %.*s", (int)hello->ticket.size % 100,
             (const char *)hello->ticket.bytes);
    message_send_refusal(server, peer, &refusal);
}

static void welcome_only(Transport *server, PeerId peer, const Hello *hello) {
    (void)hello;
    const GameInfo game = {.name = "game",
                           .width = 1,
                           .height = 1,
                           .max_players = 1,
                           .tick_rate = 60,
                           .ticks_per_snapshot = 2};
    const uint8_t from_a_later_version[] = {0x91, 99};
    transport_send(server, peer, CHANNEL_CONTROL, from_a_later_version, 2);
    message_send_welcome(server, peer, &(Welcome){.match_id = 1, .game = game}, NULL, NULL);
}

static void welcome_with_no_tick_rate(Transport *server, PeerId peer, const Hello *hello) {
    (void)hello;
    const GameInfo game = {
        .name = "game", .width = 1, .height = 1, .max_players = 1, .ticks_per_snapshot = 2};
    message_send_welcome(server, peer, &(Welcome){.match_id = 1, .game = game}, NULL, NULL);
}

static void redirect_leads_to_another_host_with_its_ticket(void **state) {
    expect_failure(*state, redirect_to_second, refuse_with_ticket,
                   "cannot join 127.0.0.2:7001: shown abc");
}

static void endless_redirects_are_given_up(void **state) {
    expect_failure(*state, redirect_to_second, redirect_to_second,
                   "cannot join 127.0.0.2:7001: redirected more than 4 times");
}

static void server_that_ignores_the_hello_is_given_up(void **state) {
    expect_failure(*state, NULL, NULL, "cannot join 127.0.0.1:7000: the server stopped answering");
}

static void server_that_gives_no_seat_is_given_up(void **state) {
    expect_failure(*state, welcome_only, NULL,
                   "disconnected from 127.0.0.1:7000: the server stopped answering");
}

static void impossible_welcome_gives_no_game(void **state) {
    Fixture *fixture = *state;
    expect_failure(fixture, welcome_with_no_tick_rate, NULL,
                   "127.0.0.1:7000 sent a message that this client cannot use");
    assert_null(connection_game(fixture->connection));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(redirect_leads_to_another_host_with_its_ticket),
        TEST(endless_redirects_are_given_up),
        TEST(server_that_ignores_the_hello_is_given_up),
        TEST(server_that_gives_no_seat_is_given_up),
        TEST(impossible_welcome_gives_no_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
