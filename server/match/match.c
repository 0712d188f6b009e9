#include "server/match/match.h"

#include <stdlib.h>
#include <string.h>

#include "server/match/game_source.h"
#include "server/match/match_state.h"
#include "server/rules/warm.h"
#include "server/sim/level_set.h"
#include "server/sim/player.h"
#include "server/sim/warm.h"
#include "shared/base/warm.h"
#include "shared/physics/world.h"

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

bool match_finished(const Match *match) {
    return match->failure != STATUS_OK || rules_finished(match->rules);
}

uint32_t match_current_tick(const Match *match) {
    return scene_tick(match->scene);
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

void match_warm(const Match *match) {
    warm_bytes(match, offsetof(Match, failure_error));
    rules_warm(match->rules);
    scene_warm(match->scene);
}

Scene *match_scene(Match *match) {
    return match->scene;
}
