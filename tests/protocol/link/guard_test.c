// A stock ENet client, and plain datagrams, against a listening link.
#include <math.h>
#include <string.h>

#include "protocol/link/cookie.h"
#include "protocol/link/handshake.h"
#include "protocol/link/port.h"
#include "shared/base/random.h"
#include "tests/protocol/link/rig.h"

typedef struct {
    Rig rig;
    ENetHost *host;
    ENetAddress server;
    ENetPacket *received; // The last.
    Cipher cipher;
    uint8_t proof[HANDSHAKE_PROOF_BYTES];
} Stock;

static size_t answer_with_30_bytes(void *context, const uint8_t *request, size_t size,
                                   uint8_t *reply) {
    assert_true(context && size > 2);
    memset(reply, request[2], 30);
    return 30;
}

static int set_up(void **state) {
    Stock *stock = calloc(1, sizeof *stock);
    assert_that(stock);
    LinkOptions options = rig_server_options();
    options.answer_query = answer_with_30_bytes;
    options.query_context = stock;
    stock->rig = rig_create(options, link_default_options());
    stock->host = enet_host_create(&(ENetAddress){htonl(ADDRESS_LOOPBACK), 0}, 1, 0, 0, 0);
    stock->server = port_to_enet(link_address(stock->rig.server.link));
    *state = stock;
    return 0;
}

static int tear_down(void **state) {
    Stock *stock = *state;
    enet_packet_destroy(stock->received);
    enet_host_destroy(stock->host);
    rig_destroy(&stock->rig);
    free(stock);
    return 0;
}

static void send_raw(Stock *stock, void *bytes, size_t size) {
    enet_socket_send(stock->host->socket, &stock->server, &(ENetBuffer){bytes, size}, 1);
}

// The size of the answer to a query cut to `size` bytes.
static int ask(Stock *stock, size_t size, CookieMessage *reply) {
    uint8_t bytes[64] = {0};
    cookie_encode(&(CookieMessage){.nonce = 42}, bytes);
    send_raw(stock, bytes, size);
    rig_run(&stock->rig, RIG_STEP_SECONDS);
    const int answer = enet_socket_receive(stock->host->socket, &(ENetAddress){0},
                                           &(ENetBuffer){bytes, sizeof bytes}, 1);
    assert_true(answer == 0 || cookie_decode(bytes, (size_t)answer, reply));
    return answer;
}

static uint32_t fetch_cookie(Stock *stock) {
    CookieMessage reply = {0};
    assert_int_equal(ask(stock, COOKIE_MESSAGE_BYTES, &reply), COOKIE_MESSAGE_BYTES);
    assert_true(reply.is_reply && reply.nonce == 42 && reply.version == PROTOCOL_VERSION);
    return reply.cookie;
}

static void exchange(Stock *stock) {
    for (int i = 0; i < 5; i++) {
        for (ENetEvent event; enet_host_service(stock->host, &event, 0) > 0;) {
            if (event.type == ENET_EVENT_TYPE_RECEIVE) {
                enet_packet_destroy(stock->received);
                stock->received = event.packet;
            }
        }
        rig_run(&stock->rig, RIG_STEP_SECONDS);
    }
}

static ENetPeer *connect_with(Stock *stock, uint32_t cookie) {
    enet_peer_reset(stock->host->peers);
    ENetPeer *peer = enet_host_connect(stock->host, &stock->server, 200, cookie);
    assert_that(peer);
    exchange(stock);
    return peer;
}

static void send_bytes(ENetPeer *peer, Channel channel, const void *bytes, size_t size,
                       uint32_t flags) {
    assert_int_equal(enet_peer_send(peer, channel, enet_packet_create(bytes, size, flags)), 0);
}

static void send_packet(ENetPeer *peer, Channel channel, size_t size, uint32_t flags) {
    static const uint8_t zeros[3000];
    send_bytes(peer, channel, zeros, size, flags);
}

static void send_sealed(Stock *stock, Channel channel, uint32_t number, uint32_t flags) {
    uint8_t sealed[CIPHER_SEALED_BYTES_MAX];
    cipher_seal(&stock->cipher, channel, &number, sizeof number, sealed);
    send_bytes(stock->host->peers, channel, sealed, sizeof number + cipher_overhead(channel),
               flags);
}

