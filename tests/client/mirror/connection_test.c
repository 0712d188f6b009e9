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
    double now, time_limit;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    fixture->time_limit = 5;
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
        assert_true(now < fixture->time_limit);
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

static void must_not_be_greeted(Transport *server, PeerId peer, const Hello *hello) {
    (void)server, (void)peer, (void)hello;
    fail_msg("a hello went to a server that was not trusted");
}

static void expect_distrust(Fixture *fixture, Answer *first, Address address, uint32_t key) {
    Error text;
    error_format(&text, "cannot join %s: %s", address_text(address).text, LINE_WRONG_KEY_TEXT);
    expect_failure(fixture, first, must_not_be_greeted, text.message);
    serve(fixture->servers[0], must_not_be_greeted, fixture->now + 1);
    serve(fixture->servers[1], must_not_be_greeted, fixture->now + 1);
    assert_true(connection_distrusts_server(fixture->connection));
    const KeyPair shown = network_keys(key);
    assert_true(public_key_equal(connection_server_key(fixture->connection), &shown.public_key));
}

static void start_again(Fixture *fixture, ConnectionOptions options) {
    connection_destroy(fixture->connection);
    options.transport = fixture->client;
    options.server = FIRST;
    Error error;
    assert_ok(connection_create(&options, fixture->now, &fixture->connection, &error), &error);
}

static bool trust_nobody(void *context, const PublicKey *key) {
    (void)key;
    ++*(int *)context;
    return false;
}

static void password_never_goes_to_a_server_whose_key_is_not_accepted(void **state) {
    int checks = 0;
    start_again(*state, (ConnectionOptions){.password = "sesame",
                                            .check_server = trust_nobody,
                                            .check_context = &checks});
    expect_distrust(*state, must_not_be_greeted, FIRST, 1);
    assert_int_equal(checks, 1);
}

static void server_must_have_the_key_that_was_asked_for(void **state) {
    const KeyPair other = network_keys(2);
    start_again(*state, (ConnectionOptions){.server_key = &other.public_key});
    expect_distrust(*state, must_not_be_greeted, FIRST, 1);
}

static void rekey_second(Fixture *fixture) {
    const KeyPair keys = network_keys(2);
    network_set_keys(fixture->servers[1], &keys);
}

static void redirect_without_a_key_must_lead_to_the_same_one(void **state) {
    rekey_second(*state);
    expect_distrust(*state, redirect_to_second, SECOND, 2);
}

static void redirect_with_key(Transport *server, PeerId peer, const Hello *hello) {
    (void)hello;
    Redirect redirect = {.address = SECOND, .has_key = true, .ticket = {3, "xyz"}};
    const KeyPair keys = network_keys(2);
    memcpy(redirect.key, keys.public_key.bytes, sizeof redirect.key);
    message_send_redirect(server, peer, &redirect);
}

static void redirect_vouches_for_the_key_that_it_names(void **state) {
    rekey_second(*state);
    expect_failure(*state, redirect_with_key, refuse_with_ticket,
                   "cannot join 127.0.0.2:7001: shown xyz");
}

static void redirect_vouches_for_no_other_key(void **state) {
    expect_distrust(*state, redirect_with_key, SECOND, 1);
}

static void redirect_after_the_welcome(Transport *server, PeerId peer, const Hello *hello) {
    welcome_only(server, peer, hello);
    redirect_to_second(server, peer, hello);
}

static void welcome_to_another_game(Transport *server, PeerId peer, const Hello *hello) {
    (void)hello;
    const GameInfo game = {.name = "other",
                           .width = 1,
                           .height = 1,
                           .max_players = 1,
                           .tick_rate = 60,
                           .ticks_per_snapshot = 2};
    message_send_welcome(server, peer, &(Welcome){.match_id = 1, .game = game}, NULL, NULL);
}

static void loaded_art_is_never_used_for_another_game(void **state) {
    Fixture *fixture = *state;
    expect_failure(fixture, redirect_after_the_welcome, welcome_to_another_game,
                   "disconnected from 127.0.0.2:7001: the game has changed there; join it again");
    assert_string_equal(connection_game(fixture->connection)->name, "game");
}

static void redirect_to_a_lost_worker(Transport *server, PeerId peer, const Hello *hello) {
    if (hello->ticket.size > 0) {
        refuse_with_ticket(server, peer, hello);
        return;
    }
    welcome_only(server, peer, hello);
    const Redirect redirect = {.address = {ADDRESS_ANY, 7009}, .ticket = {4, "back"}};
    message_send_redirect(server, peer, &redirect);
}

