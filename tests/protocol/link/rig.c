#include "tests/protocol/link/rig.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

KeyPair rig_keys(uint8_t seed) {
    KeyPair keys;
    crypto_sign_seed_keypair(keys.public_key.bytes, keys.secret, (uint8_t[32]){seed});
    return keys;
}

LinkOptions rig_server_options(void) {
    LinkOptions options = link_default_options();
    options.listens = true;
    options.max_peers = 100;
    return options;
}

static Side open_side(LinkOptions options) {
    Side side = {0};
    Error error;
    options.address.host = ADDRESS_LOOPBACK;
    assert_ok(link_create(&options, &side.link, &error), &error);
    side.transport = link_transport(side.link);
    return side;
}

Rig rig_create(LinkOptions server, LinkOptions client) {
    return (Rig){open_side(server), open_side(client), 1000};
}

Rig rig_create_connected(Impairment impairment) {
    LinkOptions client = link_default_options();
    client.impairment = impairment;
    Rig rig = rig_create(rig_server_options(), client);
    rig_connect(&rig, NULL);
    rig_run(&rig, 3);
    assert_true(rig.server.connected == 1 && rig.client.connected == 1);
    return rig;
}

void rig_destroy(Rig *rig) {
    link_destroy(rig->client.link);
    link_destroy(rig->server.link);
}

PeerId rig_connect(Rig *rig, void *context) {
    return transport_connect(rig->client.transport, link_address(rig->server.link), context);
}

static void drive(Side *side, double now) {
    if (side->paused) {
        return;
    }
    transport_receive(side->transport, now);
    for (TransportEvent event; transport_next(side->transport, &event);) {
        if (event.kind == TRANSPORT_CONNECTED) {
            side->connected++;
            side->peer = event.peer;
        } else if (event.kind == TRANSPORT_DISCONNECTED) {
            side->disconnected++;
            side->ending = event;
            side->messages_at_disconnect = side->messages[CHANNEL_CONTROL];
        } else {
            uint32_t number = 0;
            memcpy(&number, event.bytes, event.size < sizeof number ? event.size : sizeof number);
            side->out_of_order +=
                transport_is_reliable(event.channel) && number != side->messages[event.channel];
            side->messages[event.channel]++;
        }
    }
    transport_flush(side->transport, now);
}

void rig_run(Rig *rig, double seconds) {
    for (int steps = (int)lround(seconds / RIG_STEP_SECONDS); steps > 0; steps--) {
        rig->now += RIG_STEP_SECONDS;
        drive(&rig->client, rig->now);
        drive(&rig->server, rig->now);
    }
}

bool rig_send(Side *side, Channel channel, uint32_t number, size_t size) {
    uint8_t bytes[MESSAGE_BYTES_MAX] = {0};
    memcpy(bytes, &number, sizeof number);
    return transport_send(side->transport, side->peer, channel, bytes, size);
}
