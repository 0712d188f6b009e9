#include <math.h>
#include <sys/socket.h>

#include "tests/protocol/link/rig.h"

static void a_first_message_arrives_without_being_sent_again(void **state) {
    (void)state;
    Rig rig = rig_create(rig_server_options(), link_default_options());
    rig_connect(&rig, NULL);
    rig_run(&rig, 3 * RIG_STEP_SECONDS);
    rig.server.paused = true; // So that the handshake's end and the message come in one batch.
    rig_run(&rig, RIG_STEP_SECONDS);
    assert_true(rig_send(&rig.client, CHANNEL_CONTROL, 0, MESSAGE_BYTES_MAX));
    rig_run(&rig, RIG_STEP_SECONDS);
    rig.server.paused = false;
    rig_run(&rig, RIG_STEP_SECONDS);
    assert_int_equal(rig.server.messages[CHANNEL_CONTROL], 1);
    rig_destroy(&rig);
}

static void one_link_carries_many_identities_and_learns_the_servers(void **state) {
    (void)state;
    const KeyPair keys = rig_keys(9);
    LinkOptions server = rig_server_options();
    server.keys = &keys;
    Rig rig = rig_create(server, link_default_options());
    for (uint8_t i = 0; i < 2; i++) {
        const KeyPair identity = rig_keys(i);
        transport_connect_as(rig.client.transport, link_address(rig.server.link), &identity, NULL);
        rig_run(&rig, 0.1);
        const PeerInfo theirs = transport_peer_info(rig.client.transport, rig.client.peer);
        const PeerInfo ours = transport_peer_info(rig.server.transport, rig.server.peer);
        assert_true(public_key_equal(&theirs.key, &keys.public_key));
        assert_true(public_key_equal(&ours.key, &identity.public_key));
    }
    rig_destroy(&rig);
}

static void a_restarted_server_does_not_take_an_old_goodbye_for_a_new_one(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){0});
    const PeerId old = rig.client.peer;
    LinkOptions options = rig_server_options();
    options.address = link_address(rig.server.link);
    link_destroy(rig.server.link);
    // A killed server says nothing.
    for (char byte; recv(link_socket(rig.client.link), &byte, 1, MSG_DONTWAIT) > 0;) {
    }
    rig.server = (Side){0};
    Error error;
    assert_ok(link_create(&options, &rig.server.link, &error), &error);
    rig.server.transport = link_transport(rig.server.link);
    rig_run(&rig, 1);

    rig_connect(&rig, NULL);
    rig_run(&rig, 0.2);
    transport_disconnect(rig.client.transport, old, DISCONNECT_TIMED_OUT);
    rig_run(&rig, 0.2);
    assert_true(rig_send(&rig.client, CHANNEL_CONTROL, 0, 100));
    rig_run(&rig, 0.2);
    assert_int_equal(rig.server.disconnected, 0);
    assert_int_equal(rig.server.messages[CHANNEL_CONTROL], 1);
    rig_destroy(&rig);
}

static void a_crowd_is_let_in_a_few_at_a_time(void **state) {
    (void)state;
    LinkOptions client = link_default_options();
    client.max_peers = 60;
    Rig rig = rig_create(rig_server_options(), client);
    for (uint32_t i = 0; i < client.max_peers; i++) {
        rig_connect(&rig, NULL);
    }
    for (int step = 0; step < 10; step++) {
        const uint32_t before = rig.server.connected;
        rig_run(&rig, RIG_STEP_SECONDS);
        assert_in_range(rig.server.connected - before, 0, LINK_HANDSHAKES_PER_RECEIVE_MAX);
    }
    assert_int_equal(link_counters(rig.server.link).handshakes, client.max_peers);
    rig_destroy(&rig);
}

static void a_reliable_message_never_waits_long_through_heavy_loss(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){150, 30, 30, 2});
    for (uint32_t i = 0; i < 100; i++) {
        assert_true(rig_send(&rig.server, CHANNEL_CONTROL, i, 100));
        rig_run(&rig, 3);
        assert_int_equal(rig.client.messages[CHANNEL_CONTROL], i + 1);
    }
    rig_destroy(&rig);
}

