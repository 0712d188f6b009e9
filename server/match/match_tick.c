// One tick of a match, stage by stage.
#include "server/match/game_source.h"
#include "server/match/match_state.h"
#include "server/rules/gestures.h"
#include "server/sim/player.h"

enum { SCENE_MEBIBYTES_MAX = 128, TEXT_MEBIBYTES_MAX = 32 };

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
        status = match_run_arrivals(match, error);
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
