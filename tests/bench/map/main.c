// Loads a game, and plays it for one client. Prints one JSON object.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "server/match/match.h"
#include "server/replicate/replicator.h"

enum { TICKS = 3000 };

typedef struct {
    size_t bytes;
    uint32_t datagrams;
} Sent;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void count(void *context, const uint8_t *bytes, size_t size) {
    (void)bytes;
    Sent *sent = context;
    sent->bytes += size;
    sent->datagrams++;
}

static Status play(Match *match, Replicator *replicator, Error *error) {
    Viewer *viewer = replicator ? replicator_add_viewer(replicator, 1) : NULL;
    Status status = viewer ? STATUS_OK : error_set(error, STATUS_NO_MEMORY, "no memory");
    Sent sent = {0};
    const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    for (uint32_t tick = 1; tick <= TICKS && status == STATUS_OK; tick++) {
        status = match_tick(match, error);
        if (status == STATUS_OK && tick % 2 == 0) {
            status = replicator_capture(replicator, tick);
            replicator_send(replicator, viewer, 0, count, &sent);
            replicator_acknowledge(replicator, viewer, (SnapshotAck){.newest = sent.datagrams});
        }
    }
    printf("\"tick\": %.1f, \"bytes\": %zu, \"memory\": %zu}\n",
           (seconds_on(CLOCK_THREAD_CPUTIME_ID) - start) * 1e6 / TICKS, sent.bytes / TICKS,
           match_memory_bytes(match) >> 10);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: map-bench GAME\n", stderr);
        return EXIT_FAILURE;
    }
    Error error = {0};
    Game *game = NULL;
    Match *match = NULL;
    const MatchOptions options = match_default_options();
    const double start = seconds_on(CLOCK_MONOTONIC);
    Status status = game_load(argv[1], &game, &error);
    status = status == STATUS_OK ? match_create(game, &options, &match, &error) : status;
    if (status == STATUS_OK) {
        printf("{\"load\": %.3f, ", seconds_on(CLOCK_MONOTONIC) - start);
        Replicator *replicator = replicator_create(match_scene(match));
        status = play(match, replicator, &error);
        replicator_destroy(replicator);
    }
    match_destroy(match);
    game_destroy(game);
    if (status != STATUS_OK) {
        fprintf(stderr, "map-bench: %s\n", error.message);
    }
    return status == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