static void worker_that_is_gone_is_given_up_for_the_first_address(void **state) {
    Fixture *fixture = *state;
    fixture->time_limit = 6;
    expect_failure(fixture, redirect_to_a_lost_worker, NULL,
                   "cannot return to 127.0.0.1:7000: shown back");
}

static void move_to_another_server(Transport *server, PeerId peer, const Hello *hello) {
    assert_int_equal(hello->ticket.size, 0); // The client never comes back here.
    welcome_only(server, peer, hello);
    redirect_with_key(server, peer, hello);
}

static void stop_at_once(Transport *server, PeerId peer, const Hello *hello) {
    (void)hello;
    transport_disconnect(server, peer, DISCONNECT_SHUTDOWN);
}

static void new_server_is_called_again_while_it_restarts(void **state) {
    Fixture *fixture = *state;
    fixture->time_limit = 11;
    rekey_second(fixture);
    expect_failure(fixture, move_to_another_server, stop_at_once,
                   "disconnected from 127.0.0.2:7001: the server stopped answering");
    assert_true(fixture->now > 10);
}

static void refuse_as_full(Transport *server, PeerId peer, const Hello *hello) {
    (void)hello;
    message_send_refusal(server, peer, &(Refusal){REFUSAL_MATCH_FULL, "no seat"});
}

static void refer_once(Transport *server, PeerId peer, const Hello *hello) {
    (hello->ticket.size > 0 ? refuse_with_ticket : redirect_to_second)(server, peer, hello);
}

static void gateway_is_shown_the_ticket_that_was_refused(void **state) {
    expect_failure(*state, refer_once, refuse_as_full, "cannot join 127.0.0.1:7000: shown abc");
}

static void gateway_is_shown_the_ticket_of_a_server_that_is_gone(void **state) {
    Fixture *fixture = *state;
    fixture->time_limit = 6;
    expect_failure(fixture, refer_once, NULL, "cannot join 127.0.0.1:7000: shown abc");
}

static void returns_to_the_gateway_are_spaced_and_counted(void **state) {
    Fixture *fixture = *state;
    expect_failure(fixture, redirect_to_second, refuse_as_full,
                   "cannot join 127.0.0.2:7001: no seat");
    assert_int_equal(connection_stats(fixture->connection).returns, CONNECTION_RETURNS_MAX);
    assert_int_equal(connection_refusal(fixture->connection), REFUSAL_MATCH_FULL);
    assert_true(fixture->now > 2.5);
}

static void gateway_has_the_last_word(void **state) {
    Fixture *fixture = *state;
    expect_failure(fixture, refuse_as_full, NULL, "cannot join 127.0.0.1:7000: no seat");
    assert_int_equal(connection_stats(fixture->connection).returns, 0);
}

static void password_that_does_not_fit_is_refused_whole(void **state) {
    Fixture *fixture = *state;
    char password[MESSAGE_PASSWORD_BYTES + 1] = {0};
    memset(password, 'x', MESSAGE_PASSWORD_BYTES);
    const ConnectionOptions options = {.transport = fixture->client, .password = password};
    Connection *connection;
    Error error;
    assert_int_equal(connection_create(&options, 0, &connection, &error), STATUS_INVALID);
    assert_string_equal(error.message, "a password has at most 127 bytes, not 128");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(redirect_leads_to_another_host_with_its_ticket),
        TEST(endless_redirects_are_given_up),
        TEST(server_that_ignores_the_hello_is_given_up),
        TEST(server_that_gives_no_seat_is_given_up),
        TEST(impossible_welcome_gives_no_game),
        TEST(password_never_goes_to_a_server_whose_key_is_not_accepted),
        TEST(server_must_have_the_key_that_was_asked_for),
        TEST(redirect_without_a_key_must_lead_to_the_same_one),
        TEST(redirect_vouches_for_the_key_that_it_names),
        TEST(redirect_vouches_for_no_other_key),
        TEST(loaded_art_is_never_used_for_another_game),
        TEST(worker_that_is_gone_is_given_up_for_the_first_address),
        TEST(new_server_is_called_again_while_it_restarts),
        TEST(gateway_is_shown_the_ticket_that_was_refused),
        TEST(gateway_is_shown_the_ticket_of_a_server_that_is_gone),
        TEST(returns_to_the_gateway_are_spaced_and_counted),
        TEST(gateway_has_the_last_word),
        TEST(password_that_does_not_fit_is_refused_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
