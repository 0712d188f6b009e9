#include "tests/support/network.h"

#include <math.h>
#include <string.h>

#include "shared/base/array.h"
#include "shared/base/blob.h"
#include "shared/base/random.h"
#include "tests/support/testing.h"

enum { FIRST_CLIENT_PORT = 40000 };

typedef struct Station Station;

// One end of a connection. Ends come in pairs: the caller's id is odd, and the other one follows.
typedef struct {
    Station *station; // NULL if nobody listens.
    Address remote;
    PublicKey remote_key;
    void *context;
    bool connected, closed;
    bool stranded;        // The caller has left the address that this connection knows.
    double ordered_until; // When the last reliable parcel for this end arrives.
    double cut_off_at;    // When it times out, while nothing gets through. Otherwise INFINITY.
} End;

typedef struct {
    TransportEvent event; // Names the end that gets it.
    Blob *payload;
    double arrival;
} Parcel;

typedef ARRAY(Parcel) Parcels;

struct Station {
    Transport transport;
    Network *network;
    Address address;
    PublicKey key;
    bool listens, unplugged;
    double now;
    double deaf_until, mute_until;
    ARRAY(PeerId) peers; // Its ends, of which those that have closed are soon left out.
    Parcels outbox;
    Parcels inbox; // Soonest last.
    Blob *lent;
    NetworkTraffic sent;
};

struct Network {
    Random random;
    NetworkConditions conditions;
    ARRAY(Station *) stations;
    ARRAY(End) ends;
    uint32_t keys_made;
};

KeyPair network_keys(uint32_t number) {
    KeyPair keys = {0};
    Random random = {number};
    for (size_t i = 0; i < PUBLIC_KEY_BYTES; i++) {
        keys.public_key.bytes[i] = (uint8_t)random_below(&random, 256);
    }
    return keys;
}

// Counts down, away from the numbers that tests choose.
static PublicKey fresh_key(Network *network) {
    return network_keys(UINT32_MAX - network->keys_made++).public_key;
}

PeerId network_other_end(PeerId peer) {
    return peer % 2 ? peer + 1 : peer - 1;
}

static End *end_of(const Network *network, PeerId peer) {
    return &network->ends.items[peer - 1];
}

static End *open_end(const Station *station, PeerId peer) {
    if (peer == 0 || peer > station->network->ends.count) {
        return NULL;
    }
    End *end = end_of(station->network, peer);
    return end->station == station && !end->closed ? end : NULL;
}

static void deliver(Network *network, Parcel parcel, double arrival) {
    Parcels *inbox = &end_of(network, parcel.event.peer)->station->inbox;
    parcel.arrival = arrival;
    assert_that(array_push(inbox, parcel));
    blob_retain(parcel.payload);
    uint32_t place = inbox->count - 1;
    for (; place > 0 && inbox->items[place - 1].arrival <= arrival; place--) {
        inbox->items[place] = inbox->items[place - 1];
    }
    inbox->items[place] = parcel;
}

static Parcel notice(TransportEventKind kind, PeerId peer, DisconnectReason reason) {
    return (Parcel){.event = {.kind = kind, .peer = peer, .reason = reason}};
}

static double one_way(Network *network) {
    return network->conditions.round_trip_seconds / 2 +
           network->conditions.jitter_seconds * random_unit(&network->random);
}

static bool is_lost(Network *network) {
    return random_unit(&network->random) < network->conditions.loss;
}

// When the way to this end is next open.
static double healing_time(const Network *network, PeerId peer) {
    return fmax(end_of(network, peer)->station->deaf_until,
                end_of(network, network_other_end(peer))->station->mute_until);
}

static double healing_time_both_ways(const Network *network, PeerId peer) {
    return fmax(healing_time(network, peer), healing_time(network, network_other_end(peer)));
}

static void carry_reliably(Network *network, Parcel parcel, double sent) {
    const double now = fmax(sent, healing_time(network, parcel.event.peer));
    double arrival = now + one_way(network);
    while (arrival < now + NETWORK_SILENCE_SECONDS && is_lost(network)) {
        arrival += network->conditions.round_trip_seconds + 0.05;
    }
    End *end = end_of(network, parcel.event.peer);
    end->ordered_until = fmax(end->ordered_until, arrival);
    deliver(network, parcel, end->ordered_until);
}

