// Replicates a scene in which every node circles and each client sees 150. Prints one JSON object.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "server/replicate/replicator.h"
#include "server/sim/node.h"

enum { SEEN = 150, CLIENTS = 64, WARM_SNAPSHOTS = 30, SNAPSHOTS = 300, ROW = 15 };
enum { OTHER_MATCHES_BYTES = 32 << 20, CACHE_LINE_BYTES = 64 };

typedef struct {
    Viewer *viewer;
    size_t bytes;
    uint32_t datagrams;
} Client;

typedef struct {
    Scene *scene;
    Replicator *replicator;
    uint32_t node_count;
    uint32_t client_count;
    volatile uint8_t *other_matches; // NULL, or memory to go through before each tick.
    Client clients[CLIENTS];
} Show;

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

static void open_show(Show *show) {
    const SceneOptions options = scene_default_options();
    Error error;
    REQUIRE(scene_create(&options, &show->scene, &error) == STATUS_OK);
    for (uint32_t i = 0; i < show->node_count; i++) {
        NodeId id = 0;
        REQUIRE(node_create(show->scene, SCENE_ROOT, &id, &error) == STATUS_OK);
    }
    show->replicator = replicator_create_with(
        show->scene, (ReplicatorOptions){{960, 540}, REPLICATOR_BUDGET_USUAL, true});
    REQUIRE(show->replicator);
    for (uint32_t i = 0; i < show->client_count; i++) {
        show->clients[i].viewer = replicator_add_viewer(show->replicator, 0);
        REQUIRE(show->clients[i].viewer);
    }
}

static void close_show(Show *show) {
    replicator_destroy(show->replicator);
    scene_destroy(show->scene);
}

static double time_snapshot(Show *show, uint32_t tick) {
    for (size_t i = 0; show->other_matches && i < OTHER_MATCHES_BYTES; i += CACHE_LINE_BYTES) {
        show->other_matches[i]++;
    }
    move_nodes(show->scene, show->node_count, tick);
    const double start = microseconds_used();
    REQUIRE(replicator_capture(show->replicator, tick) == STATUS_OK);
    for (Client *client = show->clients; client < show->clients + show->client_count; client++) {
        replicator_send(show->replicator, client->viewer, 0, take, client);
        replicator_acknowledge(show->replicator, client->viewer,
                               (SnapshotAck){.newest = client->datagrams});
    }
    return microseconds_used() - start;
}

static int compare_numbers(const void *a, const void *b) {
    const double one = *(const double *)a, other = *(const double *)b;
    return (one > other) - (one < other);
}

static double median(double samples[SNAPSHOTS]) {
    qsort(samples, SNAPSHOTS, sizeof *samples, compare_numbers);
    return samples[SNAPSHOTS / 2];
}

// What clients cost is the difference from a twin that has none, taken snapshot by snapshot.
int main(int argc, char **argv) {
    const long count = argc == 2 || argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    if (count < SEEN || count > 10000) {
        fputs("usage: interest-bench NODES [cold], with 150 to 10000 nodes\n", stderr);
        return EXIT_FAILURE;
    }
    Show alone = {.node_count = (uint32_t)count};
    Show watched = {.node_count = (uint32_t)count, .client_count = CLIENTS};
    uint8_t *other_matches = argc == 3 ? calloc(OTHER_MATCHES_BYTES, 1) : NULL;
    alone.other_matches = watched.other_matches = other_matches;
    open_show(&alone);
    open_show(&watched);
    uint32_t tick = 0;
    for (uint32_t i = 0; i < WARM_SNAPSHOTS; i++) {
        time_snapshot(&alone, tick += 2);
        time_snapshot(&watched, tick);
    }
    Client *first = &watched.clients[0];
    first->bytes = 0;
    double captures[SNAPSHOTS], clients[SNAPSHOTS];
    for (uint32_t i = 0; i < SNAPSHOTS; i++) {
        captures[i] = time_snapshot(&alone, tick += 2);
        clients[i] = (time_snapshot(&watched, tick) - captures[i]) / CLIENTS;
    }
    printf("{\"client\": %.2f, \"bytes\": %zu, \"nodes\": %u, \"capture\": %.1f}\n",
           median(clients), first->bytes / SNAPSHOTS, replicator_viewer_stats(first->viewer).nodes,
           median(captures));
    close_show(&alone);
    close_show(&watched);
    free(other_matches);
    return EXIT_SUCCESS;
}
