#include "protocol/link/state.h"

enum {
    SERVICE_DATAGRAMS = 256,   // ENet reads no more in one call.
    RECEIVE_READS_MAX = 16384, // So that a flood cannot hold up a tick for long.
    SERVICE_READS_MIN = 16,    // What a call counts as, since each scans all peers.
    PACKET_OVERHEAD_BYTES = 160,
};

static void set_time(Link *link, double now) {
    if (!link->started) {
        link->started = true;
        link->start = now;
    }
    link->now = now - link->start;
}

// ENet's totals have 32 bits.
static void collect_totals(Link *link) {
    ENetHost *host = link->host;
    link->counters.datagrams_in += host->totalReceivedPackets;
    link->counters.bytes_in += host->totalReceivedData;
    link->counters.datagrams_out += host->totalSentPackets;
    link->counters.bytes_out += host->totalSentData;
    host->totalReceivedPackets = host->totalReceivedData = 0;
    host->totalSentPackets = host->totalSentData = 0;
}

static void traffic_receive(Transport *transport, double now) {
    Link *link = (Link *)transport;
    set_time(link, now);
    link->reads_left = RECEIVE_READS_MAX;
    link->answers_left = LINK_HANDSHAKES_PER_RECEIVE_MAX;
    link->cookies = link->connects = 0;
    port_expect_more(link->port);
}

// With an event to fill, ENet opens a connection at once. Without one it would wait until the
// events were read, and discard a first message that came in the same batch.
static bool service(Link *link, ENetEvent *event) {
    // Otherwise each arrival and departure sends every peer a reliable notice of no limits.
    link->host->recalculateBandwidthLimits = 0;
    port_enter(link->port, link->now);
    const int result = enet_host_service(link->host, event, 0);
    port_leave(link->port);

    const uint32_t reads = link->host->totalReceivedPackets;
    const bool interrupted = result < 0 || (result > 0 && event->type != ENET_EVENT_TYPE_RECEIVE);
    const uint32_t cost = reads > SERVICE_READS_MIN ? reads : SERVICE_READS_MIN;
    const bool more = (interrupted || reads >= SERVICE_DATAGRAMS) && cost < link->reads_left;
    link->reads_left = more ? link->reads_left - cost : 0;
    collect_totals(link);
    return result > 0;
}

static bool open_message(Link *link, Peer *peer, Channel channel, const uint8_t *sealed,
                         size_t sealed_size, TransportEvent *out) {
    const size_t size = cipher_open(&peer->cipher, channel, sealed, sealed_size, link->message);
    if (size > 0) {
        *out =
            (TransportEvent){TRANSPORT_MESSAGE,      peer->id,    peer->context, .channel = channel,
                             .bytes = link->message, .size = size};
        return true;
    }
    link->counters.unauthentic++;
    // It has taken the place of a true message. Anyone could have sent it, so nobody is blamed.
    if (transport_is_reliable(channel)) {
        port_enter(link->port, link->now);
        peers_fail(link, peer, DISCONNECT_TIMED_OUT);
        port_leave(link->port);
    }
    return false;
}

static bool greet(Link *link, Peer *peer, Channel channel, TransportEvent *out) {
    port_enter(link->port, link->now);
    const bool opened = greeting_on_packet(link, peer, channel);
    port_leave(link->port);
    if (opened) {
        link->newest = peer->id;
        *out = (TransportEvent){
            .kind = TRANSPORT_CONNECTED, .peer = peer->id, .context = peer->context};
    }
    return opened;
}

static bool translate(Link *link, const ENetEvent *event, TransportEvent *out) {
    if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        return peers_on_disconnect(link, event, out);
    }
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        port_enter(link->port, link->now);
        peers_on_connect(link, event->peer);
        port_leave(link->port);
        return false;
    }
    link->lent = event->packet;
    Peer *peer = event->peer->data;
    const Channel channel = (Channel)event->channelID;
    if (peer && peer->state == PEER_OPEN) {
        return open_message(link, peer, channel, link->lent->data, link->lent->dataLength, out);
    }
    return peer && peers_is_greeting(peer->state) && greet(link, peer, channel, out);
}

static bool next_early_message(Link *link, TransportEvent *out) {
    Peer *peer = peers_find(link, link->newest);
    ENetPacket *packet = peer && peer->state == PEER_OPEN ? greeting_take_early(peer) : NULL;
    if (!packet) {
        link->newest = 0;
        return false;
    }
    const bool opened =
        open_message(link, peer, CHANNEL_DOWNLOAD, packet->data, packet->dataLength, out);
    enet_packet_destroy(packet);
    return opened;
}

static void sweep(Link *link) {
    port_enter(link->port, link->now);
    peers_sweep(link);
    port_leave(link->port);
}

