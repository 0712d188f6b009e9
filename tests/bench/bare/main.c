// The least that stock ENet can do with the arena's traffic: no game and no cipher. RATE is the
// datagrams a second that this side sends on each connection, and BYTES their mean UDP payload.
// Usage: bare-enet serve CLIENTS RATE BYTES
//        bare-enet join CLIENTS RATE BYTES PORT SECONDS
#include <enet/enet.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "shared/base/error.h"

enum {
    TICK_RATE = 60,
    CLIENT_WAKE_RATE = 500, // These two are as in juggler-load.
    CLIENTS_PER_HOST = 48,
    HOSTS_MAX = 64,
    PAYLOAD_MAX = 1200,
    HEADER_BYTES = offsetof(ENetProtocolHeader, sentTime) + sizeof(ENetProtocolSendUnsequenced),
    NEVER_MS = 1 << 26,
};

typedef struct {
    ENetHost *hosts[HOSTS_MAX];
    uint32_t host_count, clients, connected;
    double rate, size;
    uint32_t wake_rate;
    uint64_t wakes, sent;
    int64_t start_ns;
} Side;

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void add_host(Side *side, uint32_t peers) {
    ENetAddress address = {0};
    REQUIRE(side->host_count < HOSTS_MAX && enet_address_set_host_ip(&address, "127.0.0.1") == 0);
    side->hosts[side->host_count] = enet_host_create(&address, peers, 1, 0, 0);
    REQUIRE(side->hosts[side->host_count++]);
}

// One service reads the socket, and the events are then taken without further system calls.
static void receive(Side *side, ENetHost *host) {
    REQUIRE(enet_host_service(host, NULL, 0) >= 0);
    for (ENetEvent event; enet_host_check_events(host, &event) > 0;) {
        REQUIRE(event.type != ENET_EVENT_TYPE_DISCONNECT);
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            enet_packet_destroy(event.packet);
        } else {
            // Juggler's pings are counted in the rate, so ENet must neither add to it nor thin it.
            enet_peer_ping_interval(event.peer, NEVER_MS);
            event.peer->packetThrottleDeceleration = 0;
            side->connected++;
        }
    }
}

// The peers take turns, so every wake has an equal share of the datagrams.
static void send_what_is_due(Side *side) {
    static const uint8_t zeros[PAYLOAD_MAX];
    REQUIRE(side->host_count > 0);
    const double due = (double)side->wakes / side->wake_rate * side->rate * side->clients;
    for (; (double)side->sent < due; side->sent++) {
        const size_t client = side->sent % side->clients;
        ENetPeer *peer = &side->hosts[client % side->host_count]->peers[client / side->host_count];
        if (peer->state == ENET_PEER_STATE_CONNECTED) {
            const size_t size = (size_t)lround(side->size) - HEADER_BYTES;
            ENetPacket *packet = enet_packet_create(zeros, size, ENET_PACKET_FLAG_UNSEQUENCED);
            REQUIRE(packet && enet_peer_send(peer, 0, packet) == 0);
        }
    }
}

static void wake(Side *side) {
    const int64_t due = side->start_ns + (int64_t)++side->wakes * 1000000000 / side->wake_rate;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                    &(struct timespec){due / 1000000000, due % 1000000000}, NULL);
    for (uint32_t i = 0; i < side->host_count; i++) {
        receive(side, side->hosts[i]);
    }
    send_what_is_due(side);
    for (uint32_t i = 0; i < side->host_count; i++) {
        enet_host_flush(side->hosts[i]);
    }
}

static void run_for(Side *side, double seconds) {
    for (int i = 0; i < seconds * side->wake_rate; i++) {
        wake(side);
    }
}

_Noreturn static void serve(Side *side) {
    side->wake_rate = TICK_RATE;
    add_host(side, side->clients);
    printf("listening on 127.0.0.1:%u\n", (unsigned)side->hosts[0]->address.port);
    fflush(stdout);
    for (;;) {
        wake(side);
    }
}

typedef struct {
    double datagrams_down, datagrams_up, bytes_down, bytes_up;
} Traffic;

// Since the last call, for each client and second.
static Traffic take_traffic(Side *side, double seconds) {
    const double share = 1 / (seconds * side->clients);
    Traffic traffic = {0};
    for (uint32_t i = 0; i < side->host_count; i++) {
        ENetHost *host = side->hosts[i];
        traffic.datagrams_down += share * host->totalReceivedPackets;
        traffic.datagrams_up += share * host->totalSentPackets;
        traffic.bytes_down += share * host->totalReceivedData;
        traffic.bytes_up += share * host->totalSentData;
        host->totalReceivedPackets = host->totalSentPackets = 0;
        host->totalReceivedData = host->totalSentData = 0;
    }
    return traffic;
}

static void join(Side *side, uint16_t port, double seconds) {
    side->wake_rate = CLIENT_WAKE_RATE;
    while (side->host_count * CLIENTS_PER_HOST < side->clients) {
        add_host(side, CLIENTS_PER_HOST);
    }
    const ENetAddress server = {side->hosts[0]->address.host, port};
    for (uint32_t i = 0; i < side->clients; i++) {
        REQUIRE(enet_host_connect(side->hosts[i % side->host_count], &server, 1, 0));
    }
    while (side->connected < side->clients) {
        wake(side);
    }
    run_for(side, 1.2); // ENet greets its new peers once more within a second.
    fputs("measuring\n", stderr);
    take_traffic(side, 1);
    const int64_t start = now_ns();
    run_for(side, seconds);
    const Traffic traffic = take_traffic(side, (double)(now_ns() - start) / 1e9);
    printf("{\"down_datagrams_per_second\": %.2f, \"up_datagrams_per_second\": %.2f, "
           "\"down_bytes_per_second\": %.0f, \"up_bytes_per_second\": %.0f}\n",
           traffic.datagrams_down, traffic.datagrams_up, traffic.bytes_down, traffic.bytes_up);
}

int main(int argc, char **argv) {
    const bool serves = argc == 5 && strcmp(argv[1], "serve") == 0;
    REQUIRE((serves || argc == 7) && enet_initialize() == 0);
    Side side = {.clients = (uint32_t)strtoul(argv[2], NULL, 10),
                 .rate = strtod(argv[3], NULL),
                 .size = strtod(argv[4], NULL),
                 .start_ns = now_ns()};
    REQUIRE(side.clients > 0 && side.size > HEADER_BYTES && side.size <= PAYLOAD_MAX);
    if (serves) {
        serve(&side);
    }
    join(&side, (uint16_t)strtoul(argv[5], NULL, 10), strtod(argv[6], NULL));
    return 0;
}
