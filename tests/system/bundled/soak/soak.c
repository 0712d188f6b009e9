#include "tests/system/bundled/soak/soak.h"

#include <malloc.h>
#include <stdlib.h>

#include "server/match/match.h"
#include "server/replicate/replicator.h"
#include "server/rules/context.h"

const char *const WEIGHT_NAMES[WEIGHT_COUNT] = {"nodes", "lua", "scene", "rest"};

typedef struct {
    uint32_t player;
    Viewer *viewer;
} Seat;

typedef struct {
    size_t weights[WEIGHT_COUNT];
} Weighing;

typedef struct {
    const GameInfo *info;
    RulesObserver observer;
    Match *match;
    Replicator *replicator;
    Seat seats[SOAK_BOTS];
    uint32_t seat_count;
    size_t heap_before;
} Table;

// There when the address sanitizer is, which keeps a heap of its own.
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t heap_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes) {
        return __sanitizer_get_current_allocated_bytes();
    }
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static Status out_of_memory(Error *error) {
    error_format(error, "out of memory");
    return STATUS_NO_MEMORY;
}

static Status take_seat(Table *table, Seat *seat, Error *error) {
    const Status status = match_join(table->match, "Bot", true, &seat->player, error);
    if (status != STATUS_OK) {
        return status;
    }
    seat->viewer = replicator_add_viewer(table->replicator, seat->player);
    return seat->viewer ? STATUS_OK : out_of_memory(error);
}

static Status change_seat(Table *table, Seat *seat, Error *error) {
    match_leave(table->match, seat->player);
    replicator_remove_viewer(table->replicator, seat->viewer);
    return take_seat(table, seat, error);
}

static Status open_table(Table *table, const Game *game, Error *error) {
    const GameInfo *info = table->info = game_info(game);
    MatchOptions options = match_default_options();
    options.observer = &table->observer;
    table->heap_before = heap_bytes();
    Status status = match_create(game, &options, &table->match, error);
    if (status != STATUS_OK) {
        return status;
    }
    const ReplicatorOptions replication = {.game_size = {(float)info->width, (float)info->height},
                                           .bytes_per_second = REPLICATOR_BUDGET_USUAL,
                                           .goes_quiet = true};
    table->replicator = replicator_create_with(match_scene(table->match), replication);
    status = table->replicator ? STATUS_OK : out_of_memory(error);
    table->seat_count = info->max_players < SOAK_BOTS ? info->max_players : SOAK_BOTS;
    for (uint32_t i = 0; status == STATUS_OK && i < table->seat_count; i++) {
        status = take_seat(table, &table->seats[i], error);
    }
    return status;
}

static void discard(void *context, const uint8_t *bytes, size_t size) {
    (void)context, (void)bytes, (void)size;
}

static Status advance(Table *table, Error *error) {
    const Status status = match_tick(table->match, error);
    const uint32_t tick = match_current_tick(table->match);
    if (status != STATUS_OK || tick % table->info->ticks_per_snapshot != 0) {
        return status;
    }
    if (replicator_capture(table->replicator, tick) != STATUS_OK) {
        return out_of_memory(error);
    }
    for (uint32_t i = 0; i < table->seat_count; i++) {
        Viewer *viewer = table->seats[i].viewer;
        replicator_send(table->replicator, viewer, 0, discard, NULL);
        replicator_acknowledge(table->replicator, viewer,
                               (SnapshotAck){.newest = replicator_last_number(viewer)});
    }
    return STATUS_OK;
}

enum { NO_ROUND = -1 };

static void read_round(lua_State *lua, void *round) {
    lua_getglobal(lua, "state");
    lua_getfield(lua, -1, "round");
    *(lua_Integer *)round = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : NO_ROUND;
}

