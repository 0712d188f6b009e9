#include "server/match/match.h"

#include <stdlib.h>
#include <string.h>

#include "server/match/game_source.h"
#include "server/match/match_state.h"
#include "server/rules/gestures.h"
#include "server/sim/level_set.h"
#include "server/sim/player.h"
#include "server/sim/rewind.h"
#include "shared/base/utf8.h"
#include "shared/physics/world.h"

enum {
    SCENE_MEBIBYTES_MAX = 128,
    TEXT_MEBIBYTES_MAX = 32,
    ARRIVALS_MAX = 4 * GAME_PLAYERS_MAX, // Joins and departures that wait for one tick.
};

struct MatchWorkspace {
    WorldScratch *physics;
    MatchPhaseHook *hook;
    void *hook_context;
};

MatchWorkspace *match_workspace_create(void) {
    MatchWorkspace *workspace = malloc(sizeof *workspace);
    WorldScratch *physics = world_scratch_create();
    if (!workspace || !physics) {
        world_scratch_destroy(physics);
        free(workspace);
        return NULL;
    }
    *workspace = (MatchWorkspace){.physics = physics};
    return workspace;
}

void match_workspace_destroy(MatchWorkspace *workspace) {
    if (workspace) {
        world_scratch_destroy(workspace->physics);
        free(workspace);
    }
}

void match_workspace_set_hook(MatchWorkspace *workspace, MatchPhaseHook *hook, void *context) {
    workspace->hook = hook;
    workspace->hook_context = context;
}

MatchOptions match_default_options(void) {
    return (MatchOptions){.seed = 1};
}

// Clients were told what the game declared when it was read, so every match must agree with that.
static bool declares_the_same(const Match *match) {
    const unsigned char *ours = (const void *)rules_info(match->rules);
    const unsigned char *games = (const void *)game_info(match->game);
    return memcmp(ours, games, sizeof(GameInfo)) == 0; // Both were filled in from all zero.
}

static Status create_scene(Match *match, MatchWorkspace *workspace, Error *error) {
    if (!workspace) {
        workspace = match->own_workspace = match_workspace_create();
    }
    if (!workspace) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a match");
    }
    match->workspace = workspace;
    const GameInfo *info = game_info(match->game);
    SceneOptions options = scene_default_options();
    options.tick_rate = info->tick_rate;
    options.seed = match->seed;
    options.stick_count = info->stick_count;
    options.button_count = info->button_count;
    options.view_size =
        info->uses_pointer ? (Vec2){(float)info->width, (float)info->height} : (Vec2){0, 0};
    options.hooks = rules_hooks(match->rules);
    options.terrains = options.levels = game_source(match->game)->levels;
    options.find_terrain = level_set_find_terrain;
    options.scratch = workspace->physics;
    return scene_create(&options, &match->scene, error);
}

static Status furnish(Match *match, const MatchOptions *options, Error *error) {
    const RulesOptions rules_options = {.source = game_source(match->game),
                                        .observer = options->observer,
                                        .seed = options->seed,
                                        .print = options->print,
                                        .is_overdue = options->is_overdue,
                                        .print_context = options->print_context};
    const Status status = rules_create(&rules_options, &match->rules, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (!declares_the_same(match)) {
        return error_set(error, STATUS_INVALID,
                         "%s: the game's settings differ from one match to the next; do not "
                         "choose them with math.random",
                         rules_options.source->main_path);
    }
    match->keeper = options->recoverable ? keeper_create() : NULL;
    if (options->recoverable && !match->keeper) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a match");
    }
    return create_scene(match, options->workspace, error);
}

Status match_prepare(const Game *game, const MatchOptions *options, Match **out, Error *error) {
    REQUIRE(game && options && out && error);
    *out = NULL;
    Match *match = calloc(1, sizeof *match);
    if (!match) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a match");
    }
    match->game = game;
    match->seed = options->seed;
    const Status status = furnish(match, options, error);
    if (status != STATUS_OK) {
        match_destroy(match);
        return status;
    }
    *out = match;
    return STATUS_OK;
}

