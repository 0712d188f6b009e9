#include <math.h>

#include "protocol/link/state.h"

#define SWEEP_SECONDS 0.1
#define ASK_AGAIN_SECONDS (0.9 * SWEEP_SECONDS)
#define GIVE_UP_SECONDS (LINK_CONNECT_SECONDS - 2 * SWEEP_SECONDS)

enum {
    // Each ping draws a datagram of its own in answer, so they are rare. ENet's own are turned off:
    // ours ride with a message when there is one.
    CLIENT_PING_SECONDS = 2,
    SERVER_PING_SECONDS = 5,
    NEVER_MS = 1 << 26,
    CLOSING_SECONDS = 5,
    HALF_OPEN_MS = 3000,
    HANDSHAKE_AGAIN_MS = 150,
};

static Peer *take_peer(Link *link, PeerState state, Address address) {
    uint32_t index = 0;
    while (index < link->span && link->peers[index].state != PEER_FREE) {
        index++;
    }
    if (index == link->capacity) {
        return NULL;
    }
    link->span += index == link->span;
    Peer *peer = &link->peers[index];
    const uint32_t generation = (peer->id >> PEER_INDEX_BITS) % (UINT32_MAX >> PEER_INDEX_BITS) + 1;
    *peer = (Peer){.id = generation << PEER_INDEX_BITS | index,
                   .state = state,
                   .address = address,
                   .since = link->now};
    return peer;
}

static void change_state(Link *link, Peer *peer, PeerState state) {
    link->open_count += (uint32_t)((state == PEER_OPEN) - (peer->state == PEER_OPEN));
    link->failed_count += (uint32_t)((state == PEER_FAILED) - (peer->state == PEER_FAILED));
    peer->state = state;
    peer->since = link->now;
}

// ENet reports a timeout as 0, so every reason travels as one more.
static enet_uint32 encode_reason(DisconnectReason reason) {
    return (enet_uint32)reason + 1;
}

static DisconnectReason decode_reason(enet_uint32 data) {
    if (data == 0) {
        return DISCONNECT_TIMED_OUT;
    }
    return data <= DISCONNECT_NO_ANSWER ? (DisconnectReason)(data - 1) : DISCONNECT_LEFT;
}

// Says why once, without waiting to be heard.
static void cut(Peer *peer, DisconnectReason reason) {
    if (peer->enet) {
        enet_peer_disconnect_now(peer->enet, encode_reason(reason));
        peer->enet->data = NULL;
        peer->enet = NULL;
    }
}

void peers_fail(Link *link, Peer *peer, DisconnectReason reason) {
    cut(peer, reason);
    peer->reason = reason;
    change_state(link, peer, PEER_FAILED);
}

void peers_close(Link *link, Peer *peer, DisconnectReason reason) {
    if (peer->state == PEER_OPEN) {
        enet_peer_disconnect_later(peer->enet, encode_reason(reason));
        peer->reason = reason;
        link->has_output = true;
        change_state(link, peer, PEER_CLOSING);
    } else {
        cut(peer, reason);
        change_state(link, peer, PEER_FREE);
    }
}

bool peers_next_failure(Link *link, TransportEvent *out) {
    for (uint32_t i = 0; link->failed_count > 0 && i < link->span; i++) {
        Peer *peer = &link->peers[i];
        if (peer->state == PEER_FAILED) {
            *out = (TransportEvent){TRANSPORT_DISCONNECTED, peer->id, peer->context,
                                    .reason = peer->reason, .version = peer->version};
            change_state(link, peer, PEER_FREE);
            return true;
        }
    }
    return false;
}

PeerId peers_connect(Link *link, Address address, void *context) {
    REQUIRE(!link->options.listens);
    // A server prints that it listens on 0.0.0.0, and people type what they are shown.
    address.host = address.host == ADDRESS_ANY ? ADDRESS_LOOPBACK : address.host;
    Peer *peer = take_peer(link, PEER_ASKING, address);
    if (!peer) {
        return 0;
    }
    peer->context = context;
    peer->since = NAN; // The time is next known in the sweep.
    link->has_new_peers = true;
    return peer->id;
}

static void ask_for_cookie(Link *link, Peer *peer) {
    uint8_t bytes[COOKIE_MESSAGE_BYTES];
    cookie_encode(&(CookieMessage){.nonce = peer->id ^ link->nonce_mask}, bytes);
    const ENetAddress address = port_to_enet(peer->address);
    enet_socket_send(link->host->socket, &address,
                     &(ENetBuffer){.data = bytes, .dataLength = sizeof bytes}, 1);
    peer->next_ping = link->now + ASK_AGAIN_SECONDS;
}

void peers_on_cookie(Link *link, Address from, const CookieMessage *message) {
    Peer *peer = peers_find(link, message->nonce ^ link->nonce_mask);
    if (!peer || peer->state != PEER_ASKING || !address_equal(peer->address, from)) {
        return;
    }
    if (message->version != link->options.version) {
        peer->version = message->version;
        peers_fail(link, peer, DISCONNECT_OTHER_VERSION);
        return;
    }
    const ENetAddress address = port_to_enet(from);
    peer->enet = enet_host_connect(link->host, &address, CHANNEL_COUNT, message->cookie);
    if (peer->enet) {
        peer->enet->data = peer;
        peer->enet->roundTripTime = HANDSHAKE_AGAIN_MS;
        peer->state = PEER_CONNECTING; // The deadline runs on.
        link->has_output = true;
    }
}

bool peers_address_is_limited(const Link *link, Address address) {
    return link->options.max_per_address > 0 &&
           (link->options.limits_loopback || !address_is_loopback(address));
}

