// ENet deals the same few slots and session numbers again and again, so what an old connection is
// still sending can arrive at a new one.
#include <string.h>

#include "shared/base/random.h"
#include "tests/protocol/link/rig.h"

enum { CALLERS = 8, STEPS = 4000 };

typedef struct {
    PeerId at_client, at_server; // Zero where that end does not know it, or has let it go.
    PublicKey key;
    bool is_open, is_doomed;
} Call;

typedef struct {
    Rig rig;
    Call calls[CALLERS];
    Random random;
    uint64_t seed;
    uint32_t dials, opened;
} Exchange;

static void dial(Exchange *exchange, Call *call) {
    const KeyPair identity = rig_keys((uint8_t)exchange->dials++);
    *call = (Call){.key = identity.public_key};
    call->at_client = transport_connect_as(
        exchange->rig.client.transport, link_address(exchange->rig.server.link), &identity, call);
    assert_true(call->at_client);
}

static void hear_client(Exchange *exchange) {
    Transport *client = exchange->rig.client.transport;
    transport_receive(client, exchange->rig.now);
    for (TransportEvent event; transport_next(client, &event);) {
        Call *call = event.context;
        if (event.kind == TRANSPORT_CONNECTED) {
            call->is_open = true;
            exchange->opened++;
        } else if (event.kind == TRANSPORT_DISCONNECTED && call->is_doomed) {
            call->at_client = 0;
        } else if (event.kind == TRANSPORT_DISCONNECTED) {
            fail_msg("seed %u: a client lost its call, for reason %d", (unsigned)exchange->seed,
                     event.reason);
        }
    }
}

static void hear_server(Exchange *exchange) {
    Transport *server = exchange->rig.server.transport;
    transport_receive(server, exchange->rig.now);
    for (TransportEvent event; transport_next(server, &event);) {
        const PublicKey key = transport_peer_info(server, event.peer).key;
        for (Call *call = exchange->calls; call < exchange->calls + CALLERS; call++) {
            if (event.kind == TRANSPORT_CONNECTED && public_key_equal(&key, &call->key)) {
                call->at_server = event.peer;
            } else if (event.kind == TRANSPORT_DISCONNECTED && event.peer == call->at_server) {
                fail_msg("seed %u: the server lost a call, for reason %d", (unsigned)exchange->seed,
                         event.reason);
            }
        }
    }
}

// As after a redirect or a match's end: the server has its last word and hangs up, and the client
// may hang up too, with or without waiting to be heard.
static void end_call(Exchange *exchange, Call *call) {
    Rig *rig = &exchange->rig;
    assert_true(transport_send(rig->server.transport, call->at_server, CHANNEL_CONTROL, "bye", 3));
    transport_disconnect(rig->server.transport, call->at_server, DISCONNECT_REFUSED);
    call->at_server = 0;
    call->is_doomed = true;
    const uint64_t way = random_below(&exchange->random, 3);
    if (way > 0) {
        transport_disconnect(rig->client.transport, call->at_client,
                             way == 1 ? DISCONNECT_LEFT : DISCONNECT_TIMED_OUT);
        call->at_client = 0;
    }
}

static void come_and_go(Impairment network) {
    LinkOptions client = link_default_options(), server = rig_server_options();
    client.max_peers = server.max_peers = 256;
    client.impairment = network;
    Exchange exchange = {rig_create(server, client), .random = {network.seed},
                         .seed = network.seed};
    for (int step = 0; step < STEPS; step++) {
        Call *call = &exchange.calls[random_below(&exchange.random, CALLERS)];
        if (!call->at_client) {
            dial(&exchange, call);
        } else if (call->is_open && call->at_server && random_below(&exchange.random, 4) == 0) {
            end_call(&exchange, call);
        }
        exchange.rig.now += RIG_STEP_SECONDS;
        hear_client(&exchange);
        transport_flush(exchange.rig.client.transport, exchange.rig.now);
        hear_server(&exchange);
        transport_flush(exchange.rig.server.transport, exchange.rig.now);
    }
    assert_true(exchange.opened > 100);
    rig_destroy(&exchange.rig);
}

static void old_calls_never_end_new_ones(void **state) {
    (void)state;
    come_and_go((Impairment){0});
}

static void nor_do_they_on_a_poor_network(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        come_and_go((Impairment){.lag_ms = 150, .jitter_ms = 30, .loss_percent = 5, .seed = seed});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(old_calls_never_end_new_ones),
        cmocka_unit_test(nor_do_they_on_a_poor_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
