// download-bench GAME SCRATCH COUNT: plays GAME on one worker over loopback while COUNT others
// download it, each into an empty cache under SCRATCH. Prints what the player saw, as JSON.
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "client/fetch/fetch.h"
#include "client/mirror/connection.h"
#include "protocol/link/link.h"
#include "server/service/service.h"
#include "shared/content/disk.h"

enum { DOWNLOADERS_MAX = 64, GAPS_MAX = 8192, FRAME_MS = 16, BOTS = 7 };
enum { SECONDS_MIN = 6, SECONDS_MAX = 120 };

typedef struct {
    Link *link;
    Connection *connection;
    Fetch *fetch;
} Client;

typedef struct {
    Address server;
    const char *scratch;
    uint32_t count;
    uint64_t bytes;
    double seconds;
    atomic_bool is_done;
} Crowd;

static double seconds_now(void) {
    return (double)uv_hrtime() * 1e-9;
}

static void insist(bool holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "download-bench: %s\n", otherwise);
        _Exit(EXIT_FAILURE);
    }
}

static Client join(Address server) {
    Client client = {0};
    Error error;
    const LinkOptions link = link_default_options();
    insist(link_create(&link, &client.link, &error) == STATUS_OK, error.message);
    const ConnectionOptions options = {.transport = link_transport(client.link), .server = server};
    insist(connection_create(&options, seconds_now(), &client.connection, &error) == STATUS_OK,
           error.message);
    return client;
}

static void exchange(const Client *client) {
    Transport *transport = link_transport(client->link);
    const double now = seconds_now();
    transport_receive(transport, now);
    for (TransportEvent event; transport_next(transport, &event);) {
        connection_handle(client->connection, &event, now);
    }
    uint8_t bytes[MESSAGE_BYTES_MAX];
    for (size_t size; client->fetch && (size = fetch_next_message(client->fetch, bytes));) {
        connection_send_download(client->connection, bytes, size);
    }
    connection_advance(client->connection, now);
    transport_flush(transport, now);
    insist(connection_state(client->connection) < CONNECTION_ENDED,
           connection_message(client->connection));
    insist(!connection_is_reconnecting(client->connection), "a connection was lost");
}

static void leave(const Client *client) {
    connection_destroy(client->connection);
    fetch_destroy(client->fetch);
    link_destroy(client->link);
}

static void take_download(void *fetch, const void *bytes, size_t size) {
    fetch_handle(fetch, bytes, size);
}

// True once it has the game.
static bool download(Client *client, const char *scratch, uint32_t number) {
    Error error;
    if (!client->fetch && connection_state(client->connection) == CONNECTION_LOADING) {
        DiskPath cache;
        snprintf(cache.text, sizeof cache.text, "%s/%u", scratch, number);
        const FetchOptions options = {.game = "", .cache_folder = cache.text};
        insist(fetch_create(&options, &client->fetch, &error) == STATUS_OK, error.message);
        connection_set_download_handler(client->connection, take_download, client->fetch);
    }
    exchange(client);
    if (!client->fetch || fetch_progress(client->fetch).state == FETCH_WORKING) {
        return false;
    }
    const Folder *folder;
    insist(fetch_result(client->fetch, &folder, &error) == STATUS_OK, error.message);
    return true;
}

static void run_crowd(void *context) {
    Crowd *crowd = context;
    Client clients[DOWNLOADERS_MAX];
    const uint32_t count = crowd->count;
    const double start = seconds_now();
    for (uint32_t i = 0; i < count; i++) {
        clients[i] = join(crowd->server);
    }
    for (uint32_t done = 0; done < count; uv_sleep(FRAME_MS)) {
        done = 0;
        for (uint32_t i = 0; i < count; i++) {
            done += download(&clients[i], crowd->scratch, i);
        }
    }
    crowd->seconds = seconds_now() - start;
    for (uint32_t i = 0; i < count; i++) {
        crowd->bytes += fetch_progress(clients[i].fetch).bytes_received;
        leave(&clients[i]);
    }
    crowd->is_done = true;
}

static int compare_gaps(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

// Gives the time between snapshots that 99% of them beat.
static double watch(const Client *player, const Crowd *crowd) {
    double gaps[GAPS_MAX];
    size_t count = 0;
    const double start = seconds_now();
    uint64_t seen = connection_stats(player->connection).snapshots;
    for (double now, last = start; (now = seconds_now()) < start + SECONDS_MIN || !crowd->is_done;
         uv_sleep(1)) {
        insist(now < start + SECONDS_MAX, "the downloads did not finish");
        exchange(player);
        const uint64_t snapshots = connection_stats(player->connection).snapshots;
        if (snapshots > seen && count < GAPS_MAX) {
            gaps[count++] = now - last;
            last = now;
            seen = snapshots;
        }
    }
    insist(count > 0, "no snapshot came");
    qsort(gaps, count, sizeof *gaps, compare_gaps);
    return gaps[count * 99 / 100];
}

static Client enter(Address server) {
    const Client player = join(server);
    while (connection_state(player.connection) != CONNECTION_PLAYING) {
        exchange(&player);
        connection_ready(player.connection, seconds_now());
        uv_sleep(1);
    }
    return player;
}

int main(int argc, char **argv) {
    const unsigned long count = argc == 4 ? strtoul(argv[3], NULL, 10) : DOWNLOADERS_MAX + 1;
    insist(count <= DOWNLOADERS_MAX, "give GAME SCRATCH COUNT, with a count of at most 64");
    Error error;
    Game *game;
    Service *service;
    insist(game_load(argv[1], &game, &error) == STATUS_OK, error.message);
    const Game *games[] = {game};
    ServiceOptions options = service_default_options();
    options.games = games;
    options.game_count = options.workers = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.bots = BOTS;
    insist(service_start(&options, &service, &error) == STATUS_OK, error.message);

    Crowd crowd = {service_address(service), argv[2], .count = (uint32_t)count};
    const Client player = enter(crowd.server);
    uv_thread_t thread;
    insist(uv_thread_create(&thread, run_crowd, &crowd) == 0, "cannot start a thread");
    const double gap = watch(&player, &crowd);
    uv_thread_join(&thread);
    leave(&player);
    const ServiceTotals totals = service_stop(service);
    game_destroy(game);
    printf("{\"gap\": %.1f, \"late\": %.2f, \"rate\": %.2f}\n", 1000 * gap,
           100 * (double)totals.ticks_late / (double)totals.ticks,
           count ? (double)crowd.bytes / crowd.seconds / (1 << 20) : 0);
    return EXIT_SUCCESS;
}
