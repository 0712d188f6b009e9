#include "server/match/reload.h"

#include <stdlib.h>

#include "server/match/match_state.h"
#include "server/sim/player.h"

Status match_reload(Match *old, const Game *game, const MatchOptions *options, Match **out,
                    bool *must_restart, Error *error) {
    *out = NULL;
    Writer writer = writer_growing(MATCH_ENCODING_BYTES_MAX);
    Status status = match_encode(old, &writer, error);
    if (status == STATUS_OK) {
        status = match_restore(game, options, writer.bytes, writer.size, out, error);
    }
    free(writer.bytes);
    *must_restart = status != STATUS_OK;
    return status;
}

static Status seat(Match *match, PlayerId player, const char *name, bool is_bot, Error *error) {
    match->last_player = player - 1;
    return match_join(match, name, is_bot, &player, error);
}

Status match_restart(Match *old, const Game *game, const MatchOptions *options, Match **out,
                     Error *error) {
    Status status = match_create(game, options, out, error);
    for (uint32_t index = 0; status == STATUS_OK && index < player_count(old->scene); index++) {
        const Player *player = player_at(old->scene, index);
        status = seat(*out, player->id, player->name, player->is_bot, error);
    }
    if (status != STATUS_OK) {
        match_destroy(*out);
        *out = NULL;
    }
    return status;
}

const Error *match_failure(const Match *match) {
    return match->failure == STATUS_OK ? NULL : &match->failure_error;
}

Match *match_last_sound(Match *match) {
    return match->failure == STATUS_OK ? match : NULL;
}

void match_note_edit(Match *match) {
    (void)match;
}
