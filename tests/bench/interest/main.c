// Replicates a scene in which every node circles and each client sees 150. Prints one JSON object.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "server/replicate/replicator.h"
#include "server/sim/node.h"

enum { SEEN = 150, CLIENTS = 64, WARM_SNAPSHOTS = 30, SNAPSHOTS = 300, ROW = 15 };

typedef struct {
    Viewer *viewer;
    size_t bytes;
    uint32_t datagrams;
} Client;

typedef struct {
    double microseconds; // For each snapshot.
    double bytes;        // The same, to one client.
    uint32_t nodes;
} Cost;

static double microseconds_used(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void take(void *context, const uint8_t *bytes, size_t size) {
    (void)bytes;
    Client *client = context;
    client->bytes += size;
    client->datagrams++;
}

// The seen nodes are spread among the others' slots, which makes their entries the longest.
static void move_nodes(Scene *scene, uint32_t count, uint32_t tick) {
    const uint32_t stride = count / SEEN;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_seen = i % stride == 0 && i / stride < SEEN;
        const uint32_t index = is_seen ? i / stride : i, across = is_seen ? ROW : 100;
        const uint32_t column = index % across, row = index / across;
        const double angle = index + tick / 60.0;
        const double x = (is_seen ? 60 : 1400) + column * 60 + 50 * cos(angle);
        const double y = 50 + row * 50 + 50 * sin(angle);
        Error error;
        REQUIRE(node_set_number(scene, SCENE_HUD + 1 + i, NUMBER_X, x, &error) == STATUS_OK);
        REQUIRE(node_set_number(scene, SCENE_HUD + 1 + i, NUMBER_Y, y, &error) == STATUS_OK);
    }
}

static Scene *make_scene(uint32_t count) {
    const SceneOptions options = scene_default_options();
    Scene *scene = NULL;
    Error error;
    REQUIRE(scene_create(&options, &scene, &error) == STATUS_OK);
    for (NodeId id = 0; count > 0; count--) {
        REQUIRE(node_create(scene, SCENE_ROOT, &id, &error) == STATUS_OK);
    }
    return scene;
}

// Sending is timed by itself. What a client adds to a capture is the difference from having none.
static Cost play(uint32_t count, uint32_t client_count, double *capture) {
    Scene *scene = make_scene(count);
    Replicator *replicator = replicator_create_with(
        scene, (ReplicatorOptions){{960, 540}, REPLICATOR_BUDGET_USUAL, true});
    REQUIRE(replicator);
    Client clients[CLIENTS] = {0};
    for (uint32_t i = 0; i < client_count; i++) {
        clients[i].viewer = replicator_add_viewer(replicator, 0);
        REQUIRE(clients[i].viewer);
    }
    double sending = 0;
    for (uint32_t step = 1; step <= WARM_SNAPSHOTS + SNAPSHOTS; step++) {
        move_nodes(scene, count, 2 * step);
        const double start = microseconds_used();
        REQUIRE(replicator_capture(replicator, 2 * step) == STATUS_OK);
        const double captured = microseconds_used();
        for (Client *client = clients; client < clients + client_count; client++) {
            replicator_send(replicator, client->viewer, 0, take, client);
            replicator_acknowledge(replicator, client->viewer,
                                   (SnapshotAck){.newest = client->datagrams});
        }
        sending += (microseconds_used() - captured) / SNAPSHOTS;
        *capture += (captured - start) / SNAPSHOTS;
        if (step == WARM_SNAPSHOTS) {
            sending = *capture = 0;
            clients[0].bytes = 0;
        }
    }
    const Cost cost = {sending, (double)clients[0].bytes / SNAPSHOTS,
                       client_count ? replicator_viewer_stats(clients[0].viewer).nodes : 0};
    replicator_destroy(replicator);
    scene_destroy(scene);
    return cost;
}

int main(int argc, char **argv) {
    const long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (count < SEEN || count > 10000) {
        fputs("usage: interest-bench NODES, from 150 to 10000\n", stderr);
        return EXIT_FAILURE;
    }
    double alone = 0, watched = 0;
    play((uint32_t)count, 0, &alone);
    const Cost cost = play((uint32_t)count, CLIENTS, &watched);
    printf("{\"client\": %.2f, \"bytes\": %.0f, \"nodes\": %u, \"capture\": %.1f}\n",
           (cost.microseconds + watched - alone) / CLIENTS, cost.bytes, cost.nodes, alone);
    return EXIT_SUCCESS;
}
