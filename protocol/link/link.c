#include "protocol/link/link.h"

#include <errno.h>
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/link/state.h"

// Above what the guard lets pile up behind a missing message, which could otherwise never get in.
enum { WAITING_BYTES_MAX = 2 << 20, CLIENT_SPARE_PEERS = 4 };

LinkOptions link_default_options(void) {
    return (LinkOptions){.max_peers = 2, .version = PROTOCOL_VERSION};
}

static Status explain_bind_failure(Address address, int cause, Error *error) {
    const AddressText text = address_text(address);
    switch (cause) {
    case EADDRINUSE:
        return error_set(error, STATUS_FULL,
                         "cannot listen on %s: UDP port %u is in use; stop the program that has "
                         "it, or choose another with --port",
                         text.text, (unsigned)address.port);
    case EADDRNOTAVAIL:
        return error_set(error, STATUS_INVALID,
                         "cannot listen on %s: this machine has no such address; give --bind one "
                         "of its own, or 0.0.0.0 for all of them",
                         text.text);
    case EACCES:
        return error_set(error, STATUS_SYSTEM,
                         "cannot listen on %s: permission denied; choose a --port above 1023",
                         text.text);
    default:
        return error_set(error, STATUS_SYSTEM, "cannot listen on %s: %s", text.text,
                         strerror(cause));
    }
}

static Status open_socket(Link *link, Error *error) {
    const ENetSocket socket = link->host->socket;
    ENetAddress address = port_to_enet(link->options.address);
    // ENet would bind for us, but would not say why it could not.
    if (enet_socket_bind(socket, &address) < 0 || enet_socket_get_address(socket, &address) < 0) {
        return explain_bind_failure(link->options.address, errno, error);
    }
    link->options.address = port_from_enet(address);

    enet_socket_set_option(socket, ENET_SOCKOPT_BROADCAST, 0);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, LINK_SOCKET_BUFFER_BYTES);
    enet_socket_set_option(socket, ENET_SOCKOPT_SNDBUF, LINK_SOCKET_BUFFER_BYTES);
    int granted = 0;
    socklen_t size = sizeof granted;
    getsockopt(socket, SOL_SOCKET, SO_RCVBUF, (void *)&granted, &size);
#ifdef __linux__
    granted /= 2; // Linux reports its own bookkeeping too.
#endif
    link->counters.socket_buffer_bytes = (uint32_t)granted;
    return STATUS_OK;
}

static void configure_host(Link *link) {
    ENetHost *host = link->host;
    host->intercept = guard_intercept;
    host->maximumPacketSize = CIPHER_SEALED_BYTES_MAX;
    host->maximumWaitingData = WAITING_BYTES_MAX;
    host->mtu = DATAGRAM_BYTES_MAX;
    for (size_t i = 0; i < host->peerCount; i++) {
        host->peers[i].mtu = DATAGRAM_BYTES_MAX;
    }
    host->peerCount = link->options.listens ? 0 : host->peerCount;
}

static Status check_impairment(Link *link, Error *error) {
    if (!impairment_is_set(&link->options.impairment)) {
        return STATUS_OK;
    }
    port_enter(link->port, 0);
    enet_host_service(link->host, NULL, 0);
    port_leave(link->port);
    return port_is_beneath_enet(link->port)
               ? STATUS_OK
               : error_set(error, STATUS_SYSTEM,
                           "--lag, --jitter and --loss need Linux and ENet as a shared library");
}

static Status open_link(Link *link, Error *error) {
    randombytes_buf(&link->key, sizeof link->key);
    if (link->options.keys) {
        link->keys = *link->options.keys;
        link->options.keys = NULL;
    } else {
        crypto_sign_keypair(link->keys.public_key.bytes, link->keys.secret);
    }
    link->nonce_mask = randombytes_random();
    link->host = enet_host_create(NULL, link->capacity, CHANNEL_COUNT, 0, 0);
    if (!link->host) {
        return error_set(error, STATUS_SYSTEM, "cannot open a UDP socket: %s", strerror(errno));
    }
    configure_host(link);
    link->peers = calloc(link->capacity, sizeof *link->peers);
    link->port = port_create(link->host->socket, &link->options.impairment, link);
    const bool is_express = link->options.listens || link->options.is_unordered;
    link->express.arrivals = is_express ? malloc(EXPRESS_ARRIVAL_BYTES) : NULL;
    if (!link->peers || !link->port || (is_express && !link->express.arrivals)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for %u connections", link->capacity);
    }
    const Status status = open_socket(link, error);
    return status == STATUS_OK ? check_impairment(link, error) : status;
}

// ENet would otherwise abort. It copes with a failure, by dropping the packet.
static void ignore_no_memory(void) {}

Status link_create(const LinkOptions *options, Link **out, Error *error) {
    REQUIRE(options->max_peers >= 1 && options->max_peers <= LINK_PEERS_MAX);
    *out = NULL;
    if (sodium_init() < 0 ||
        enet_initialize_with_callbacks(ENET_VERSION,
                                       &(ENetCallbacks){.no_memory = ignore_no_memory}) < 0) {
        return error_set(error, STATUS_SYSTEM, "cannot start libsodium and ENet");
    }
    Link *link = calloc(1, sizeof *link); // A client never touches most of it.
    if (!link) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a socket");
    }
    link->transport.methods = &TRAFFIC_METHODS;
    link->options = *options;
    link->capacity = options->max_peers + (options->listens ? SPARE_PEERS : CLIENT_SPARE_PEERS);
    const Status status = open_link(link, error);
    if (status != STATUS_OK) {
        link_destroy(link);
        return status;
    }
    *out = link;
    return STATUS_OK;
}

void link_destroy(Link *link) {
    if (!link) {
        return;
    }
    if (link->port) {
        port_enter(link->port, link->now);
        peers_drop_all(link);
        port_leave(link->port);
        port_destroy(link->port);
    }
    if (link->lent) {
        enet_packet_destroy(link->lent);
    }
    if (link->host) {
        enet_host_destroy(link->host);
    }
    array_free(&link->express.departures);
    free(link->express.arrivals);
    free(link->peers);
    sodium_memzero(&link->keys, sizeof link->keys);
    free(link);
    enet_deinitialize();
}

Transport *link_transport(Link *link) {
    return &link->transport;
}

Address link_address(const Link *link) {
    return link->options.address;
}

PublicKey link_key(const Link *link) {
    return link->keys.public_key;
}

double link_next_deadline(const Link *link) {
    const bool idle = link->span == 0 && (!link->options.listens || link->host->peerCount == 0);
    const bool urgent = link->has_new_peers || link->failed_count > 0 || link->offered_count > 0;
    const double sweep = urgent ? link->now : idle ? (double)INFINITY : link->next_sweep;
    return link->start + fmin(sweep, port_next_deadline(link->port));
}

int link_socket(const Link *link) {
    return (int)link->host->socket;
}

bool link_is_closing(const Link *link) {
    for (uint32_t i = 0; i < link->span; i++) {
        if (link->peers[i].state == PEER_CLOSING) {
            return true;
        }
    }
    return false;
}

LinkCounters link_counters(const Link *link) {
    return link->counters;
}

Status link_resolve(const char *host, uint16_t port, Address *out, Error *error) {
    ENetAddress address = {.port = port};
    if (enet_address_set_host_ip(&address, host) < 0 && enet_address_set_host(&address, host) < 0) {
        return error_set(error, STATUS_NOT_FOUND,
                         "cannot find the host '%s'; check its spelling, or give an IPv4 address",
                         host);
    }
    *out = port_from_enet(address);
    return STATUS_OK;
}
