// Carries messages between peers. The lobby and the client's connection know only this interface:
// protocol/link/ puts it on UDP, and the tests on a virtual network.
//
// Whoever owns a transport drives it: transport_receive, transport_next until it is false, handing
// each event to the code that it concerns, and transport_flush once everything has been sent. So
// many connections can share one transport. It belongs to one thread, and reads no clock of the
// caller's: `now` is in seconds, from any start, and never goes back.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "protocol/wire.h"
#include "shared/base/address.h"

// Never zero, and safe to keep after its peer has gone: calls that name it then do nothing.
typedef uint32_t PeerId;

enum { PUBLIC_KEY_BYTES = 32, SECRET_KEY_BYTES = 64 };

// A lasting identity, of a server or a client: Ed25519, in the form of libsodium's crypto_sign.
typedef struct {
    uint8_t bytes[PUBLIC_KEY_BYTES];
} PublicKey;

typedef struct {
    PublicKey public_key;
    uint8_t secret[SECRET_KEY_BYTES];
} KeyPair;

static inline bool public_key_equal(const PublicKey *a, const PublicKey *b) {
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

// Why a connection ended. These numbers travel on the wire. Once a peer is connected, any reason
// but TIMED_OUT is this end's own or was authenticated.
typedef enum {
    DISCONNECT_TIMED_OUT,     // The other end fell silent, or the connection was lost.
    DISCONNECT_LEFT,          // It chose to go.
    DISCONNECT_REFUSED,       // A control message that came before says why.
    DISCONNECT_SHUTDOWN,      // The server is stopping.
    DISCONNECT_SERVER_FULL,   // It has all the connections that it allows...
    DISCONNECT_ADDRESS_LIMIT, // ...or all that it allows from one address.
    DISCONNECT_TOO_SLOW,      // Too many reliable bytes were waiting for this peer.
    DISCONNECT_BAD_MESSAGE,   // The peer broke the protocol.
    DISCONNECT_NO_ANSWER,     // While connecting: nothing answered in time.
    DISCONNECT_OTHER_VERSION, // While connecting: the event's `version` is not ours.
    DISCONNECT_REASON_COUNT,
} DisconnectReason;

typedef enum {
    TRANSPORT_CONNECTED,
    TRANSPORT_MESSAGE,
    TRANSPORT_DISCONNECTED, // A peer's last event. A failed transport_connect has only this one.
} TransportEventKind;

typedef struct {
    TransportEventKind kind;
    PeerId peer;
    void *context; // What was last given for this peer, or NULL.

    Channel channel;      // A message...
    const uint8_t *bytes; // ...which lasts until the next transport_next.
    size_t size;          // From 1 to MESSAGE_BYTES_MAX.

    DisconnectReason reason;
    uint32_t version; // The server's, with DISCONNECT_OTHER_VERSION.
} TransportEvent;

typedef struct {
    Address address;
    // Smoothed, and measured on reliable messages and rare pings alone, so it follows slowly.
    double round_trip_seconds;
    PublicKey key; // The other end has proved that it holds this. Zero until it is connected.
} PeerInfo;

typedef struct Transport Transport;

// An implementation's struct starts with a Transport.
struct Transport {
    const struct TransportMethods {
        void (*receive)(Transport *, double now);
        bool (*next)(Transport *, TransportEvent *out);
        void (*flush)(Transport *, double now);
        PeerId (*connect)(Transport *, Address, const KeyPair *, void *context);
        bool (*send)(Transport *, PeerId, Channel, const void *bytes, size_t size);
        void (*disconnect)(Transport *, PeerId, DisconnectReason);
        void (*set_context)(Transport *, PeerId, void *context);
        PeerInfo (*peer_info)(const Transport *, PeerId);
    } * methods;
};

// Starts to take in what has arrived by `now`. Never waits.
static inline void transport_receive(Transport *transport, double now) {
    transport->methods->receive(transport, now);
}

// The next event, or false. Any other call may be made between two of these.
static inline bool transport_next(Transport *transport, TransportEvent *out) {
    return transport->methods->next(transport, out);
}

// Puts on the wire what has been sent. One peer's messages share datagrams where they fit.
static inline void transport_flush(Transport *transport, double now) {
    transport->methods->flush(transport, now);
}

// A CONNECTED or a DISCONNECTED event follows within 4 seconds of the next transport_receive.
// Zero if there is no room for another peer. Copies `identity`; NULL makes up a fresh one.
static inline PeerId transport_connect_as(Transport *transport, Address address,
                                          const KeyPair *identity, void *context) {
    return transport->methods->connect(transport, address, identity, context);
}

static inline PeerId transport_connect(Transport *transport, Address address, void *context) {
    return transport_connect_as(transport, address, NULL, context);
}

// Copies 1 to MESSAGE_BYTES_MAX bytes. The channel decides whether they are reliable. False if the
// peer is not connected. A reliable message is never dropped alone: if it cannot be queued, this
// is false and a DISCONNECTED event follows.
static inline bool transport_send(Transport *transport, PeerId peer, Channel channel,
                                  const void *bytes, size_t size) {
    return transport->methods->send(transport, peer, channel, bytes, size);
}

// Delivers the reliable messages already sent, then the reason. At this end the peer is gone at
// once: no further event names it, so its context may be freed.
static inline void transport_disconnect(Transport *transport, PeerId peer,
                                        DisconnectReason reason) {
    transport->methods->disconnect(transport, peer, reason);
}

static inline void transport_set_context(Transport *transport, PeerId peer, void *context) {
    transport->methods->set_context(transport, peer, context);
}

// All zero for a peer that has gone.
static inline PeerInfo transport_peer_info(const Transport *transport, PeerId peer) {
    return transport->methods->peer_info(transport, peer);
}

static inline bool transport_is_reliable(Channel channel) {
    return channel == CHANNEL_CONTROL || channel == CHANNEL_DOWNLOAD;
}