// Stops short of sending the proof.
static ENetPeer *greet(Stock *stock) {
    ENetPeer *peer = connect_with(stock, fetch_cookie(stock));
    Handshake handshake = {0};
    const KeyPair keys = rig_keys(1);
    handshake_offer(&handshake);
    send_bytes(peer, CHANNEL_CONTROL, handshake.offer, HANDSHAKE_OFFER_BYTES,
               ENET_PACKET_FLAG_RELIABLE);
    exchange(stock);
    assert_that(stock->received);
    assert_true(handshake_prove(&handshake, &keys, stock->received->data,
                                stock->received->dataLength, &stock->cipher, stock->proof));
    return peer;
}

static void send_proof(Stock *stock) {
    send_bytes(stock->host->peers, CHANNEL_CONTROL, stock->proof, sizeof stock->proof,
               ENET_PACKET_FLAG_RELIABLE);
    exchange(stock);
}

static ENetPeer *join(Stock *stock) {
    ENetPeer *peer = greet(stock);
    send_proof(stock);
    return peer;
}

static void the_owner_never_hears_of_a_client_that_proves_nothing(void **state) {
    Stock *stock = *state;
    Rig *rig = &stock->rig;
    const ENetPeer *peer = greet(stock);
    stock->proof[0] ^= 1;
    send_proof(stock);
    assert_int_equal(peer->state, ENET_PEER_STATE_DISCONNECTED);

    send_packet(connect_with(stock, fetch_cookie(stock)), CHANNEL_CONTROL, 9,
                ENET_PACKET_FLAG_RELIABLE);
    exchange(stock);
    assert_int_equal(peer->state, ENET_PEER_STATE_DISCONNECTED);
    assert_int_equal(link_counters(rig->server.link).unauthentic, 2);

    greet(stock);
    send_sealed(stock, CHANNEL_DOWNLOAD, 0, ENET_PACKET_FLAG_RELIABLE);
    exchange(stock);
    rig_run(rig, LINK_CONNECT_SECONDS);
    assert_true(isinf(link_next_deadline(rig->server.link)));
    assert_int_equal(rig->server.connected + rig->server.disconnected, 0);
    assert_int_equal(rig->server.messages[CHANNEL_DOWNLOAD], 0);
}

static void downloads_that_overtake_the_proof_are_kept(void **state) {
    Stock *stock = *state;
    greet(stock);
    for (uint32_t i = 0; i < 3; i++) {
        send_sealed(stock, CHANNEL_DOWNLOAD, i, ENET_PACKET_FLAG_RELIABLE);
    }
    exchange(stock);
    send_proof(stock);
    assert_int_equal(stock->rig.server.messages[CHANNEL_DOWNLOAD], 3);
    assert_int_equal(stock->rig.server.out_of_order, 0);
}

static void what_is_sent_is_sealed_and_what_is_repeated_is_refused(void **state) {
    Stock *stock = *state;
    Side *server = &stock->rig.server;
    ENetPeer *peer = join(stock);
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        assert_true(transport_send(server->transport, server->peer, channel, "a secret", 8));
        exchange(stock);
        const ENetPacket *packet = stock->received;
        uint8_t opened[MESSAGE_BYTES_MAX];
        assert_null(memmem(packet->data, packet->dataLength, "secret", 6));
        assert_int_equal(
            cipher_open(&stock->cipher, channel, packet->data, packet->dataLength, opened), 8);
        assert_memory_equal(opened, "a secret", 8);
    }
    for (int i = 0; i < 2; i++) {
        stock->cipher.channels[CHANNEL_INPUT].sent = 0;
        send_sealed(stock, CHANNEL_INPUT, 0, ENET_PACKET_FLAG_UNSEQUENCED);
    }
    send_packet(peer, CHANNEL_INPUT, 40, ENET_PACKET_FLAG_UNSEQUENCED);
    exchange(stock);
    assert_int_equal(server->messages[CHANNEL_INPUT], 1);
    assert_int_equal(link_counters(server->link).unauthentic, 2);
    assert_int_equal(server->disconnected, 0);
}