static void an_idle_connection_sends_under_a_datagram_a_second(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){0});
    const LinkCounters before = link_counters(rig.server.link);
    rig_run(&rig, 30);
    const LinkCounters after = link_counters(rig.server.link);
    assert_in_range(after.datagrams_out - before.datagrams_out, 1, 25);
    assert_in_range(after.datagrams_in - before.datagrams_in, 1, 25);
    rig_destroy(&rig);
}

static void nothing_listening_is_reported_in_time(void **state) {
    (void)state;
    Rig rig = rig_create(rig_server_options(), link_default_options());
    rig.server.paused = true;
    const PeerId peer = rig_connect(&rig, &rig);
    rig_run(&rig, LINK_CONNECT_SECONDS - 1);
    assert_int_equal(rig.client.disconnected, 0);
    rig_run(&rig, 1);
    assert_int_equal(rig.client.disconnected, 1);
    assert_int_equal(rig.client.ending.reason, DISCONNECT_NO_ANSWER);
    assert_true(rig.client.ending.peer == peer && rig.client.ending.context == &rig);
    rig_destroy(&rig);
}

static void another_version_is_named(void **state) {
    (void)state;
    LinkOptions server = rig_server_options();
    server.version = 77;
    Rig rig = rig_create(server, link_default_options());
    rig_connect(&rig, NULL);
    rig_run(&rig, 0.1);
    assert_int_equal(rig.client.ending.reason, DISCONNECT_OTHER_VERSION);
    assert_int_equal(rig.client.ending.version, 77);
    assert_int_equal(rig.server.connected, 0);
    rig_destroy(&rig);
}

static void a_port_in_use_is_named(void **state) {
    (void)state;
    Rig rig = rig_create(rig_server_options(), link_default_options());
    LinkOptions options = rig_server_options();
    options.address = link_address(rig.server.link);
    Link *second;
    Error error;
    assert_int_equal(link_create(&options, &second, &error), STATUS_FULL);
    assert_contains(error.message, "is in use");
    rig_destroy(&rig);
}

static Side crowd(LinkOptions server, uint32_t clients, uint32_t expected) {
    LinkOptions client = link_default_options();
    client.max_peers = clients;
    Rig rig = rig_create(server, client);
    for (uint32_t i = 0; i < clients; i++) {
        assert_true(rig_connect(&rig, NULL));
    }
    rig_run(&rig, 1);
    assert_int_equal(rig.server.connected, expected);
    assert_int_equal(rig.client.disconnected, clients - expected);
    rig_destroy(&rig);
    return rig.client;
}

static void limits_refuse_with_a_reason_and_spare_loopback(void **state) {
    (void)state;
    LinkOptions server = rig_server_options();
    assert_int_equal(crowd(server, 110, 100).ending.reason, DISCONNECT_SERVER_FULL);
    server.max_per_address = 3;
    crowd(server, 20, 20);
    server.limits_loopback = true;
    assert_int_equal(crowd(server, 20, 3).ending.reason, DISCONNECT_ADDRESS_LIMIT);
}

static void everyone_connects_through_heavy_loss(void **state) {
    (void)state;
    LinkOptions client = link_default_options();
    client.max_peers = 100;
    client.impairment = (Impairment){150, 30, 30, 1};
    Rig rig = rig_create(rig_server_options(), client);
    for (uint32_t i = 0; i < client.max_peers; i++) {
        rig_connect(&rig, NULL);
    }
    rig_run(&rig, LINK_CONNECT_SECONDS);
    assert_int_equal(rig.client.connected, client.max_peers);
    rig_run(&rig, 1);
    assert_int_equal(rig.server.connected, client.max_peers);
    rig_destroy(&rig);
}

