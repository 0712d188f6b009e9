// The Transport on UDP: one socket, one ENet host, encryption, and the guards that ENet lacks. A
// link either listens or connects, and belongs to one thread at a time. See docs/link.md.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/link/impairment.h"
#include "protocol/transport.h"
#include "shared/base/address.h"
#include "shared/base/error.h"

enum {
    LINK_PEERS_MAX = 4000,
    LINK_CONNECT_SECONDS = 4,
    LINK_SILENCE_SECONDS = 15,            // Also how long a program may leave its link undriven.
    LINK_RELIABLE_BYTES_MAX = 1 << 20,    // Unacknowledged, for one peer. Past it, TOO_SLOW.
    LINK_PACKETS_PER_SECOND_MAX = 1000,   // From one client. More are dropped.
    LINK_QUERIES_PER_SECOND_MAX = 500,    // Given to answer_query. More are dropped.
    LINK_HANDSHAKES_PER_RECEIVE_MAX = 16, // More wait, so that a crowd holds up no tick.
    LINK_COOKIES_PER_RECEIVE_MAX = 1024,  // More are dropped, and their clients ask again.
    LINK_COOKIES_PER_ADDRESS_MAX = 64,    // Of those, to an address that has a limit.
    LINK_CONNECTS_PER_RECEIVE_MAX = 128,  // More are dropped, and sent again.
    LINK_CONNECTS_PER_SECOND = 128, // From a limited address; or twice its limit, if that is more.
    // Of all peers' messages that have overtaken a missing one. Past it, more are dropped.
    LINK_EARLY_BYTES_MAX = 32 << 20,
    LINK_SOCKET_BUFFER_BYTES = 4 << 20, // What it asks the system for.
};

typedef struct Link Link;

typedef struct {
    bool listens;
    bool is_unordered;  // Cheaper: a client lets later reliable messages overtake unreliable ones.
    Address address;    // To listen at. Port 0 picks a free one.
    uint32_t max_peers; // From 1 to LINK_PEERS_MAX.
    uint32_t max_per_address; // Zero for no limit.
    bool limits_loopback;     // Whether that limit holds for 127.x.x.x too.
    uint32_t version;         // Of the protocol.
    Impairment impairment;
    const KeyPair *keys; // A listener's identity, which is copied. NULL makes up a fresh one.

    // Optional, for a listener. Called on the link's thread with each whole datagram that starts
    // with FF FF and is not a cookie's (cookie.h). It may write up to DATAGRAM_BYTES_MAX to
    // `reply`, and returns how many, or zero. A reply that is larger than its request is not sent.
    size_t (*answer_query)(void *context, const uint8_t *request, size_t size, uint8_t *reply);
    void *query_context;
} LinkOptions;

// For a client with one connection, which may be redirected.
LinkOptions link_default_options(void);

// The caller owns `*out`, which is NULL on failure. STATUS_FULL means that the port is in use.
MUST_USE Status link_create(const LinkOptions *options, Link **out, Error *error);
void link_destroy(Link *link); // Sends each remaining peer one goodbye. Accepts NULL.

Transport *link_transport(Link *link);
Address link_address(const Link *link); // With the port that it really has.
PublicKey link_key(const Link *link);   // A listener's.

// A program that does not drive the link on every frame does so at this time, which is INFINITY
// when there are no peers, and when the socket can be read.
double link_next_deadline(const Link *link);
int link_socket(const Link *link);

// Whether a peer has yet to acknowledge its transport_disconnect.
bool link_is_closing(const Link *link);

// Totals are since the start. Bytes are UDP payload.
typedef struct {
    uint64_t datagrams_in, bytes_in;
    uint64_t datagrams_out, bytes_out;
    uint64_t malformed;   // Datagrams dropped for their form, their sender or their cookie...
    uint64_t over_rate;   // ...and for coming too fast, or too far ahead.
    uint64_t refused;     // Connections over either limit.
    uint64_t unfinished;  // Connections whose handshake was not done in time...
    uint64_t too_slow;    // ...or that left too much unacknowledged.
    uint64_t handshakes;  // Completed.
    uint64_t unauthentic; // Messages and handshakes that were forged, repeated or too late.
    uint64_t queries;     // Answered through answer_query.
    uint32_t socket_buffer_bytes; // What the system granted.
} LinkCounters;

LinkCounters link_counters(const Link *link);

// Looks up a name or reads an IPv4 address. It may block, so call it before play begins.
MUST_USE Status link_resolve(const char *host, uint16_t port, Address *out, Error *error);