static bool is_over_address_limit(const Link *link, Address address) {
    uint32_t count = 0;
    for (uint32_t i = 0; peers_address_is_limited(link, address) && i < link->span; i++) {
        count += link->peers[i].state == PEER_OPEN && link->peers[i].address.host == address.host;
    }
    return count > link->options.max_per_address;
}

bool peers_on_connect(Link *link, ENetPeer *enet, TransportEvent *out) {
    Peer *peer = enet->data;
    peer = peer ? peer : take_peer(link, PEER_CONNECTING, port_from_enet(enet->address));
    if (!peer) {
        enet_peer_disconnect_now(enet, encode_reason(DISCONNECT_SERVER_FULL));
        return false;
    }
    enet->data = peer;
    peer->enet = enet;
    peer->allowance = LINK_PACKETS_PER_SECOND_MAX;
    peer->next_ping = link->now + CLIENT_PING_SECONDS;
    change_state(link, peer, PEER_OPEN);

    const bool full = link->open_count > link->options.max_peers;
    if (link->options.listens && (full || is_over_address_limit(link, peer->address))) {
        link->counters.refused++;
        peers_close(link, peer, full ? DISCONNECT_SERVER_FULL : DISCONNECT_ADDRESS_LIMIT);
        return false;
    }
    // Left alone, the throttle drops most unreliable packets whenever the round trip rises.
    enet_peer_throttle_configure(enet, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    enet_peer_ping_interval(enet, NEVER_MS);
    enet_peer_timeout(enet, 0, LINK_SILENCE_SECONDS * 1000, 2 * LINK_SILENCE_SECONDS * 1000);
    link->has_output = true;
    *out =
        (TransportEvent){.kind = TRANSPORT_CONNECTED, .peer = peer->id, .context = peer->context};
    return true;
}

bool peers_on_disconnect(Link *link, const ENetEvent *event, TransportEvent *out) {
    Peer *peer = event->peer->data;
    event->peer->data = NULL;
    if (!peer) {
        return false;
    }
    const bool known = peer->state != PEER_CLOSING;
    const bool unanswered = peer->state == PEER_CONNECTING && event->data == 0;
    *out =
        (TransportEvent){TRANSPORT_DISCONNECTED, peer->id, peer->context,
                         .reason = unanswered ? DISCONNECT_NO_ANSWER : decode_reason(event->data)};
    peer->enet = NULL;
    change_state(link, peer, PEER_FREE);
    return known;
}

void peers_ping_if_due(Link *link, Peer *peer, double slack_seconds) {
    if (link->now >= peer->next_ping + slack_seconds) {
        peer->next_ping =
            link->now + (link->options.listens ? SERVER_PING_SECONDS : CLIENT_PING_SECONDS);
        enet_peer_ping(peer->enet);
        link->has_output = true;
    }
}

// ENet doubles its wait after each loss, which leaves a poor connection too few tries before the
// deadline. The cookie has proved that these repeats go to someone who wants them.
static void hurry_handshake(ENetPeer *enet) {
    if (!enet_list_empty(&enet->sentReliableCommands)) {
        ENetOutgoingCommand *command = enet_list_front(&enet->sentReliableCommands);
        command->roundTripTimeout = HANDSHAKE_AGAIN_MS;
        enet->nextTimeout = command->sentTime + HANDSHAKE_AGAIN_MS;
    }
}

static void sweep_peer(Link *link, Peer *peer) {
    peer->since = isnan(peer->since) ? link->now : peer->since;
    const double age = link->now - peer->since;
    if ((peer->state == PEER_ASKING || peer->state == PEER_CONNECTING) && age >= GIVE_UP_SECONDS) {
        peers_fail(link, peer, DISCONNECT_NO_ANSWER);
    } else if (peer->state == PEER_ASKING && link->now >= peer->next_ping) {
        ask_for_cookie(link, peer);
    } else if (peer->state == PEER_CONNECTING) {
        hurry_handshake(peer->enet);
    } else if (peer->state == PEER_OPEN && age >= LINK_SILENCE_SECONDS) {
        peers_fail(link, peer, DISCONNECT_TIMED_OUT);
    } else if (peer->state == PEER_OPEN) {
        peers_ping_if_due(link, peer, 2 * SWEEP_SECONDS);
    } else if (peer->state == PEER_CLOSING && age >= CLOSING_SECONDS) {
        peers_close(link, peer, peer->reason);
    }
}

// ENet scans every slot in every call, so a listening host is told only of those in use. The guard
// adds one for each CONNECT.
static void sweep_host(ENetHost *host) {
    while (host->peerCount > 0 &&
           host->peers[host->peerCount - 1].state == ENET_PEER_STATE_DISCONNECTED) {
        host->peerCount--;
    }
    for (size_t i = 0; host->connectedPeers < host->peerCount && i < host->peerCount; i++) {
        if (host->peers[i].state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
            enet_peer_timeout(&host->peers[i], 0, HALF_OPEN_MS, HALF_OPEN_MS);
            hurry_handshake(&host->peers[i]);
        }
    }
}

void peers_sweep(Link *link) {
    link->has_new_peers = false;
    link->next_sweep = link->now + SWEEP_SECONDS;
    for (uint32_t i = 0; i < link->span; i++) {
        sweep_peer(link, &link->peers[i]);
    }
    while (link->span > 0 && link->peers[link->span - 1].state == PEER_FREE) {
        link->span--;
    }
    if (link->options.listens) {
        sweep_host(link->host);
    }
}

void peers_drop_all(Link *link) {
    const DisconnectReason reason = link->options.listens ? DISCONNECT_SHUTDOWN : DISCONNECT_LEFT;
    for (uint32_t i = 0; i < link->span; i++) {
        Peer *peer = &link->peers[i];
        cut(peer, peer->state == PEER_CLOSING ? peer->reason : reason);
    }
}
