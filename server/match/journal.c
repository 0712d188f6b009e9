#include "server/match/journal.h"

#include "server/match/match_progress.h"
#include "server/match/match_state.h"

void journal_attach(Match *match, Journal journal) {
    match->journal = journal;
}

uint64_t journal_seed(const Match *match) {
    return match->seed;
}

void match_note(Match *match, const KeptCall *call) {
    if (match->keeper && call->kind != KEPT_TICK) { // The keeper is told of ticks apart.
        keeper_note(match->keeper, match, call);
    }
    if (match->journal.note) {
        match->journal.note(match->journal.context, call);
    }
}

Status journal_repeat(Match *match, const KeptCall *call, Error *error) {
    switch (call->kind) {
    case KEPT_TICK:
        return match_tick(match, error);
    case KEPT_JOIN:
        return match_join(match, call->join.name, call->join.is_bot, &(uint32_t){0}, error);
    case KEPT_LEAVE:
        match_leave(match, call->player);
        break;
    case KEPT_CONNECTED:
        match_set_connected(match, call->player, call->connected);
        break;
    case KEPT_INPUT:
        match_set_input(match, call->player, &call->input);
        break;
    case KEPT_VIEW_DELAY:
        match_set_view_delay(match, call->player, call->view_delay);
        break;
    case KEPT_GESTURE:
        match_add_gesture(match, call->player, &call->gesture);
        break;
    case KEPT_TELL:
        match_tell(match, call->told.bytes, call->told.size);
        break;
    }
    return STATUS_OK;
}