static void carry_connect(Network *network, PeerId callee, double now) {
    const Station *server = end_of(network, callee)->station;
    const PeerId caller = network_other_end(callee);
    if (!server || server->unplugged || end_of(network, callee)->stranded ||
        network->conditions.loss >= 1 ||
        healing_time_both_ways(network, callee) > now + NETWORK_CONNECT_SECONDS) {
        end_of(network, callee)->closed = true;
        deliver(network, notice(TRANSPORT_DISCONNECTED, caller, DISCONNECT_NO_ANSWER),
                now + NETWORK_CONNECT_SECONDS);
        return;
    }
    // The cookie's round trip comes first.
    carry_reliably(network, notice(TRANSPORT_CONNECTED, callee, 0),
                   fmax(now, healing_time_both_ways(network, callee)) +
                       network->conditions.round_trip_seconds);
    carry_reliably(network, notice(TRANSPORT_CONNECTED, caller, 0),
                   end_of(network, callee)->ordered_until);
}

static void carry(Network *network, Parcel parcel, double now) {
    const End *end = end_of(network, parcel.event.peer);
    if (parcel.event.kind == TRANSPORT_CONNECTED) {
        carry_connect(network, parcel.event.peer, now);
    } else if (end->closed || end->stranded || end->station->unplugged) {
        return;
    } else if (!parcel.payload || transport_is_reliable(parcel.event.channel)) {
        carry_reliably(network, parcel, now);
    } else if (!is_lost(network) && now >= healing_time(network, parcel.event.peer)) {
        deliver(network, parcel, now + one_way(network));
        if (random_unit(&network->random) < network->conditions.duplication) {
            deliver(network, parcel, now + one_way(network));
        }
    }
}

static void station_flush(Transport *transport, double now) {
    Station *station = (Station *)transport;
    for (uint32_t i = 0; i < station->outbox.count; i++) {
        if (!station->unplugged) {
            carry(station->network, station->outbox.items[i], now);
        }
        blob_release(station->outbox.items[i].payload);
    }
    station->outbox.count = 0;
}

static void station_receive(Transport *transport, double now) {
    Station *station = (Station *)transport;
    Network *network = station->network;
    station->now = now;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < station->peers.count; i++) {
        const PeerId peer = station->peers.items[kept] = station->peers.items[i];
        End *end = open_end(station, peer);
        kept += end != NULL;
        if (!end || !end->connected) {
            continue;
        }
        const bool cut_off = network->conditions.loss >= 1 || end->stranded || station->unplugged ||
                             end_of(network, network_other_end(peer))->station->unplugged ||
                             now < healing_time_both_ways(network, peer);
        end->cut_off_at =
            cut_off ? fmin(end->cut_off_at, now + NETWORK_SILENCE_SECONDS) : (double)INFINITY;
        if (now >= end->cut_off_at) {
            deliver(network, notice(TRANSPORT_DISCONNECTED, peer, DISCONNECT_TIMED_OUT), now);
        }
    }
    station->peers.count = kept;
}

static bool station_next(Transport *transport, TransportEvent *out) {
    Station *station = (Station *)transport;
    Parcels *inbox = &station->inbox;
    while (inbox->count > 0 && inbox->items[inbox->count - 1].arrival <= station->now) {
        const Parcel parcel = inbox->items[--inbox->count];
        blob_release(station->lent);
        station->lent = parcel.payload;
        End *end = open_end(station, parcel.event.peer);
        if (!end || (parcel.payload && !end->connected)) {
            continue;
        }
        end->connected = parcel.event.kind != TRANSPORT_DISCONNECTED;
        end->closed = !end->connected;
        *out = parcel.event;
        out->context = end->context;
        out->bytes = parcel.payload ? parcel.payload->bytes : NULL;
        out->size = parcel.payload ? parcel.payload->size : 0;
        return true;
    }
    return false;
}

static PeerId station_connect(Transport *transport, Address address, const KeyPair *identity,
                              void *context) {
    Station *station = (Station *)transport;
    Network *network = station->network;
    End caller = {
        .station = station, .remote = address, .context = context, .cut_off_at = INFINITY};
    End callee = {.remote = station->address,
                  .remote_key = identity ? identity->public_key : fresh_key(network),
                  .cut_off_at = INFINITY};
    for (uint32_t i = 0; i < network->stations.count; i++) {
        Station *other = network->stations.items[i];
        if (other->listens && address_equal(other->address, address)) {
            callee.station = other;
            caller.remote_key = other->key;
        }
    }
    assert_that(array_push(&network->ends, caller) && array_push(&network->ends, callee));
    assert_that(array_push(&station->peers, network->ends.count - 1));
    assert_that(!callee.station || array_push(&callee.station->peers, network->ends.count));
    assert_that(array_push(&station->outbox, notice(TRANSPORT_CONNECTED, network->ends.count, 0)));
    return network->ends.count - 1;
}