static void only_a_sealed_goodbye_reads_as_leaving(void **state) {
    Stock *stock = *state;
    const Side *server = &stock->rig.server;
    enet_peer_disconnect(join(stock), DISCONNECT_LEFT);
    exchange(stock);
    assert_true(server->disconnected == 1 && server->ending.reason == DISCONNECT_TIMED_OUT);

    ENetPeer *peer = join(stock);
    enet_peer_disconnect(peer, cipher_seal_goodbye(&stock->cipher, DISCONNECT_LEFT));
    exchange(stock);
    assert_true(server->disconnected == 2 && server->ending.reason == DISCONNECT_LEFT);

    send_packet(join(stock), CHANNEL_CONTROL, 40, ENET_PACKET_FLAG_RELIABLE);
    exchange(stock);
    assert_true(server->disconnected == 3 && server->ending.reason == DISCONNECT_TIMED_OUT);
    assert_int_equal(server->messages[CHANNEL_CONTROL], 0);
}

static int query(Stock *stock, size_t size) {
    uint8_t bytes[64] = {0xFF, 0xFF, 7};
    send_raw(stock, bytes, size);
    transport_receive(stock->rig.server.transport, stock->rig.now);
    assert_false(transport_next(stock->rig.server.transport, &(TransportEvent){0}));
    const int answer = enet_socket_receive(stock->host->socket, &(ENetAddress){0},
                                           &(ENetBuffer){bytes, sizeof bytes}, 1);
    assert_true(answer == 0 || bytes[0] == 7);
    return answer;
}

static void discovery_replies_are_no_larger_than_queries_and_held_to_a_rate(void **state) {
    Stock *stock = *state;
    int answered = 0;
    for (int i = 0; i < 2 * LINK_QUERIES_PER_SECOND_MAX; i++) {
        answered += query(stock, 64) > 0;
    }
    assert_int_equal(answered, LINK_QUERIES_PER_SECOND_MAX);
    rig_run(&stock->rig, 0.1);
    assert_int_equal(query(stock, 29), 0);
    assert_int_equal(query(stock, 30), 30);
}

static void no_reply_is_larger_than_its_query(void **state) {
    CookieMessage reply;
    for (size_t size = 0; size < COOKIE_MESSAGE_BYTES; size++) {
        assert_int_equal(ask(*state, size, &reply), 0);
    }
    assert_int_equal(ask(*state, 64, &reply), COOKIE_MESSAGE_BYTES);
}

static void only_a_fresh_cookie_of_ones_own_takes_a_slot(void **state) {
    Stock *stock = *state;
    const uint32_t cookie = fetch_cookie(stock);
    connect_with(stock, cookie + 1);
    rig_run(&stock->rig, 2 * COOKIE_PERIOD_SECONDS);
    connect_with(stock, cookie);
    assert_int_equal(link_counters(stock->rig.server.link).datagrams_out, 0);

    const ENetPeer *peer = join(stock);
    assert_int_equal(stock->rig.server.connected, 1);
    assert_int_equal(peer->mtu, DATAGRAM_BYTES_MAX);
    assert_int_equal(peer->channelCount, CHANNEL_COUNT);

    const CookieKey key = {{1}};
    const uint32_t issued = cookie_issue(&key, (Address){1, 2}, 9.9);
    assert_true(cookie_is_valid(&key, (Address){1, 2}, 19.9, issued));
    assert_false(cookie_is_valid(&key, (Address){1, 3}, 9.9, issued));
    assert_false(cookie_is_valid(&key, (Address){2, 2}, 9.9, issued));
}

static void a_half_open_connection_soon_frees_its_slot(void **state) {
    Stock *stock = *state;
    enet_host_connect(stock->host, &stock->server, CHANNEL_COUNT, fetch_cookie(stock));
    enet_host_flush(stock->host);
    rig_run(&stock->rig, 1);
    assert_false(isinf(link_next_deadline(stock->rig.server.link)));
    rig_run(&stock->rig, 3);
    assert_true(isinf(link_next_deadline(stock->rig.server.link)));
}

