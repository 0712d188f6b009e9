#include <math.h>
#include <sodium.h>

#include "protocol/link/state.h"

#define SWEEP_SECONDS 0.1
#define ASK_AGAIN_SECONDS (0.9 * SWEEP_SECONDS)
#define STALE_SECONDS 0.6 // More than a heartbeat: the other end may have gone.
#define GIVE_UP_SECONDS (LINK_CONNECT_SECONDS - 2 * SWEEP_SECONDS)

enum {
    // Each ping draws a datagram of its own in answer, so they are rare. ENet's own are turned off:
    // ours ride with a message when there is one.
    CLIENT_PING_SECONDS = 2,
    SERVER_PING_SECONDS = 5,
    NEVER_MS = 1 << 26,
    CLOSING_SECONDS = 5,
    HALF_OPEN_MS = 3000,
    HANDSHAKE_AGAIN_MS = 100,
    HURRIED_COMMANDS = 8, // Only the oldest are hurried for good...
    HURRIED_ATTEMPTS = 8, // ...and the rest this often, or a deaf peer would draw a torrent.
    UNHURRIED_MS = 1000,
    SESSIONS = 4,         // ENet's headers have two bits for them.
    GREETING_PACKETS = 2, // The most that one end sends.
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

static bool is_live(PeerState state) {
    return state == PEER_OPEN || peers_is_greeting(state);
}

static void forget_secrets(Peer *peer) {
    for (ENetPacket *packet; (packet = greeting_take_early(peer));) {
        enet_packet_destroy(packet);
    }
    peer->has_cipher = false;
    sodium_memzero(&peer->cipher, sizeof peer->cipher);
    sodium_memzero(&peer->handshake, sizeof peer->handshake);
    sodium_memzero(&peer->identity, sizeof peer->identity);
}

void peers_change_state(Link *link, Peer *peer, PeerState state) {
    link->live_count += (uint32_t)(is_live(state) - is_live(peer->state));
    link->offered_count += (uint32_t)((state == PEER_OFFERED) - (peer->state == PEER_OFFERED));
    link->failed_count += (uint32_t)((state == PEER_FAILED) - (peer->state == PEER_FAILED));
    peer->state = state;
    // One deadline covers all the steps of connecting.
    peer->since = peers_is_greeting(state) ? peer->since : link->now;
    if (state == PEER_FREE) {
        forget_secrets(peer);
    }
}

static enet_uint32 encode_reason(const Peer *peer, DisconnectReason reason) {
    return peer->has_cipher ? cipher_seal_goodbye(&peer->cipher, reason) : (enet_uint32)reason;
}

static DisconnectReason decode_reason(const Peer *peer, enet_uint32 data) {
    if (peer->has_cipher) {
        return cipher_open_goodbye(&peer->cipher, data);
    }
    // Anyone could have sent this, so it is believed only where it ends nothing but this attempt.
    return data == DISCONNECT_SERVER_FULL || data == DISCONNECT_ADDRESS_LIMIT
               ? (DisconnectReason)data
               : DISCONNECT_NO_ANSWER;
}

// A listener's owner hears of a peer only once it is open.
static bool is_known(const Link *link, const Peer *peer) {
    return peer->state != PEER_CLOSING && (!link->options.listens || peer->state == PEER_OPEN);
}

// Says why once, without waiting to be heard.
static void cut(Peer *peer, DisconnectReason reason) {
    if (peer->enet) {
        enet_peer_disconnect_now(peer->enet, encode_reason(peer, reason));
        peer->enet->data = NULL;
        peer->enet = NULL;
    }
}

void peers_fail(Link *link, Peer *peer, DisconnectReason reason) {
    cut(peer, reason);
    peer->reason = reason;
    peers_change_state(link, peer, is_known(link, peer) ? PEER_FAILED : PEER_FREE);
}

static void close_gently(Link *link, Peer *peer, DisconnectReason reason) {
    enet_peer_disconnect_later(peer->enet, encode_reason(peer, reason));
    peer->reason = reason;
    link->has_output = true;
    peers_change_state(link, peer, PEER_CLOSING);
}

static bool is_stale(const Link *link, const Peer *peer) {
    return peer->state == PEER_CLOSING || link->now - peer->since > STALE_SECONDS;
}

void peers_close(Link *link, Peer *peer, DisconnectReason reason) {
    // A server that is lost, or is hanging up itself, would never acknowledge the goodbye, and its
    // repeats could hit whichever connection has that slot next.
    const bool is_lost = !link->options.listens && reason == DISCONNECT_TIMED_OUT;
    if (peer->state == PEER_OPEN && !is_lost) {
        close_gently(link, peer, reason);
    } else {
        cut(peer, reason);
        peers_change_state(link, peer, PEER_FREE);
    }
}

bool peers_next_failure(Link *link, TransportEvent *out) {
    for (uint32_t i = 0; link->failed_count > 0 && i < link->span; i++) {
        Peer *peer = &link->peers[i];
        if (peer->state == PEER_FAILED) {
            *out = (TransportEvent){TRANSPORT_DISCONNECTED, peer->id, peer->context,
                                    .reason = peer->reason, .version = peer->version};
            peers_change_state(link, peer, PEER_FREE);
            return true;
        }
    }
    return false;
}

PeerId peers_connect(Link *link, Address address, const KeyPair *identity, void *context) {
    REQUIRE(!link->options.listens);
    // A server prints that it listens on 0.0.0.0, and people type what they are shown.
    address.host = address.host == ADDRESS_ANY ? ADDRESS_LOOPBACK : address.host;
    Peer *peer = take_peer(link, PEER_ASKING, address);
    if (!peer) {
        return 0;
    }
    peer->context = context;
    if (identity) {
        peer->identity = *identity;
    } else {
        crypto_sign_keypair(peer->identity.public_key.bytes, peer->identity.secret);
    }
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

// A restarted server gives out the same slots and session numbers again, and would take what our
// old connections still send, their goodbyes included, for the new one's. So ask for a number that
// they do not have. The server answers with the one after that which it is sent.
static uint8_t choose_session(const Link *link, Address server) {
    uint32_t uses[SESSIONS] = {0};
    for (const Peer *peer = link->peers; peer < link->peers + link->span; peer++) {
        if (peer->enet && address_equal(peer->address, server) && is_stale(link, peer)) {
            uses[peer->enet->outgoingSessionID % SESSIONS]++;
        }
    }
    uint32_t rarest = 0;
    for (uint32_t session = 1; session < SESSIONS; session++) {
        rarest = uses[session] < uses[rarest] ? session : rarest;
    }
    return (uint8_t)((rarest + SESSIONS - 1) % SESSIONS);
}

// ENet would take its first free slot, to which a server that missed our goodbye may still be
// sending. So the slots are used in turn, and ENet is shown the chosen one as its first.
static ENetPeer *connect_in_next_slot(Link *link, Address server, uint32_t cookie) {
    ENetHost *host = link->host;
    for (size_t tries = 0; tries < host->peerCount; tries++) {
        const size_t slot = link->slots_tried++ % host->peerCount;
        if (host->peers[slot].state == ENET_PEER_STATE_DISCONNECTED) {
            const ENetAddress address = port_to_enet(server);
            host->peers[slot].outgoingSessionID = choose_session(link, server);
            host->peers += slot;
            ENetPeer *enet = enet_host_connect(host, &address, CHANNEL_COUNT, cookie);
            host->peers -= slot;
            return enet;
        }
    }
    return NULL;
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
    peer->enet = connect_in_next_slot(link, from, message->cookie);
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
        count += is_live(link->peers[i].state) && link->peers[i].address.host == address.host;
    }
    return count > link->options.max_per_address;
}

void peers_on_connect(Link *link, ENetPeer *enet) {
    Peer *peer = enet->data;
    peer = peer ? peer : take_peer(link, PEER_CONNECTING, port_from_enet(enet->address));
    if (!peer) {
        enet_peer_disconnect_now(enet, DISCONNECT_SERVER_FULL);
        return;
    }
    enet->data = peer;
    peer->enet = enet;
    peer->next_ping = link->now + CLIENT_PING_SECONDS;
    peers_change_state(link, peer, PEER_GREETING);

    const bool full = link->live_count > link->options.max_peers;
    if (link->options.listens && (full || is_over_address_limit(link, peer->address))) {
        link->counters.refused++;
        close_gently(link, peer, full ? DISCONNECT_SERVER_FULL : DISCONNECT_ADDRESS_LIMIT);
        return;
    }
    // Left alone, the throttle drops most unreliable packets whenever the round trip rises.
    enet_peer_throttle_configure(enet, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    enet_peer_ping_interval(enet, NEVER_MS);
    enet_peer_timeout(enet, 0, LINK_SILENCE_SECONDS * 1000, 2 * LINK_SILENCE_SECONDS * 1000);
    link->has_output = true;
    greeting_start(link, peer);
}

bool peers_on_disconnect(Link *link, const ENetEvent *event, TransportEvent *out) {
    Peer *peer = event->peer->data;
    event->peer->data = NULL;
    if (!peer) {
        return false;
    }
    const bool known = is_known(link, peer);
    *out = (TransportEvent){TRANSPORT_DISCONNECTED, peer->id, peer->context,
                            .reason = decode_reason(peer, event->data)};
    peer->enet = NULL;
    peers_change_state(link, peer, PEER_FREE);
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

// ENet doubles its wait after each loss, without end, which stalls a poor connection for seconds.
// A handshake is hurried more: the cookie has proved that its repeats go to someone who wants them.
static void cap_waits(ENetPeer *enet, bool is_open) {
    const uint32_t usual = enet->roundTripTime + 4 * enet->roundTripTimeVariance;
    uint32_t place = 0;
    for (ENetListIterator node = enet_list_begin(&enet->sentReliableCommands);
         node != enet_list_end(&enet->sentReliableCommands); node = enet_list_next(node)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)node;
        const bool is_greeting = command->command.header.channelID == CHANNEL_CONTROL &&
                                 command->reliableSequenceNumber <= GREETING_PACKETS;
        const bool is_hurried =
            place++ < HURRIED_COMMANDS || command->sendAttempts < HURRIED_ATTEMPTS;
        const uint32_t cap = (is_hurried ? HANDSHAKE_AGAIN_MS : UNHURRIED_MS) +
                             (is_open && !is_greeting ? usual : 0);
        if (command->roundTripTimeout > cap) {
            command->roundTripTimeout = cap;
        }
        const uint32_t due = command->sentTime + command->roundTripTimeout;
        enet->nextTimeout = (int32_t)(due - enet->nextTimeout) < 0 ? due : enet->nextTimeout;
    }
}

static void sweep_peer(Link *link, Peer *peer) {
    peer->since = isnan(peer->since) ? link->now : peer->since;
    const double age = link->now - peer->since;
    const bool connecting = peer->state == PEER_ASKING || peer->state == PEER_CONNECTING ||
                            peers_is_greeting(peer->state);
    if (connecting && age >= GIVE_UP_SECONDS) {
        link->counters.unfinished++;
        peers_fail(link, peer, link->options.listens ? DISCONNECT_TIMED_OUT : DISCONNECT_NO_ANSWER);
    } else if (peer->state == PEER_ASKING && link->now >= peer->next_ping) {
        ask_for_cookie(link, peer);
    } else if (peer->state == PEER_OPEN && age >= LINK_SILENCE_SECONDS) {
        peers_fail(link, peer, DISCONNECT_TIMED_OUT);
    } else if (peer->state == PEER_OPEN) {
        peers_ping_if_due(link, peer, 2 * SWEEP_SECONDS);
    } else if (peer->state == PEER_CLOSING && age >= CLOSING_SECONDS) {
        peers_close(link, peer, peer->reason);
    }
    if (peer->enet) {
        cap_waits(peer->enet, !connecting);
    }
}

// ENet scans every slot in every call, so a listening host is told only of those in use. The guard
// adds one for a CONNECT.
static void sweep_host(Link *link) {
    ENetHost *host = link->host;
    while (host->peerCount > 0 &&
           host->peers[host->peerCount - 1].state == ENET_PEER_STATE_DISCONNECTED) {
        host->peerCount--;
    }
    link->early_bytes = 0;
    for (ENetPeer *enet = host->peers; enet < host->peers + host->peerCount; enet++) {
        link->early_bytes += enet->state == ENET_PEER_STATE_CONNECTED ? enet->totalWaitingData : 0;
        if (enet->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
            continue;
        }
        cap_waits(enet, false);
        // Once ENet has had to repeat its answer, this is when it first sent it.
        if (enet->earliestTimeout && host->serviceTime - enet->earliestTimeout >= HALF_OPEN_MS) {
            link->counters.unfinished++;
            enet_peer_reset(enet);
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
        sweep_host(link);
    }
}

void peers_drop_all(Link *link) {
    const DisconnectReason reason = link->options.listens ? DISCONNECT_SHUTDOWN : DISCONNECT_LEFT;
    for (uint32_t i = 0; i < link->span; i++) {
        Peer *peer = &link->peers[i];
        cut(peer, peer->state == PEER_CLOSING ? peer->reason : reason);
        forget_secrets(peer);
    }
}