static bool station_send(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                         size_t size) {
    Station *station = (Station *)transport;
    assert_in_range(size, 1, MESSAGE_BYTES_MAX);
    const End *end = open_end(station, peer);
    if (!end || !end->connected) {
        return false;
    }
    const Parcel parcel = {
        .event = {.kind = TRANSPORT_MESSAGE, .peer = network_other_end(peer), .channel = channel},
        .payload = blob_create(bytes, size),
    };
    assert_that(parcel.payload && array_push(&station->outbox, parcel));
    station->sent.messages[channel]++;
    station->sent.bytes[channel] += size;
    return true;
}

static void station_disconnect(Transport *transport, PeerId peer, DisconnectReason reason) {
    Station *station = (Station *)transport;
    End *end = open_end(station, peer);
    if (end) {
        end->closed = true;
        assert_that(array_push(&station->outbox,
                               notice(TRANSPORT_DISCONNECTED, network_other_end(peer), reason)));
    }
}

static void station_set_context(Transport *transport, PeerId peer, void *context) {
    End *end = open_end((Station *)transport, peer);
    if (end) {
        end->context = context;
    }
}

static PeerInfo station_peer_info(const Transport *transport, PeerId peer) {
    const Station *station = (const Station *)transport;
    const NetworkConditions *conditions = &station->network->conditions;
    const End *end = open_end(station, peer);
    PeerInfo info = {0};
    if (end) {
        info.address = end->remote;
        info.round_trip_seconds = conditions->round_trip_seconds + conditions->jitter_seconds;
        info.key = end->connected ? end->remote_key : info.key;
    }
    return info;
}

static Transport *add_station(Network *network, Address address, bool listens) {
    static const struct TransportMethods methods = {
        station_receive, station_next,       station_flush,       station_connect,
        station_send,    station_disconnect, station_set_context, station_peer_info,
    };
    Station *station = malloc(sizeof *station);
    assert_that(station && array_push(&network->stations, station));
    *station = (Station){{&methods},
                         .network = network,
                         .address = address,
                         .key = fresh_key(network),
                         .listens = listens,
                         .deaf_until = -INFINITY,
                         .mute_until = -INFINITY};
    return &station->transport;
}

Transport *network_listen(Network *network, Address address) {
    return add_station(network, address, true);
}

Transport *network_client(Network *network) {
    const uint16_t port = (uint16_t)(FIRST_CLIENT_PORT + network->stations.count);
    return add_station(network, (Address){ADDRESS_LOOPBACK, port}, false);
}

Network *network_create(uint64_t seed) {
    Network *network = calloc(1, sizeof *network);
    assert_that(network);
    network->random.state = seed;
    return network;
}

static void free_parcels(Parcels *parcels) {
    for (uint32_t i = 0; i < parcels->count; i++) {
        blob_release(parcels->items[i].payload);
    }
    array_free(parcels);
}

void network_destroy(Network *network) {
    if (!network) {
        return;
    }
    for (uint32_t i = 0; i < network->stations.count; i++) {
        Station *station = network->stations.items[i];
        free_parcels(&station->inbox);
        free_parcels(&station->outbox);
        array_free(&station->peers);
        blob_release(station->lent);
        free(station);
    }
    array_free(&network->stations);
    array_free(&network->ends);
    free(network);
}

void network_set_conditions(Network *network, NetworkConditions conditions) {
    network->conditions = conditions;
}

void network_set_keys(Transport *listener, const KeyPair *keys) {
    ((Station *)listener)->key = keys->public_key;
}

void network_change_address(Transport *client, Address address) {
    Station *station = (Station *)client;
    Network *network = station->network;
    station->address = address;
    for (PeerId peer = 1; peer <= network->ends.count; peer++) {
        if (end_of(network, peer)->station == station) {
            end_of(network, peer)->stranded = end_of(network, network_other_end(peer))->stranded =
                true;
        }
    }
}

void network_unplug(Transport *transport) {
    ((Station *)transport)->unplugged = true;
}

void network_partition(Transport *transport, double deaf_until, double mute_until) {
    Station *station = (Station *)transport;
    station->deaf_until = deaf_until;
    station->mute_until = mute_until;
}

NetworkTraffic network_sent(const Transport *transport) {
    return ((const Station *)transport)->sent;
}