Status match_create(const Game *game, const MatchOptions *options, Match **out, Error *error) {
    Status status = match_prepare(game, options, out, error);
    if (status == STATUS_OK) {
        status = rules_start((*out)->rules, (*out)->scene, error);
    }
    if (status != STATUS_OK && *out && options->recoverable) {
        (*out)->failure = status;
        (*out)->failure_error = *error;
        return STATUS_OK;
    }
    if (status != STATUS_OK) {
        match_destroy(*out);
        *out = NULL;
    }
    return status;
}

void match_destroy(Match *match) {
    if (!match) {
        return;
    }
    keeper_destroy(match->keeper);
    scene_destroy(match->scene);
    rules_destroy(match->rules);
    match_workspace_destroy(match->own_workspace);
    array_free(&match->arrivals);
    free(match);
}

Status match_join(Match *match, const char *name, bool is_bot, uint32_t *player, Error *error) {
    REQUIRE(name && player && error);
    const uint32_t seats = game_info(match->game)->max_players;
    if (match->player_count >= seats) {
        return error_set(error, STATUS_FULL, "the match is full: it has %u of %u players",
                         match->player_count, seats);
    }
    if (match->arrivals.count >= ARRIVALS_MAX || match->last_player >= MATCH_JOINS_MAX) {
        return error_set(error, STATUS_FULL, "too many have joined this match at once; try again");
    }
    // With room for everyone's departure too, leaving cannot fail.
    if (!array_reserve(&match->arrivals, match->arrivals.count + match->player_count + 2)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for another player");
    }
    Arrival *arrival = &match->arrivals.items[match->arrivals.count++];
    *player = ++match->last_player;
    *arrival = (Arrival){.player = *player, .joins = true, .is_bot = is_bot, .connected = true};
    utf8_copy(arrival->name, sizeof arrival->name, name);
    match->player_count++;
    KeptCall call = {.kind = KEPT_JOIN, .join.is_bot = is_bot};
    memcpy(call.join.name, arrival->name, sizeof call.join.name);
    match_note(match, &call);
    return STATUS_OK;
}

// The last thing that waits to happen to this player, or NULL.
static Arrival *find_arrival(const Match *match, PlayerId player) {
    for (uint32_t index = match->arrivals.count; index-- > 0;) {
        if (match->arrivals.items[index].player == player) {
            return &match->arrivals.items[index];
        }
    }
    return NULL;
}

void match_leave(Match *match, uint32_t player) {
    const Arrival *arrival = find_arrival(match, player);
    if (arrival ? arrival->joins : player_find(match->scene, player) != NULL) {
        REQUIRE(match->arrivals.count < match->arrivals.capacity);
        match->arrivals.items[match->arrivals.count++] = (Arrival){.player = player};
        match->player_count--;
        match_note(match, &(KeptCall){.kind = KEPT_LEAVE, .player = player});
    }
}

void match_set_connected(Match *match, uint32_t player, bool connected) {
    Arrival *arrival = find_arrival(match, player);
    if (player_find(match->scene, player)) {
        player_set_connected(match->scene, player, connected);
    } else if (arrival && arrival->joins) {
        arrival->connected = connected;
    }
    match_note(match,
               &(KeptCall){.kind = KEPT_CONNECTED, .player = player, .connected = connected});
}

static void queue_input(Match *match, uint32_t player, const InputFrame *frame) {
    const Player *present = player_find(match->scene, player);
    if (present) {
        if (!present->is_bot) {
            player_queue_input(match->scene, player, frame);
        }
        return;
    }
    Arrival *arrival = find_arrival(match, player);
    if (arrival && arrival->joins && !arrival->is_bot) {
        arrival->input = *frame;
    }
}

void match_set_input(Match *match, uint32_t player, const InputFrame *frame) {
    queue_input(match, player, frame);
    if (match->keeper ||
        match->journal.note) { // This is called too often to fill in a call for nothing.
        match_note(match, &(KeptCall){.kind = KEPT_INPUT, .player = player, .input = *frame});
    }
}

