#include "server/match/keeper.h"

#include <stdlib.h>

#include "server/match/match_state.h"

enum { CALLS_MAX = 1 << 14 }; // Past this many, the match is encoded early.

struct Keeper {
    Writer base;
    uint32_t base_tick;
    bool is_stale;
    ARRAY(KeptCall) calls; // Since `base`.
    Status status;         // Anything but STATUS_OK means that there is no way back.
    Error error;
    Match *survivor;
};

Keeper *keeper_create(void) {
    Keeper *keeper = calloc(1, sizeof *keeper);
    if (keeper) {
        keeper->is_stale = true;
        keeper->status = error_set(&keeper->error, STATUS_INVALID, "the match never started");
    }
    return keeper;
}

void keeper_destroy(Keeper *keeper) {
    if (keeper) {
        match_destroy(keeper->survivor);
        array_free(&keeper->calls);
        free(keeper->base.bytes);
        free(keeper);
    }
}

static void take_base(Keeper *keeper, Match *match) {
    free(keeper->base.bytes);
    keeper->base = writer_growing(MATCH_ENCODING_BYTES_MAX);
    keeper->status = match_encode(match, &keeper->base, &keeper->error);
    keeper->base_tick = match_current_tick(match);
    keeper->is_stale = false;
    keeper->calls.count = 0;
}

static void go_back(Keeper *keeper, const Game *game) {
    // With none of the caller's options, nothing is printed or timed twice.
    const MatchOptions options = match_default_options();
    keeper->status = match_restore(game, &options, keeper->base.bytes, keeper->base.size,
                                   &keeper->survivor, &keeper->error);
    for (uint32_t i = 0; i < keeper->calls.count && keeper->status == STATUS_OK; i++) {
        keeper->status = journal_repeat(keeper->survivor, &keeper->calls.items[i], &keeper->error);
    }
}

void keeper_before_tick(Keeper *keeper, Match *match) {
    const uint32_t age = match_current_tick(match) - keeper->base_tick;
    if (keeper->is_stale || age >= game_info(match->game)->tick_rate) {
        take_base(keeper, match);
    }
}

void keeper_after_tick(Keeper *keeper, Match *match) {
    if (match->failure == STATUS_OK) {
        keeper_note(keeper, match, &(KeptCall){.kind = KEPT_TICK});
    } else if (keeper->status == STATUS_OK) {
        go_back(keeper, match->game);
    }
}

void keeper_note(Keeper *keeper, Match *match, const KeptCall *call) {
    if (keeper->status != STATUS_OK) {
        return;
    }
    if (keeper->survivor) {
        keeper->status = journal_repeat(keeper->survivor, call, &keeper->error);
    } else if (call->kind == KEPT_TELL || keeper->calls.count == CALLS_MAX ||
               !array_push(&keeper->calls, *call)) {
        take_base(keeper, match);
    }
}

void keeper_note_edit(Keeper *keeper) {
    keeper->is_stale = true;
}

Match *keeper_survivor(const Keeper *keeper, Error *error) {
    if (keeper->status != STATUS_OK) {
        *error = keeper->error;
        return NULL;
    }
    return keeper->survivor;
}