static void fragments_and_misfit_packets_never_arrive(void **state) {
    Stock *stock = *state;
    ENetPeer *peer = join(stock);
    const struct {
        size_t size;
        Channel channel;
        uint32_t flags;
    } misfits[] = {
        {0, CHANNEL_INPUT, ENET_PACKET_FLAG_UNSEQUENCED},
        {CIPHER_SEALED_BYTES_MAX + 1, CHANNEL_INPUT, ENET_PACKET_FLAG_UNSEQUENCED},
        {3000, CHANNEL_INPUT, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT},
        {4, CHANNEL_CONTROL, ENET_PACKET_FLAG_UNSEQUENCED},
        {3000, CHANNEL_CONTROL, ENET_PACKET_FLAG_RELIABLE},
    };
    send_sealed(stock, CHANNEL_INPUT, 0, 0);
    exchange(stock);
    for (size_t i = 0; i < COUNT_OF(misfits); i++) {
        const uint64_t before = link_counters(stock->rig.server.link).malformed;
        send_packet(peer, misfits[i].channel, misfits[i].size, misfits[i].flags);
        exchange(stock);
        assert_true(link_counters(stock->rig.server.link).malformed > before);
    }
    assert_int_equal(stock->rig.server.messages[CHANNEL_INPUT], 1);
    assert_int_equal(stock->rig.server.messages[CHANNEL_CONTROL], 0);
}

static void a_client_that_sends_too_fast_is_held_to_the_rate(void **state) {
    Stock *stock = *state;
    join(stock);
    for (int i = 0; i < 3 * LINK_PACKETS_PER_SECOND_MAX; i++) {
        send_sealed(stock, CHANNEL_INPUT, 0, ENET_PACKET_FLAG_UNSEQUENCED);
    }
    exchange(stock);
    assert_in_range(stock->rig.server.messages[CHANNEL_INPUT], LINK_PACKETS_PER_SECOND_MAX - 40,
                    LINK_PACKETS_PER_SECOND_MAX);
    assert_true(link_counters(stock->rig.server.link).over_rate > 0);
}

static void noise_does_not_disturb_another_client(void **state) {
    Stock *stock = *state;
    Rig *rig = &stock->rig;
    const ENetPeer *peer = join(stock);
    rig_connect(rig, NULL);
    rig_run(rig, 0.1);
    Random random = {1};
    uint8_t bytes[5000];
    for (uint32_t i = 0; i < 3000; i++) {
        const size_t size = random_below(&random, i % 50 ? 40 : sizeof bytes);
        for (size_t at = 0; at < size; at++) {
            bytes[at] = (uint8_t)random_below(&random, i % 2 ? 256 : 13);
        }
        if (i % 3) { // Addressed to either peer, so that the commands are read.
            bytes[0] = (uint8_t)(peer->outgoingSessionID << 4);
            bytes[1] = (uint8_t)(i % 3 - 1);
        }
        send_raw(stock, bytes, size);
        assert_true(rig_send(&rig->client, CHANNEL_DOWNLOAD, i, 4));
        rig_run(rig, RIG_STEP_SECONDS);
        assert_int_equal(rig->server.messages[CHANNEL_DOWNLOAD], i + 1);
    }
}

int main(void) {
#define STOCK_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        STOCK_TEST(the_owner_never_hears_of_a_client_that_proves_nothing),
        STOCK_TEST(downloads_that_overtake_the_proof_are_kept),
        STOCK_TEST(what_is_sent_is_sealed_and_what_is_repeated_is_refused),
        STOCK_TEST(only_a_sealed_goodbye_reads_as_leaving),
        STOCK_TEST(discovery_replies_are_no_larger_than_queries_and_held_to_a_rate),
        STOCK_TEST(no_reply_is_larger_than_its_query),
        STOCK_TEST(only_a_fresh_cookie_of_ones_own_takes_a_slot),
        STOCK_TEST(a_half_open_connection_soon_frees_its_slot),
        STOCK_TEST(fragments_and_misfit_packets_never_arrive),
        STOCK_TEST(a_client_that_sends_too_fast_is_held_to_the_rate),
        STOCK_TEST(noise_does_not_disturb_another_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
