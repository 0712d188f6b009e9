// A network inside the test's process, on whatever clock the test passes to its transports. The
// same seed and calls always give the same events. Any failure fails the test.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/transport.h"

enum { NETWORK_CONNECT_SECONDS = 4, NETWORK_SILENCE_SECONDS = 15 };

typedef struct Network Network;

// All zero is a perfect network. Reliable messages stay in order, and each loss delays them.
typedef struct {
    double round_trip_seconds;
    double jitter_seconds; // Up to this much more each way, which reorders unreliable messages.
    double loss;           // From 0 to 1, each way. At 1, peers time out.
    double duplication;    // From 0 to 1.
} NetworkConditions;

Network *network_create(uint64_t seed);
void network_destroy(Network *network); // With all its transports. Accepts NULL.

// Applies to what is flushed from now on.
void network_set_conditions(Network *network, NetworkConditions conditions);

// Transports that last as long as the network. Connecting to an address at which nobody listens
// gives DISCONNECT_NO_ANSWER.
Transport *network_listen(Network *network, Address address);
Transport *network_client(Network *network);

// Keys are taken on trust here, and only their public halves are read. Each listener, and each
// connection without an identity, starts with a key of its own.
KeyPair network_keys(uint32_t number); // The same for the same number. It cannot sign.
void network_set_keys(Transport *listener, const KeyPair *keys); // For connections from now on.

// Gives a client another address, as a router may. Its connections fall silent both ways, and time
// out. New ones work.
void network_change_address(Transport *client, Address address);

// Makes it vanish without a word, as a killed program does. Its peers time out. Another
// listener may take its address.
void network_unplug(Transport *transport);

// Nothing reaches the transport before `deaf_until`, or leaves it before `mute_until`. Reliable
// messages wait for then, and its connections time out if that takes too long.
void network_partition(Transport *transport, double deaf_until, double mute_until);

PeerId network_other_end(PeerId peer); // No two ends in one network have the same id.

typedef struct {
    uint64_t messages[CHANNEL_COUNT];
    uint64_t bytes[CHANNEL_COUNT];
} NetworkTraffic;

NetworkTraffic network_sent(const Transport *transport); // So far, lost or not.