static void reliable_messages_and_the_reason_survive_a_poor_network(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Rig rig = rig_create_connected((Impairment){150, 30, 5, seed});
        for (uint32_t i = 0; i < 50; i++) {
            assert_true(rig_send(&rig.server, CHANNEL_CONTROL, i, MESSAGE_BYTES_MAX));
        }
        transport_disconnect(rig.server.transport, rig.server.peer, DISCONNECT_REFUSED);
        assert_false(rig_send(&rig.server, CHANNEL_CONTROL, 0, 4));
        assert_true(link_is_closing(rig.server.link));
        rig_run(&rig, 6);
        assert_int_equal(rig.client.messages_at_disconnect, 50);
        assert_int_equal(rig.client.out_of_order, 0);
        assert_int_equal(rig.client.ending.reason, DISCONNECT_REFUSED);
        assert_int_equal(rig.server.disconnected, 0);
        assert_true(isinf(link_next_deadline(rig.server.link)));
        rig_destroy(&rig);
    }
}

static void impairment_is_what_was_asked_and_the_throttle_adds_no_loss(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){150, 30, 10, 1});
    for (uint32_t i = 0; i < 3000; i++) {
        assert_true(rig_send(&rig.server, CHANNEL_SNAPSHOT, i, MESSAGE_BYTES_MAX));
        assert_true(rig_send(&rig.client, CHANNEL_INPUT, i, 20));
        rig_run(&rig, RIG_STEP_SECONDS);
    }
    rig_run(&rig, 1);
    assert_in_range(rig.client.messages[CHANNEL_SNAPSHOT], 2630, 2770);
    assert_in_range(rig.server.messages[CHANNEL_INPUT], 2630, 2770);
    assert_near(transport_peer_info(rig.client.transport, rig.client.peer).round_trip_seconds, 0.2,
                0.03);
    rig_destroy(&rig);
}

static void steady_play_costs_few_datagrams_beyond_its_messages(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){0});
    const LinkCounters before = link_counters(rig.server.link);
    for (uint32_t i = 0; i < 1000; i++) {
        rig_send(&rig.server, CHANNEL_SNAPSHOT, i, 200);
        rig_send(&rig.client, CHANNEL_INPUT, i, 20);
        rig_run(&rig, 0.03);
    }
    const LinkCounters after = link_counters(rig.server.link);
    assert_in_range(after.datagrams_out - before.datagrams_out, 1000, 1020);
    assert_in_range(after.datagrams_in - before.datagrams_in, 1000, 1020);
    rig_destroy(&rig);
}

static void peers_served_in_turn_still_get_one_datagram_each(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){0});
    const PeerId first = rig.server.peer;
    rig_connect(&rig, NULL);
    rig_run(&rig, 0.1);
    const PeerId peers[] = {first, rig.server.peer};
    const uint64_t before = link_counters(rig.server.link).datagrams_out;
    for (int i = 0; i < 6; i++) {
        assert_true(transport_send(rig.server.transport, peers[i % 2], CHANNEL_SNAPSHOT, "x", 1));
    }
    transport_flush(rig.server.transport, rig.now);
    assert_int_equal(link_counters(rig.server.link).datagrams_out - before, 2);
    rig_run(&rig, RIG_STEP_SECONDS);
    assert_int_equal(rig.client.messages[CHANNEL_SNAPSHOT], 6);
    rig_destroy(&rig);
}

// Enough for every 16-bit number on the wire to wrap, with pings among them.
static void no_unreliable_message_is_lost_on_a_perfect_network(void **state) {
    (void)state;
    enum { COUNT = 70000 };
    Rig rig = rig_create_connected((Impairment){0});
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_true(rig_send(&rig.client, CHANNEL_INPUT, i, 4 + i % 50));
        assert_true(rig_send(&rig.server, CHANNEL_SNAPSHOT, i, 4 + i % 50));
        rig_run(&rig, i % 8 == 7 ? RIG_STEP_SECONDS : 0);
    }
    rig_run(&rig, 0.1);
    assert_int_equal(rig.server.messages[CHANNEL_INPUT], COUNT);
    assert_int_equal(rig.client.messages[CHANNEL_SNAPSHOT], COUNT);
    rig_destroy(&rig);
}

