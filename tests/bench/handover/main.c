// Two servers with databases, and players who follow their matches from one to the other and back.
// Prints the longest time that any of them went without a snapshot, as one line of JSON.
#include <math.h>
#include <stdlib.h>
#include <uv.h>

#include "client/mirror/connection.h"
#include "server/handover/handover.h"
#include "server/host/worker.h"
#include "server/store/store.h"

// Real players each have a processor. Many more on one thread would measure that thread.
enum { PLAYERS = 16, ROUNDS = 6, REST_MS = 500, JOIN_SECONDS = 20 };

typedef struct {
    Store *store;
    Service *service;
    Handover *handover;
} Server;

typedef struct {
    Connection *connection;
    uint64_t snapshots;
    double heard_at;
} Follower;

typedef struct {
    const char *where; // "nowhere", "worker" or "server".
    Game *game;
    Server servers[2];
    Link *link;
    Follower players[PLAYERS];
    double longest_gap;
    uint32_t moves;
    _Atomic bool is_over;
} Bench;

static void must(Status status, const Error *error) {
    if (status != STATUS_OK) {
        fprintf(stderr, "handover-bench: %s\n", error->message);
        _Exit(1);
    }
}

static void start(Bench *bench, Server *server, const char *folder) {
    Error error;
    StoreOptions store = store_default_options();
    store.folder = folder;
    must(store_open(&store, &server->store, &error), &error);
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&bench->game;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.workers = 2;
    options.load_limit = 0;
    options.store = server->store;
    options.checkpoint_seconds = 5;
    must(service_start(&options, &server->service, &error), &error);
    const HandoverOptions handover = {
        .service = server->service, .store = server->store, .secret = &(FleetSecret){{1}}};
    must(handover_start(&handover, &server->handover, &error), &error);
}

static void operate(void *argument) {
    Bench *bench = argument;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const MoveTarget target = {.is_worker = strcmp(bench->where, "worker") == 0,
                                   .worker = round % 2,
                                   .address =
                                       service_address(bench->servers[1 - round % 2].service)};
        Handover *source = bench->servers[target.is_worker ? 0 : round % 2].handover;
        uint32_t count = 0;
        Error error;
        if (strcmp(bench->where, "nowhere") != 0) {
            must(handover_move_all(source, target, &count, &error), &error);
        }
        do {
            uv_sleep(REST_MS);
        } while (handover_counters(source).moving > 0);
        REQUIRE(handover_counters(source).failed == 0);
        bench->moves += count;
    }
    bench->is_over = true;
}

// Gives how many are playing.
static uint32_t play(Bench *bench) {
    Transport *transport = link_transport(bench->link);
    const double now = worker_now();
    transport_receive(transport, now);
    TransportEvent event;
    for (int i = 0; i < 2 * PLAYERS && transport_next(transport, &event); i++) {
        connection_handle(event.context, &event, now);
    }
    uint32_t playing = 0;
    for (Follower *player = bench->players; player < bench->players + PLAYERS; player++) {
        connection_ready(player->connection, now);
        const InputFrame controls = {.buttons = (uint32_t)fmod(now * 4, 2)};
        connection_set_input(player->connection, &controls);
        connection_advance(player->connection, now);
        const uint64_t snapshots = connection_stats(player->connection).snapshots;
        bench->longest_gap = fmax(bench->longest_gap, now - player->heard_at);
        player->heard_at = snapshots == player->snapshots ? player->heard_at : now;
        player->snapshots = snapshots;
        playing += snapshots > 0 && connection_state(player->connection) == CONNECTION_PLAYING;
    }
    transport_flush(transport, now);
    uv_sleep(1);
    return playing;
}

static void join(Bench *bench) {
    Error error;
    LinkOptions link = link_default_options();
    link.address.host = ADDRESS_LOOPBACK;
    link.max_peers *= PLAYERS;
    must(link_create(&link, &bench->link, &error), &error);
    const ConnectionOptions options = {.transport = link_transport(bench->link),
                                       .server = service_address(bench->servers[0].service)};
    for (Follower *player = bench->players; player < bench->players + PLAYERS; player++) {
        must(connection_create(&options, worker_now(), &player->connection, &error), &error);
    }
    for (const double end = worker_now() + JOIN_SECONDS; play(bench) < PLAYERS;) {
        REQUIRE(worker_now() < end);
    }
    bench->longest_gap = 0;
}

int main(int count, char **arguments) {
    if (count != 5) {
        fputs("usage: handover-bench GAME nowhere|worker|server FOLDER FOLDER\n", stderr);
        return 2;
    }
    Bench bench = {.where = arguments[2]};
    Error error;
    must(game_load(arguments[1], &bench.game, &error), &error);
    start(&bench, &bench.servers[0], arguments[3]);
    start(&bench, &bench.servers[1], arguments[4]);
    join(&bench);
    uv_thread_t thread;
    REQUIRE(uv_thread_create(&thread, operate, &bench) == 0);
    uint32_t playing = 0;
    while (!bench.is_over) {
        playing = play(&bench);
    }
    uv_thread_join(&thread);
    printf("{\"gap\": %.0f, \"moves\": %u, \"lost\": %u}\n", bench.longest_gap * 1000, bench.moves,
           PLAYERS - playing);
    for (size_t i = 0; i < PLAYERS; i++) {
        connection_destroy(bench.players[i].connection);
    }
    link_destroy(bench.link);
    for (size_t i = 0; i < COUNT_OF(bench.servers); i++) {
        handover_stop(bench.servers[i].handover);
        service_stop(bench.servers[i].service);
        store_close(bench.servers[i].store);
    }
    game_destroy(bench.game);
    return 0;
}
