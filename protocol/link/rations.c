// How much of the thread's time and memory a datagram's sender may still have.
#include <math.h>
#include <sodium.h>

#include "protocol/link/state.h"

enum {
    SERVER_RATE_FACTOR = 20,       // A server may send this much faster than a client.
    SEARCH_STEPS_PER_PACKET = 256, // They take about as long as a packet does.
};

// It holds one second's worth, and starts full.
static bool spend(Ration *ration, double now, double rate, double cost) {
    ration->spent = fmax(ration->spent - (now - ration->counted_at) * rate, 0);
    ration->counted_at = now;
    if (ration->spent + cost > rate) {
        return false;
    }
    ration->spent += cost;
    return true;
}

bool rations_allow_query(Link *link) {
    return spend(&link->queries, link->now, LINK_QUERIES_PER_SECOND_MAX, 1);
}

static size_t slot_of(const Link *link, Address from) {
    uint8_t hash[crypto_shorthash_BYTES];
    crypto_shorthash(hash, (const uint8_t *)&from.host, sizeof from.host, link->key.bytes);
    return (size_t)(hash[0] << 8 | hash[1]) % CALLER_RATIONS;
}

// The sender may be forged, so nothing is held against an address beyond this transport_receive.
bool rations_allow_cookie(Link *link, Address from) {
    if (link->cookies == 0) {
        memset(link->cookies_given, 0, sizeof link->cookies_given);
    }
    uint8_t *given = &link->cookies_given[slot_of(link, from)];
    if (link->cookies == LINK_COOKIES_PER_RECEIVE_MAX || *given == LINK_COOKIES_PER_ADDRESS_MAX) {
        return false;
    }
    if (peers_address_is_limited(link, from)) {
        ++*given;
    }
    link->cookies++;
    return true;
}

// ENet searches all its slots for each connect, and each that it takes leads to a handshake.
bool rations_allow_connect(Link *link, Address from) {
    if (peers_address_is_limited(link, from)) {
        const double rate = fmax(LINK_CONNECTS_PER_SECOND, 2.0 * link->options.max_per_address);
        if (!spend(&link->callers[slot_of(link, from)], link->now, rate, 1)) {
            return false;
        }
    }
    return link->connects++ < LINK_CONNECTS_PER_RECEIVE_MAX;
}

bool rations_allow_packets(const Link *link, Peer *peer, uint32_t packets) {
    const double rate =
        LINK_PACKETS_PER_SECOND_MAX * (link->options.listens ? 1 : SERVER_RATE_FACTOR);
    return spend(&peer->packets, link->now, rate, packets);
}

// Adds to `*steps` those that it takes to find the command, or to find that it is not there.
static bool search(const ENetList *commands, const ENetProtocolAcknowledge *wanted,
                   uint32_t *steps) {
    const uint16_t number = ENET_NET_TO_HOST_16(wanted->receivedReliableSequenceNumber);
    for (const ENetListNode *node = commands->sentinel.next; node != &commands->sentinel;
         node = node->next) {
        const ENetOutgoingCommand *command = (const ENetOutgoingCommand *)node;
        ++*steps;
        if (command->reliableSequenceNumber == number &&
            command->command.header.channelID == wanted->header.channelID) {
            return true;
        }
        if (command->sendAttempts == 0 &&
            command->command.header.command & ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE) {
            break; // Nothing from here on has been sent, as ENet knows too.
        }
    }
    return false;
}

// ENet looks for what is acknowledged among all that waits, which the peer can make thousands. A
// true acknowledgement is as a rule of the oldest, and costs next to nothing.
bool rations_allow_acknowledgement(const Link *link, Peer *peer,
                                   const ENetProtocolAcknowledge *command) {
    uint32_t steps = 0;
    if (!search(&peer->enet->sentReliableCommands, command, &steps)) {
        search(&peer->enet->outgoingCommands, command, &steps);
    }
    peer->packets.spent += (double)steps / SEARCH_STEPS_PER_PACKET;
    return rations_allow_packets(link, peer, 0);
}