static bool traffic_next(Transport *transport, TransportEvent *out) {
    Link *link = (Link *)transport;
    if (link->newest && next_early_message(link, out)) {
        return true;
    }
    for (;;) {
        if (link->lent) {
            enet_packet_destroy(link->lent);
            link->lent = NULL;
        }
        ENetEvent event;
        const bool queued = enet_host_check_events(link->host, &event) > 0;
        if (!queued && express_next(link, out)) {
            return true;
        }
        if (!queued && link->reads_left == 0) {
            break;
        }
        if ((queued || service(link, &event)) && translate(link, &event, out)) {
            return true;
        }
    }
    if (link->offered_count > 0) {
        port_enter(link->port, link->now);
        greeting_answer_offers(link);
        port_leave(link->port);
    }
    // Silence is judged only after the socket has been read.
    if (link->started && (link->has_new_peers || link->now >= link->next_sweep)) {
        sweep(link);
    }
    return peers_next_failure(link, out);
}

static void traffic_flush(Transport *transport, double now) {
    Link *link = (Link *)transport;
    set_time(link, now);
    if (link->has_new_peers) {
        sweep(link);
    }
    port_enter(link->port, link->now);
    express_flush(link);
    if (link->has_output) {
        link->has_output = false;
        enet_host_flush(link->host);
        collect_totals(link);
    }
    port_leave(link->port);
}

static PeerId traffic_connect(Transport *transport, Address address, const KeyPair *identity,
                              void *context) {
    return peers_connect((Link *)transport, address, identity, context);
}

static void ENET_CALLBACK forget_reliable(ENetPacket *packet) {
    Peer *peer = packet->userData;
    peer->reliable_bytes -= (uint32_t)packet->dataLength + PACKET_OVERHEAD_BYTES;
}

static bool queue_packet(Peer *peer, Channel channel, const void *bytes, size_t size) {
    const bool reliable = transport_is_reliable(channel);
    const uint32_t cost = (uint32_t)(size + cipher_overhead(channel)) + PACKET_OVERHEAD_BYTES;
    if (reliable && peer->reliable_bytes + cost > LINK_RELIABLE_BYTES_MAX) {
        return false;
    }
    ENetPacket *packet =
        enet_packet_create(NULL, size + cipher_overhead(channel),
                           reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (!packet) {
        return false;
    }
    cipher_seal(&peer->cipher, channel, bytes, size, packet->data);
    if (reliable) {
        peer->reliable_bytes += cost;
        packet->userData = peer;
        packet->freeCallback = forget_reliable;
    }
    if (enet_peer_send(peer->enet, (enet_uint8)channel, packet) < 0) {
        enet_packet_destroy(packet);
        return false;
    }
    return true;
}

static bool traffic_send(Transport *transport, PeerId id, Channel channel, const void *bytes,
                         size_t size) {
    REQUIRE(size > 0 && size <= MESSAGE_BYTES_MAX && channel < CHANNEL_COUNT);
    Link *link = (Link *)transport;
    Peer *peer = peers_find(link, id);
    // In any other state of ENet's, the peer's own goodbye is about to be reported.
    if (!peer || peer->state != PEER_OPEN || peer->enet->state != ENET_PEER_STATE_CONNECTED) {
        return false;
    }
    peers_ping_if_due(link, peer, 0);
    if (express_send(link, peer, channel, bytes, size)) {
        return true;
    }
    if (queue_packet(peer, channel, bytes, size)) {
        link->has_output = true;
        return true;
    }
    if (transport_is_reliable(channel)) {
        link->counters.too_slow++;
        port_enter(link->port, link->now);
        peers_fail(link, peer, DISCONNECT_TOO_SLOW);
        port_leave(link->port);
    }
    return false;
}

static void traffic_disconnect(Transport *transport, PeerId id, DisconnectReason reason) {
    Link *link = (Link *)transport;
    Peer *peer = peers_find(link, id);
    if (peer) {
        port_enter(link->port, link->now);
        peers_close(link, peer, reason);
        port_leave(link->port);
    }
}

static void traffic_set_context(Transport *transport, PeerId id, void *context) {
    Peer *peer = peers_find((Link *)transport, id);
    if (peer) {
        peer->context = context;
    }
}

static PeerInfo traffic_peer_info(const Transport *transport, PeerId id) {
    const Peer *peer = peers_find((const Link *)transport, id);
    if (!peer) {
        return (PeerInfo){0};
    }
    // Until the first acknowledgement, ENet's figure is a guess.
    const bool measured = peer->state == PEER_OPEN && peer->enet->lastReceiveTime > 0;
    return (PeerInfo){.address = peer->address,
                      .round_trip_seconds = measured ? peer->enet->roundTripTime / 1000.0 : 0,
                      .key = peer->handshake.proven};
}

const struct TransportMethods TRAFFIC_METHODS = {
    traffic_receive, traffic_next,       traffic_flush,       traffic_connect,
    traffic_send,    traffic_disconnect, traffic_set_context, traffic_peer_info,
};
