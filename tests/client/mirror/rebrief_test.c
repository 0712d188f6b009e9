// A game that changes under the connection, with a server that is worked by hand.
#include "client/mirror/connection.h"
#include "tests/support/network.h"
#include "tests/support/testing.h"

static const Address ADDRESS = {ADDRESS_LOOPBACK, 7000};

typedef struct {
    Network *network;
    Transport *server, *client;
    PeerId peer;
    Connection *connection;
    double now;
    uint32_t heard[64]; // Control messages that reached the server, by kind.
    uint32_t unknown_kind;
} Fixture;

static void settle(Fixture *fixture) {
    for (int i = 0; i < 10; i++) {
        const double now = fixture->now += 0.02;
        transport_receive(fixture->server, now);
        for (TransportEvent event; transport_next(fixture->server, &event);) {
            fixture->peer = event.peer;
            if (event.kind == TRANSPORT_MESSAGE && event.channel == CHANNEL_CONTROL) {
                fixture->heard[event.bytes[1] % COUNT_OF(fixture->heard)]++;
            }
        }
        transport_flush(fixture->server, now);
        transport_receive(fixture->client, now);
        for (TransportEvent event; transport_next(fixture->client, &event);) {
            connection_handle(event.context, &event, now);
        }
        connection_ready(fixture->connection, now);
        connection_advance(fixture->connection, now);
        transport_flush(fixture->client, now);
    }
}

static const char *name_texture(const void *name, uint32_t texture) {
    (void)texture;
    return name;
}

// The game's title is also its one texture.
static void brief(Fixture *fixture, const char *title) {
    Welcome welcome = {.match_id = 1,
                       .texture_count = 1,
                       .game = {.name = "game",
                                .width = 1,
                                .height = 1,
                                .max_players = 1,
                                .tick_rate = 60,
                                .ticks_per_snapshot = 2}};
    snprintf(welcome.game.title, sizeof welcome.game.title, "%s", title);
    message_send_welcome(fixture->server, fixture->peer, &welcome, name_texture, title);
    settle(fixture);
    message_send_seated(fixture->server, fixture->peer, (Seated){.player_id = 7});
    settle(fixture);
}

static void send_snapshot(Fixture *fixture, uint32_t number, uint32_t tick) {
    uint8_t bytes[MESSAGE_BYTES_MAX], none[1];
    Writer writer = writer_into(bytes, sizeof bytes);
    const Writer entries = writer_into(none, sizeof none);
    snapshot_encode(&writer, &(SnapshotHeader){.number = number, .tick = tick}, &entries, 0);
    transport_send(fixture->server, fixture->peer, CHANNEL_SNAPSHOT, bytes, writer.size);
    settle(fixture);
}

static int set_up(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    fixture->network = network_create(1);
    fixture->server = network_listen(fixture->network, ADDRESS);
    fixture->client = network_client(fixture->network);
    const ConnectionOptions options = {.transport = fixture->client, .server = ADDRESS};
    Error error;
    assert_ok(connection_create(&options, 0, &fixture->connection, &error), &error);
    settle(fixture);
    brief(fixture, "old");
    send_snapshot(fixture, 1, 600);
    assert_int_equal(connection_state(fixture->connection), CONNECTION_PLAYING);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    connection_destroy(fixture->connection);
    network_destroy(fixture->network);
    test_free(fixture);
    return 0;
}

static void assert_showing(const Fixture *fixture, const char *title, uint32_t tick) {
    assert_int_equal(connection_state(fixture->connection), CONNECTION_PLAYING);
    assert_string_equal(connection_game(fixture->connection)->title, title);
    assert_string_equal(connection_texture_name(fixture->connection, 1), title);
    assert_near(connection_tick(fixture->connection), tick, 7);
    assert_int_equal(connection_stats(fixture->connection).bad_messages, 0);
}

static void names_change_only_with_the_scene_that_uses_them(void **state) {
    Fixture *fixture = *state;
    const uint32_t edition = connection_edition(fixture->connection);
    notice_send_rebrief(fixture->server, fixture->peer, (Rebrief){1, REBRIEF_RESTARTED, 10});
    settle(fixture);
    assert_int_equal(fixture->heard[MESSAGE_REBRIEF], 1);
    send_snapshot(fixture, 8, 700); // Both are stragglers.
    brief(fixture, "new");
    send_snapshot(fixture, 9, 702);
    assert_showing(fixture, "old", 600);
    assert_int_equal(connection_edition(fixture->connection), edition);

    send_snapshot(fixture, 10, 20);

    assert_showing(fixture, "new", 20);
    assert_int_equal(fixture->heard[MESSAGE_READY], 2);
    assert_int_equal(connection_edition(fixture->connection), edition + 1);
    assert_int_equal(connection_rebriefs(fixture->connection), 1);
    assert_int_equal(connection_rebrief_cause(fixture->connection), REBRIEF_RESTARTED);
    assert_int_equal(mirror_stats(connection_mirror(fixture->connection)).datagrams_lost, 0);
}

static void a_second_save_may_overtake_the_first(void **state) {
    Fixture *fixture = *state;
    notice_send_rebrief(fixture->server, fixture->peer, (Rebrief){1, REBRIEF_RELOADED, 2});
    brief(fixture, "skipped");
    notice_send_rebrief(fixture->server, fixture->peer, (Rebrief){2, REBRIEF_RELOADED, 3});
    brief(fixture, "last");
    send_snapshot(fixture, 3, 640);
    assert_showing(fixture, "last", 640);
}

static void an_error_stops_the_clock_until_the_next_briefing(void **state) {
    Fixture *fixture = *state;
    const Notice notice = notice_make(NOTICE_RUN_ERROR, "game.lua:12: no\nin update");
    notice_send(fixture->server, fixture->peer, &notice);
    settle(fixture);
    assert_int_equal(connection_notice(fixture->connection)->line, 12);
    assert_string_equal(connection_notice(fixture->connection)->text, notice.text);
    assert_true(connection_tick(fixture->connection) == 600);

    notice_send_rebrief(fixture->server, fixture->peer, (Rebrief){1, REBRIEF_RELOADED, 2});
    brief(fixture, "mended");
    send_snapshot(fixture, 2, 602);

    assert_int_equal(connection_notice(fixture->connection)->kind, NOTICE_NONE);
    assert_true(connection_tick(fixture->connection) > 602);
}

static void note_kind(void *context, uint32_t kind, Reader *reader) {
    (void)reader;
    ((Fixture *)context)->unknown_kind = kind;
}

static void other_modules_have_control_messages_of_their_own(void **state) {
    Fixture *fixture = *state;
    const uint8_t message[] = {0x91, 60};
    connection_set_control_handler(fixture->connection, note_kind, fixture);
    assert_true(connection_send_control(fixture->connection, message, sizeof message));
    transport_send(fixture->server, fixture->peer, CHANNEL_CONTROL, message, sizeof message);
    settle(fixture);
    assert_int_equal(fixture->heard[60], 1);
    assert_int_equal(fixture->unknown_kind, 60);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(names_change_only_with_the_scene_that_uses_them),
        TEST(a_second_save_may_overtake_the_first),
        TEST(an_error_stops_the_clock_until_the_next_briefing),
        TEST(other_modules_have_control_messages_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
