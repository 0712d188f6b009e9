// A listening link and a connecting one, on loopback and on a clock that the test advances.
#pragma once

#include "protocol/link/link.h"
#include "tests/support/testing.h"

#define RIG_STEP_SECONDS 0.01

typedef struct {
    Link *link;
    Transport *transport;
    bool paused;
    uint32_t connected, disconnected, messages[CHANNEL_COUNT];
    uint32_t messages_at_disconnect;
    uint32_t out_of_order; // Reliable messages whose number was not the next.
    PeerId peer;           // The last to connect.
    TransportEvent ending;
} Side;

typedef struct {
    Side server, client;
    double now;
} Rig;

KeyPair rig_keys(uint8_t seed);
LinkOptions rig_server_options(void);
Rig rig_create(LinkOptions server, LinkOptions client);
Rig rig_create_connected(Impairment impairment);
void rig_destroy(Rig *rig);

PeerId rig_connect(Rig *rig, void *context);
void rig_run(Rig *rig, double seconds);

// Sends `size` bytes, at least four, that start with `number`.
bool rig_send(Side *side, Channel channel, uint32_t number, size_t size);