void match_set_view_delay(Match *match, uint32_t player, uint32_t ticks) {
    Rewind *rewind = rules_rewind(match->rules);
    if (rewind) {
        rewind_set_delay(rewind, match->scene, player, ticks);
        match_note(match,
                   &(KeptCall){.kind = KEPT_VIEW_DELAY, .player = player, .view_delay = ticks});
    }
}

bool match_add_gesture(Match *match, uint32_t player, const Gesture *gesture) {
    const bool is_taken = gestures_add(match->rules, player, gesture);
    if (is_taken) {
        match_note(match, &(KeptCall){.kind = KEPT_GESTURE, .player = player, .gesture = *gesture});
    }
    return is_taken;
}

static Status admit(Match *match, const Arrival *arrival, Error *error) {
    const PlayerId player = arrival->player;
    const Status status = player_join(match->scene, player, arrival->name, arrival->is_bot, error);
    if (status != STATUS_OK) {
        return status;
    }
    player_set_connected(match->scene, player, arrival->connected);
    player_set_input(match->scene, player, &arrival->input);
    const Status joined = rules_run(match->rules, STAGE_JOIN, player, error);
    return joined == STATUS_OK ? rules_enter(match->rules, player, error) : joined;
}

static Status dismiss(Match *match, PlayerId player, Error *error) {
    const Status status = rules_run(match->rules, STAGE_LEAVE, player, error);
    player_leave(match->scene, player);
    rules_forget_player(match->rules, player);
    return status;
}

static Status run_arrivals(Match *match, Error *error) {
    Status status = STATUS_OK;
    uint32_t done = 0;
    while (status == STATUS_OK && done < match->arrivals.count) {
        const Arrival *arrival = &match->arrivals.items[done];
        if (arrival->joins && passbook_awaits(rules_passbook(match->rules), arrival->player)) {
            break; // Those behind it wait too, since ids must rise.
        }
        done++;
        status =
            arrival->joins ? admit(match, arrival, error) : dismiss(match, arrival->player, error);
    }
    // Those behind a failure go on waiting, so that a restart knows who has a seat.
    match->arrivals.count -= done;
    if (match->arrivals.count > 0) {
        memmove(match->arrivals.items, match->arrivals.items + done,
                match->arrivals.count * sizeof(Arrival));
    }
    return status;
}

static Status run_bots(Match *match, Error *error) {
    Status status = STATUS_OK;
    for (uint32_t index = 0; status == STATUS_OK && index < player_count(match->scene); index++) {
        const Player *player = player_at(match->scene, index);
        if (!player->is_bot) {
            continue;
        }
        if (rules_handles(match->rules, STAGE_BOT)) {
            status = rules_run(match->rules, STAGE_BOT, player->id, error);
        } else {
            player_improvise(match->scene, player->id);
        }
    }
    return status;
}

// The sandbox caps Lua's memory, but a few lines of Lua can ask for any number of big shapes.
static Status check_scene_size(const Match *match, Error *error) {
    if (scene_bytes(match->scene) > (size_t)SCENE_MEBIBYTES_MAX << 20) {
        return error_set(error, STATUS_FULL,
                         "%s: the scene's nodes and bodies take more than %d MiB; remove those "
                         "that are no longer needed",
                         game_source(match->game)->main_path, SCENE_MEBIBYTES_MAX);
    }
    // It visits every node, and their number bounds what one second can add.
    if (scene_tick(match->scene) % game_info(match->game)->tick_rate == 0 &&
        scene_text_bytes(match->scene) > (size_t)TEXT_MEBIBYTES_MAX << 20) {
        return error_set(error, STATUS_FULL,
                         "%s: the scene's text, names and emitters take more than %d MiB; remove "
                         "the nodes that are no longer needed",
                         game_source(match->game)->main_path, TEXT_MEBIBYTES_MAX);
    }
    return STATUS_OK;
}

