// Nearly all traffic is unreliable, and for that ENet adds only a header, at the price of three
// allocations and a scan of every peer. So a link writes and reads that header itself. The bytes
// on the wire are the same.
#include <stddef.h>

#include "protocol/link/state.h"

enum {
    HEAD_BYTES = offsetof(ENetProtocolHeader, sentTime),
    CONTEXT_BYTES = 256,
    LINE_BYTES = 64,
    COMMAND_BYTES = sizeof(ENetProtocolSendUnsequenced),
};

typedef struct {
    PeerId peer;
    uint16_t size;
    uint8_t channel;
} Arrival; // The message follows it.

_Static_assert(sizeof(Arrival) <= COMMAND_BYTES, "an arrival takes less room than its command");

static Datagram *find_room(Link *link, Peer *peer, size_t size) {
    Express *express = &link->express;
    if (peer->departure < express->departures.count) {
        Departure *last = &express->departures.items[peer->departure];
        if (last->peer == peer->id && last->datagram.size + size <= DATAGRAM_BYTES_MAX) {
            return &last->datagram;
        }
    }
    if (express->departures.count == EXPRESS_DEPARTURES_MAX) {
        port_enter(link->port, link->now);
        express_flush(link);
        port_leave(link->port);
    }
    const uint32_t place = express->departures.count;
    if (!array_reserve(&express->departures, place + 1)) {
        return NULL;
    }
    peer->departure = express->departures.count++;
    Departure *departure = &express->departures.items[place];
    const unsigned head = peer->enet->outgoingPeerID | (unsigned)peer->enet->outgoingSessionID
                                                           << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    departure->peer = peer->id;
    departure->datagram.address = peer->address;
    departure->datagram.size = HEAD_BYTES;
    departure->datagram.bytes[0] = (uint8_t)(head >> 8);
    departure->datagram.bytes[1] = (uint8_t)head;
    return &departure->datagram;
}

bool express_send(Link *link, Peer *peer, Channel channel, const void *bytes, size_t size) {
    // If ENet has something for this peer, the two had better share a datagram.
    if (transport_is_reliable(channel) || !enet_list_empty(&peer->enet->outgoingCommands)) {
        return false;
    }
    const uint16_t sealed_size = (uint16_t)(size + cipher_overhead(channel));
    Datagram *datagram = find_room(link, peer, COMMAND_BYTES + sealed_size);
    if (!datagram) {
        return false;
    }
    const uint16_t group = ++peer->enet->outgoingUnsequencedGroup;
    const ENetProtocolSendUnsequenced command = {
        {ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED,
         (enet_uint8)channel, 0},
        ENET_HOST_TO_NET_16(group),
        ENET_HOST_TO_NET_16(sealed_size),
    };
    uint8_t *end = datagram->bytes + datagram->size;
    memcpy(end, &command, COMMAND_BYTES);
    cipher_seal(&peer->cipher, channel, bytes, size, end + COMMAND_BYTES);
    datagram->size = (uint16_t)(datagram->size + COMMAND_BYTES + sealed_size);
    return true;
}

void express_flush(Link *link) {
    for (uint32_t i = 0; i < link->express.departures.count; i++) {
        Datagram *datagram = &link->express.departures.items[i].datagram;
        const ENetAddress address = port_to_enet(datagram->address);
        enet_socket_send(link->host->socket, &address,
                         &(ENetBuffer){.data = datagram->bytes, .dataLength = datagram->size}, 1);
        link->counters.datagrams_out++;
        link->counters.bytes_out += datagram->size;
    }
    link->express.departures.count = 0;
}

static void fetch(const void *start, size_t bytes) {
    for (size_t offset = 0; start && offset < bytes; offset += LINE_BYTES) {
        __builtin_prefetch((const char *)start + offset, 1);
    }
}

static const ENetPeer *sender_ahead(const Link *link, unsigned ahead) {
    const Datagram *datagram = port_peek(link->port, ahead);
    const unsigned head = datagram ? (unsigned)datagram->bytes[0] << 8 | datagram->bytes[1] : ~0U;
    const unsigned slot = head & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    return slot < link->host->peerCount ? &link->host->peers[slot] : NULL;
}

void express_look_ahead(const Link *link) {
    fetch(sender_ahead(link, 2), offsetof(ENetPeer, unsequencedWindow));
    const ENetPeer *next = sender_ahead(link, 0);
    fetch(next ? next->data : NULL, offsetof(Peer, handshake));
}

bool express_receive(Link *link, Peer *peer, const uint8_t *commands, size_t size) {
    Express *express = &link->express;
    if (express->filled + size > EXPRESS_ARRIVAL_BYTES - MESSAGE_BYTES_MAX) {
        return false;
    }
    fetch(peer->context, CONTEXT_BYTES); // The owner will soon be there.
    for (const uint8_t *at = commands; at < commands + size;) {
        ENetProtocolSendUnsequenced command;
        memcpy(&command, at, COMMAND_BYTES);
        const size_t sealed_size = ENET_NET_TO_HOST_16(command.dataLength);
        uint8_t *place = express->arrivals + express->filled;
        Arrival arrival = {.peer = peer->id, .channel = command.header.channelID};
        arrival.size =
            (uint16_t)cipher_open(&peer->cipher, (Channel)arrival.channel, at + COMMAND_BYTES,
                                  sealed_size, place + sizeof arrival);
        memcpy(place, &arrival, sizeof arrival);
        express->filled += arrival.size ? sizeof arrival + arrival.size : 0;
        link->counters.unauthentic += arrival.size == 0;
        at += COMMAND_BYTES + sealed_size;
    }
    return true;
}

bool express_next(Link *link, TransportEvent *out) {
    Express *express = &link->express;
    while (express->taken < express->filled) {
        Arrival arrival;
        memcpy(&arrival, express->arrivals + express->taken, sizeof arrival);
        const uint8_t *bytes = express->arrivals + express->taken + sizeof arrival;
        express->taken += sizeof arrival + arrival.size;
        const Peer *peer = peers_find(link, arrival.peer);
        if (peer && peer->state == PEER_OPEN) {
            *out = (TransportEvent){TRANSPORT_MESSAGE, peer->id,
                                    peer->context,     .channel = (Channel)arrival.channel,
                                    .bytes = bytes,    .size = arrival.size};
            return true;
        }
    }
    express->taken = express->filled = 0;
    return false;
}
