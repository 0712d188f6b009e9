// The inside of a Link, for this folder alone.
//
//     link.c      opens and closes the socket
//     traffic.c   the Transport: events in, messages out
//     express.c   a short cut past ENet for unreliable messages
//     peers.c     each connection's life, limits and deadlines
//     greeting.c  carries out the handshake
//     guard.c     judges every datagram before ENet sees it
//     rations.c   what its sender may still cost
#pragma once

#include <enet/enet.h>

#include "protocol/link/cookie.h"
#include "protocol/link/handshake.h"
#include "protocol/link/link.h"
#include "protocol/link/port.h"

enum {
    // ENet says nothing when it has no slot, so some are kept for refusing and for closing.
    SPARE_PEERS = 64,
    SPARE_PEERS_PER_ADDRESS = 8,
    PEER_INDEX_BITS = 12,                          // An id is a generation, then an index.
    EXPRESS_DEPARTURES_MAX = PORT_BATCH_DATAGRAMS, // Then they are sent, while still in the cache.
    EXPRESS_ARRIVAL_BYTES = 128 << 10,             // Past this, messages go through ENet.
    CALLER_RATIONS = 4096,                         // Addresses share them by a secret hash.
};

typedef enum {
    PEER_FREE,
    PEER_ASKING, // For a cookie.
    PEER_CONNECTING,
    PEER_GREETING, // ENet is connected, and the other end owes a step of the handshake.
    PEER_OFFERED,  // A listener owes its answer.
    PEER_OPEN,
    PEER_CLOSING, // The owner has let it go.
    PEER_FAILED,  // The owner has yet to hear.
} PeerState;

typedef struct {
    double spent, counted_at;
} Ration;

typedef struct {
    PeerId id;
    PeerState state;
    ENetPeer *enet; // Its `data` points back. NULL while asking, and once failed.
    void *context;
    Address address;
    DisconnectReason reason;
    uint32_t version;
    uint32_t reliable_bytes;
    double since; // When it was last heard while open, and otherwise when its state began.
    double next_ping;
    Ration packets;
    uint32_t departure;  // Where its last one was put.
    uint16_t last_group; // That ENet was shown.
    uint16_t false_goodbyes;

    bool has_cipher;
    Cipher cipher;
    Handshake handshake;
    KeyPair identity;          // A client's, until it has been proved.
    ARRAY(ENetPacket *) early; // Downloads that overtook the proof.
    uint32_t early_taken;
} Peer;

typedef struct {
    PeerId peer;
    Datagram datagram;
} Departure;

typedef struct {
    ARRAY(Departure) departures;
    uint8_t *arrivals; // Opened messages, each after its description. May be NULL.
    size_t filled, taken;
} Express;

struct Link {
    Transport transport;
    LinkOptions options;
    ENetHost *host;
    Port *port;
    Express express;
    CookieKey key;
    KeyPair keys;
    uint32_t nonce_mask;

    Peer *peers;
    uint32_t capacity;                                // Of `peers`, and of the host.
    uint32_t span;                                    // No peer from here on is in use.
    uint32_t live_count, offered_count, failed_count; // Live is from greeting to open.
    uint32_t last_answered, slots_tried;

    bool started;
    double start;
    double now; // Since `start`.
    double next_sweep;
    bool has_new_peers, has_output;
    uint32_t reads_left, answers_left; // Of this transport_receive.
    uint32_t cookies, connects;        // Asked for in it.
    size_t early_bytes;                // As the last sweep found them, and what has come since.
    Ration queries;
    Ration callers[CALLER_RATIONS];
    uint8_t cookies_given[CALLER_RATIONS]; // In the last transport_receive that gave any.
    PeerId newest;                         // The last to open, whose early messages come next.
    ENetPacket *lent;                      // The last that ENet gave us.
    uint8_t message[MESSAGE_BYTES_MAX];    // The last that the owner was given.
    LinkCounters counters;
};

extern const struct TransportMethods TRAFFIC_METHODS;

int ENET_CALLBACK guard_intercept(ENetHost *host, ENetEvent *event);

// Each counts what it allows.
bool rations_allow_query(Link *link);
bool rations_allow_cookie(Link *link, Address from);
bool rations_allow_connect(Link *link, Address from);
bool rations_allow_packets(const Link *link, Peer *peer, uint32_t packets);
bool rations_allow_acknowledgement(const Link *link, Peer *peer,
                                   const ENetProtocolAcknowledge *command);

static inline bool peers_is_greeting(PeerState state) {
    return state == PEER_GREETING || state == PEER_OFFERED;
}

// NULL unless the owner still knows the peer by this id.
static inline Peer *peers_find(const Link *link, PeerId id) {
    const uint32_t index = id & ((1U << PEER_INDEX_BITS) - 1);
    Peer *peer = index < link->span ? &link->peers[index] : NULL;
    return peer && peer->id == id && peer->state != PEER_FREE && peer->state != PEER_CLOSING ? peer
                                                                                             : NULL;
}

PeerId peers_connect(Link *link, Address address, const KeyPair *identity, void *context);
void peers_change_state(Link *link, Peer *peer, PeerState state);
bool peers_next_failure(Link *link, TransportEvent *out);
bool peers_address_is_limited(const Link *link, Address address);

// False if the message, or the checked unsequenced commands, must go through ENet instead.
bool express_send(Link *link, Peer *peer, Channel channel, const void *bytes, size_t size);
bool express_receive(Link *link, Peer *peer, const uint8_t *commands, size_t size);
void express_look_ahead(const Link *link); // Starts fetching the peers of the next datagrams.
bool express_next(Link *link, TransportEvent *out);

// The rest need the port to have been entered. Those that take an event are false if it is not for
// the owner.
void peers_on_connect(Link *link, ENetPeer *enet);
bool peers_on_disconnect(Link *link, const ENetEvent *event, TransportEvent *out);
void peers_on_cookie(Link *link, Address from, const CookieMessage *message);
void peers_close(Link *link, Peer *peer, DisconnectReason reason);
void peers_fail(Link *link, Peer *peer, DisconnectReason reason);
void peers_ping_if_due(Link *link, Peer *peer, double slack_seconds);
void peers_sweep(Link *link);
void peers_drop_all(Link *link);

void express_flush(Link *link);

void greeting_start(Link *link, Peer *peer);
bool greeting_on_packet(Link *link, Peer *peer, Channel channel); // `lent`. True if it opened.
void greeting_answer_offers(Link *link);
ENetPacket *greeting_take_early(Peer *peer); // The caller owns it. NULL after the last.