static void one_receive_drains_more_than_enet_reads_at_once(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){0});
    // Small enough for the default socket buffer of any Linux.
    for (uint32_t i = 0; i < 300; i++) {
        rig_send(&rig.client, CHANNEL_INPUT, i, 20);
        transport_flush(rig.client.transport, rig.now);
    }
    rig_run(&rig, RIG_STEP_SECONDS);
    assert_int_equal(rig.server.messages[CHANNEL_INPUT], 300);
    rig_destroy(&rig);
}

static void a_quiet_peer_stays_and_a_silent_one_goes(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){0});
    rig_run(&rig, 3 * LINK_SILENCE_SECONDS);
    rig.client.paused = true;
    rig_run(&rig, LINK_SILENCE_SECONDS - 3);
    assert_int_equal(rig.server.disconnected + rig.client.disconnected, 0);
    rig_run(&rig, 3.5);
    assert_int_equal(rig.server.disconnected, 1);
    assert_int_equal(rig.server.ending.reason, DISCONNECT_TIMED_OUT);
    rig_destroy(&rig);
}

static void a_peer_that_never_acknowledges_is_dropped_at_the_cap(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){0});
    uint32_t queued = 0;
    while (rig_send(&rig.server, CHANNEL_DOWNLOAD, queued, 1000)) {
        assert_in_range(++queued, 1, LINK_RELIABLE_BYTES_MAX / 1000);
    }
    assert_true(queued > LINK_RELIABLE_BYTES_MAX / 2000);
    rig_run(&rig, 0.1);
    assert_int_equal(rig.server.ending.reason, DISCONNECT_TOO_SLOW);
    assert_int_equal(rig.client.ending.reason, DISCONNECT_TOO_SLOW);
    rig_destroy(&rig);
}

static void an_old_id_stays_dead_and_a_closed_link_says_goodbye(void **state) {
    (void)state;
    Rig rig = rig_create_connected((Impairment){0});
    const PeerId old = rig.server.peer;
    transport_disconnect(rig.client.transport, rig.client.peer, DISCONNECT_LEFT);
    rig_run(&rig, 1);
    rig_connect(&rig, NULL);
    rig_run(&rig, 1);
    assert_int_equal(rig.server.connected, 2);
    assert_false(transport_send(rig.server.transport, old, CHANNEL_CONTROL, "x", 1));
    link_destroy(rig.server.link);
    rig.server = (Side){.paused = true};
    rig_run(&rig, 0.1);
    assert_int_equal(rig.client.ending.reason, DISCONNECT_SHUTDOWN);
    rig_destroy(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_message_arrives_without_being_sent_again),
        cmocka_unit_test(one_link_carries_many_identities_and_learns_the_servers),
        cmocka_unit_test(a_restarted_server_does_not_take_an_old_goodbye_for_a_new_one),
        cmocka_unit_test(a_crowd_is_let_in_a_few_at_a_time),
        cmocka_unit_test(a_reliable_message_never_waits_long_through_heavy_loss),
        cmocka_unit_test(an_idle_connection_sends_under_a_datagram_a_second),
        cmocka_unit_test(nothing_listening_is_reported_in_time),
        cmocka_unit_test(another_version_is_named),
        cmocka_unit_test(a_port_in_use_is_named),
        cmocka_unit_test(limits_refuse_with_a_reason_and_spare_loopback),
        cmocka_unit_test(everyone_connects_through_heavy_loss),
        cmocka_unit_test(reliable_messages_and_the_reason_survive_a_poor_network),
        cmocka_unit_test(impairment_is_what_was_asked_and_the_throttle_adds_no_loss),
        cmocka_unit_test(steady_play_costs_few_datagrams_beyond_its_messages),
        cmocka_unit_test(peers_served_in_turn_still_get_one_datagram_each),
        cmocka_unit_test(no_unreliable_message_is_lost_on_a_perfect_network),
        cmocka_unit_test(one_receive_drains_more_than_enet_reads_at_once),
        cmocka_unit_test(a_quiet_peer_stays_and_a_silent_one_goes),
        cmocka_unit_test(a_peer_that_never_acknowledges_is_dropped_at_the_cap),
        cmocka_unit_test(an_old_id_stays_dead_and_a_closed_link_says_goodbye),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