static Status play_round(Table *table, Error *error) {
    Sandbox *sandbox = table->observer.rules->sandbox;
    lua_Integer round = 0;
    Status status = sandbox_protect(sandbox, read_round, &round, error);
    for (uint32_t ticks = 0; status == STATUS_OK; ticks++) {
        lua_Integer now = 0;
        status = sandbox_protect(sandbox, read_round, &now, error);
        round = round > 0 ? round : now; // A menu may come before the first round.
        const uint32_t seconds = ticks / table->info->tick_rate;
        if (status != STATUS_OK || now != round ||
            (round == NO_ROUND && seconds == SOAK_ROUND_SECONDS)) {
            break;
        }
        if (match_finished(table->match) || seconds == SOAK_LONGEST_ROUND_SECONDS) {
            error_format(error, "round %lld was followed by no other in %u seconds", round,
                         seconds);
            return STATUS_INVALID;
        }
        status = advance(table, error);
    }
    return status;
}

static Weighing weigh(const Table *table) {
    const Sandbox *sandbox = table->observer.rules->sandbox;
    // What a finaliser lets go is freed only by the next collection.
    size_t lua = SIZE_MAX;
    while (sandbox_memory_used(sandbox) < lua) {
        lua = sandbox_memory_used(sandbox);
        lua_gc(sandbox_lua(sandbox), LUA_GCCOLLECT);
    }
    const size_t scene = scene_bytes(match_scene(table->match));
    const size_t heap = heap_bytes(), counted = table->heap_before + lua + scene;
    return (Weighing){{[WEIGHT_NODES] = match_node_count(table->match),
                       [WEIGHT_LUA] = lua,
                       [WEIGHT_SCENE] = scene,
                       [WEIGHT_REST] = heap > counted ? heap - counted : 0}};
}

static Span span_of(const Weighing *weighings, uint32_t count, Weight weight) {
    Span span = {SIZE_MAX, 0};
    for (uint32_t i = 0; i < count; i++) {
        const size_t value = weighings[i].weights[weight];
        span.least = value < span.least ? value : span.least;
        span.most = value > span.most ? value : span.most;
    }
    return span;
}

static void sum_up(const Weighing *weighings, Soak *soak) {
    const uint32_t few = soak->rounds / 2 < SOAK_FEW ? soak->rounds / 2 : SOAK_FEW;
    for (Weight weight = 0; weight < WEIGHT_COUNT; weight++) {
        soak->first[weight] = span_of(weighings, few, weight);
        soak->last[weight] = span_of(weighings + soak->rounds - few, few, weight);
    }
}

Status soak_run(const char *game_folder, uint32_t rounds, uint32_t ticks, Soak *out, Error *error) {
    REQUIRE(rounds >= 2);
    *out = (Soak){0};
    Table table = {0};
    Game *game = NULL;
    Weighing *weighings = calloc(rounds, sizeof *weighings);
    REQUIRE(weighings);
    Status status = game_load(game_folder, &game, error);
    if (status == STATUS_OK) {
        status = open_table(&table, game, error);
    }
    while (status == STATUS_OK && out->rounds < rounds && (out->rounds < 2 || out->ticks < ticks)) {
        status = play_round(&table, error);
        if (status == STATUS_OK) {
            weighings[out->rounds++] = weigh(&table);
            out->ticks = match_current_tick(table.match);
            status = change_seat(&table, &table.seats[out->rounds % table.seat_count], error);
        }
    }
    out->players = table.seat_count;
    sum_up(weighings, out);
    replicator_destroy(table.replicator);
    match_destroy(table.match);
    game_destroy(game);
    free(weighings);
    return status;
}

bool soak_has_grown(const Soak *soak, Weight weight) {
    const size_t most = soak->first[weight].most;
    if (soak->rounds < 2 * SOAK_FEW) {
        return soak->last[weight].least > most + most / 2;
    }
    // The engine's arrays keep the room that their busiest moment needed.
    const size_t allowances[WEIGHT_COUNT] = {
        [WEIGHT_LUA] = 4 << 10, [WEIGHT_SCENE] = most / 4, [WEIGHT_REST] = most / 4};
    return soak->last[weight].least > most + allowances[weight];
}
