// Times the client's frames on a real match, and prints one line of JSON. docs/performance.md
// gives the method.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "client/draw/stage.h"
#include "client/mirror/mirror.h"
#include "server/match/match.h"
#include "server/replicate/replicator.h"
#include "tests/bench/draw/probes.h"

enum { WARM_FRAMES = 300, FRAMES = 600, PEER_FRAMES = 7, DELAY_TICKS = 6 };

static const char GAME[] = "tests/bench/draw/game";

typedef struct {
    Match *match;
    Replicator *replicator;
    Viewer *viewer;
    Mirror *mirror;
    SDL_Renderer *renderer;
    Stage *stage;
    Error error;
} Bench;

static void check(const Bench *bench, Status status) {
    if (status != STATUS_OK) {
        fprintf(stderr, "bench: %s\n", bench->error.message);
        exit(1);
    }
}

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void open_stage(Bench *bench, const GameInfo *info) {
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("", 0, 0, (int)info->width, (int)info->height, 0);
    bench->renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED);
    Error *error = &bench->error;
    if (!bench->renderer) {
        check(bench, error_set(error, STATUS_SYSTEM, "no OpenGL renderer: %s", SDL_GetError()));
    }
    const StageOptions options = {
        .renderer = bench->renderer, .width = info->width, .height = info->height};
    Folder *folder = NULL;
    Art *art = NULL;
    check(bench, stage_create(&options, &bench->stage, error));
    check(bench, folder_open(GAME, &folder, error));
    check(bench, art_load(folder, 1, &art, error));
    check(bench, stage_set_art(bench->stage, art, error));
    check(bench, stage_set_texture_names(bench->stage, (const char *[]){"dot"}, 1, error));
    folder_close(folder);
}

static void receive(void *context, const uint8_t *bytes, size_t size) {
    const Bench *bench = context;
    REQUIRE(mirror_receive(bench->mirror, bytes, size, &(MirrorReceipt){0}) == STATUS_OK);
}

static void run_tick(Bench *bench) {
    check(bench, match_tick(bench->match, &bench->error));
    const uint32_t tick = match_current_tick(bench->match);
    if (tick % 2 == 0) {
        REQUIRE(replicator_capture(bench->replicator, tick) == STATUS_OK);
        replicator_send(bench->replicator, bench->viewer, 0, receive, bench);
        replicator_acknowledge(bench->replicator, bench->viewer, mirror_ack(bench->mirror));
    }
}

// Adds to `*allocations`, and returns the milliseconds.
static double run_frame(Bench *bench, uint64_t *allocations) {
    run_tick(bench);
    const uint64_t before = probes.allocations;
    const double start = cpu_ms();
    const Picture picture =
        mirror_sample(bench->mirror, match_current_tick(bench->match) - (DELAY_TICKS + 0.37));
    stage_draw(bench->stage, &picture);
    const double spent = cpu_ms() - start;
    *allocations += probes.allocations - before;
    SDL_RenderFlush(bench->renderer);
    return spent;
}

static double run_peer_frame(const Bench *bench, const Copy *copies) {
    const double start = cpu_ms();
    for (const Copy *copy = copies; copy < copies + probes.copy_count; copy++) {
        SDL_SetTextureColorMod(copy->texture, copy->color.r, copy->color.g, copy->color.b);
        SDL_SetTextureAlphaMod(copy->texture, copy->color.a);
        SDL_RenderCopyExF(bench->renderer, copy->texture, &copy->source, &copy->target,
                          copy->degrees, NULL, SDL_FLIP_NONE);
    }
    const double spent = cpu_ms() - start;
    SDL_RenderFlush(bench->renderer);
    return spent;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(double *times, int count, int percent) {
    qsort(times, (size_t)count, sizeof *times, compare);
    return times[count * percent / 100];
}

static void measure(Bench *bench) {
    double own[FRAMES], queued[PEER_FRAMES], peer[PEER_FRAMES];
    uint64_t allocations = 0, ignored = 0;
    probes.holds_back = true;
    for (int i = 0; i < WARM_FRAMES; i++) {
        run_frame(bench, &ignored);
    }
    for (int i = 0; i < FRAMES; i++) {
        own[i] = run_frame(bench, &allocations);
    }
    Copy *copies = probes.copies = calloc(PROBES_COPIES_MAX, sizeof *copies);
    REQUIRE(copies);
    run_frame(bench, &ignored);
    probes.copies = NULL;
    probes.holds_back = false;
    for (int i = 0; i < PEER_FRAMES; i++) {
        queued[i] = run_frame(bench, &ignored);
        peer[i] = run_peer_frame(bench, copies);
    }
    free(copies);
    const StageStats stats = stage_stats(bench->stage);
    printf("{\"median\": %.2f, \"slow\": %.2f, \"queued\": %.2f, \"peer\": %.2f, "
           "\"allocations\": %llu, \"other_allocations\": %llu, \"particles\": %u, "
           "\"quads\": %u, \"peer_quads\": %u, \"draw_calls\": %u}\n",
           percentile(own, FRAMES, 50), percentile(own, FRAMES, 99),
           percentile(queued, PEER_FRAMES, 50), percentile(peer, PEER_FRAMES, 50),
           (unsigned long long)allocations, (unsigned long long)ignored, stats.particles,
           stats.quads, probes.copy_count, stats.draw_calls);
}

int main(void) {
    Bench bench = {0};
    Game *game = NULL;
    const MatchOptions options = match_default_options();
    check(&bench, game_load(GAME, &game, &bench.error));
    check(&bench, match_create(game, &options, &bench.match, &bench.error));
    bench.replicator = replicator_create(match_scene(bench.match));
    bench.viewer = bench.replicator ? replicator_add_viewer(bench.replicator, 0) : NULL;
    bench.mirror = mirror_create(game_info(game)->tick_rate);
    REQUIRE(bench.viewer && bench.mirror);
    open_stage(&bench, game_info(game));
    measure(&bench);
    stage_destroy(bench.stage);
    mirror_destroy(bench.mirror);
    replicator_destroy(bench.replicator);
    match_destroy(bench.match);
    game_destroy(game);
    SDL_Quit();
    return 0;
}