static void enter_phase(const Match *match, MatchPhase phase) {
    if (match->workspace->hook) {
        match->workspace->hook(match->workspace->hook_context, phase);
    }
}

static Status run_tick(Match *match, Error *error) {
    if (scene_tick(match->scene) >= MATCH_TICKS_MAX) {
        return error_set(error, STATUS_FULL,
                         "the match has used all of its %u ticks; start another", MATCH_TICKS_MAX);
    }
    scene_begin_tick(match->scene);
    rules_begin_tick(match->rules);
    Status status = check_scene_size(match, error);
    if (status == STATUS_OK) {
        status = run_arrivals(match, error);
    }
    if (status == STATUS_OK) {
        status = rules_show_scores(match->rules, error);
    }
    if (status == STATUS_OK) {
        status = run_bots(match, error);
    }
    if (status == STATUS_OK) {
        status = gestures_run(match->rules, error);
    }
    if (status == STATUS_OK) {
        scene_apply_drives(match->scene);
        status = rules_run(match->rules, STAGE_UPDATE, 0, error);
    }
    if (status == STATUS_OK) {
        enter_phase(match, MATCH_PHASE_ACTIONS);
        status = scene_run_actions(match->scene, error);
        enter_phase(match, MATCH_PHASE_RULES);
    }
    if (status == STATUS_OK) {
        status = rules_run(match->rules, STAGE_AFTER_ACTIONS, 0, error);
    }
    if (status == STATUS_OK) {
        enter_phase(match, MATCH_PHASE_PHYSICS);
        status = scene_run_physics(match->scene, error);
        enter_phase(match, MATCH_PHASE_RULES);
    }
    if (status == STATUS_OK) {
        status = rules_run(match->rules, STAGE_AFTER_PHYSICS, 0, error);
    }
    if (status == STATUS_OK) {
        status = rules_present(match->rules, error);
    }
    return status == STATUS_OK ? rules_end_tick(match->rules, error) : status;
}

static Status report_failure(const Match *match, Error *error) {
    if (match->failure != STATUS_OK) {
        *error = match->failure_error;
    }
    return match->failure;
}

Status match_tick(Match *match, Error *error) {
    if (match_finished(match)) {
        return report_failure(match, error);
    }
    if (match->keeper) {
        keeper_before_tick(match->keeper, match);
    }
    enter_phase(match, MATCH_PHASE_RULES);
    match->failure = run_tick(match, &match->failure_error);
    enter_phase(match, MATCH_PHASE_NONE);
    if (match->keeper) {
        keeper_after_tick(match->keeper, match);
    }
    if (match->journal.note) {
        match_note(match, &(KeptCall){.kind = KEPT_TICK});
    }
    return report_failure(match, error);
}

bool match_finished(const Match *match) {
    return match->failure != STATUS_OK || rules_finished(match->rules);
}

uint32_t match_current_tick(const Match *match) {
    return scene_tick(match->scene);
}

uint32_t match_player_count(const Match *match) {
    return match->player_count;
}

uint32_t match_bot_count(const Match *match) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < player_count(match->scene); index++) {
        const Player *player = player_at(match->scene, index);
        count += player->is_bot && !find_arrival(match, player->id);
    }
    for (uint32_t index = 0; index < match->arrivals.count; index++) {
        const Arrival *arrival = &match->arrivals.items[index];
        count += arrival->is_bot && find_arrival(match, arrival->player) == arrival;
    }
    return count;
}

uint32_t match_node_count(const Match *match) {
    uint32_t roots = 2; // The scene and its hud.
    for (uint32_t index = 0; index < player_count(match->scene); index++) {
        roots += player_at(match->scene, index)->hud != 0;
    }
    return scene_node_count(match->scene) - roots;
}

size_t match_memory_bytes(const Match *match) {
    return sizeof *match + match->arrivals.capacity * sizeof(Arrival) +
           rules_memory_bytes(match->rules) + scene_bytes(match->scene);
}

const Game *match_game(const Match *match) {
    return match->game;
}

Scene *match_scene(Match *match) {
    return match->scene;
}
