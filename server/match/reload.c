#include "server/match/reload.h"

#include <stdlib.h>

#include "server/match/game_source.h"
#include "server/match/match_state.h"
#include "server/rules/names.h"
#include "server/rules/refresh.h"
#include "server/sim/level_reload.h"
#include "server/sim/player.h"

static Status copy_match(Match *original, const Game *game, const MatchOptions *options,
                         Match **out, Error *error) {
    Writer writer = writer_growing(MATCH_ENCODING_BYTES_MAX);
    Status status = match_encode(original, &writer, error);
    if (status == STATUS_OK) {
        status = match_restore(game, options, writer.bytes, writer.size, out, error);
    }
    free(writer.bytes);
    return status;
}

// A save fits only the very maps that it was made with, so changed ones are taken out of a copy.
static Status carry_over(Match *old, const Game *game, const MatchOptions *options, Match **out,
                         Error *error) {
    const LevelSet *levels = game_source(game)->levels;
    if (!level_reload_is_needed(old->scene, levels)) {
        return copy_match(old, game, options, out, error);
    }
    const MatchOptions silent = match_default_options();
    Match *draft = NULL;
    Status status = copy_match(old, old->game, &silent, &draft, error);
    if (status == STATUS_OK) {
        status = level_reload_strip(draft->scene, levels, error);
    }
    if (status == STATUS_OK) {
        status = copy_match(draft, game, options, out, error);
    }
    match_destroy(draft);
    return status;
}

static Match *find_sound(Match *match, Error *error) {
    if (match->failure == STATUS_OK) {
        return match;
    }
    *error = match->failure_error;
    return match->keeper ? keeper_survivor(match->keeper, error) : NULL;
}

static Status keep_if_ok(Status status, Match **out) {
    if (status != STATUS_OK) {
        match_destroy(*out);
        *out = NULL;
    }
    return status;
}

Status match_reload(Match *old, const Game *game, const MatchOptions *options, Match **out,
                    bool *must_restart, Error *error) {
    REQUIRE(old && game && options && out && must_restart && error);
    *out = NULL;
    *must_restart = false;
    if (old->failure != STATUS_OK && match_current_tick(old) == 0) {
        return match_restart(old, game, options, out, error);
    }
    Match *sound = find_sound(old, error);
    const Status status = sound ? carry_over(sound, game, options, out, error) : STATUS_INVALID;
    if (!sound || status != STATUS_OK) {
        *must_restart = status != STATUS_NO_MEMORY;
        return status;
    }
    return keep_if_ok(refresh_rules((*out)->rules, sound->rules, error), out);
}

// By their names, as the sticks and buttons may have changed.
static InputFrame translate_input(const Match *old, const Match *match, const InputFrame *frame) {
    const SaveHooks before = {.context = old->rules, .name_of = names_name_of};
    const SaveHooks after = {.context = match->rules, .number_of = names_number_of};
    Writer writer = writer_growing(MATCH_ENCODING_BYTES_MAX);
    save_write_input(&before, frame, &writer);
    Unpacker unpacker = {0};
    bool failed = writer.failed;
    Reader reader = reader_open(&unpacker, writer.bytes, writer.size, &failed);
    const InputFrame translated = save_read_input(&after, &reader);
    reader_free_unpacker(&unpacker);
    free(writer.bytes);
    return failed ? (InputFrame){0} : translated;
}

static bool is_leaving(const Match *match, PlayerId player) {
    for (uint32_t index = 0; index < match->arrivals.count; index++) {
        if (match->arrivals.items[index].player == player && !match->arrivals.items[index].joins) {
            return true;
        }
    }
    return false;
}

static Status reseat(const Match *old, Match *match, const Arrival *seat, Error *error) {
    if (!seat->joins || is_leaving(old, seat->player)) {
        return STATUS_OK;
    }
    PlayerId player = 0;
    match->last_player = seat->player - 1; // The next to join takes the id after this.
    const Status status = match_join(match, seat->name, seat->is_bot, &player, error);
    if (status == STATUS_OK) {
        const InputFrame input = translate_input(old, match, &seat->input);
        match_set_connected(match, player, seat->connected);
        match_set_input(match, player, &input);
    }
    return status;
}

static Status reseat_all(const Match *old, Match *match, Error *error) {
    Status status = STATUS_OK;
    for (uint32_t index = 0; status == STATUS_OK && index < player_count(old->scene); index++) {
        const Player *player = player_at(old->scene, index);
        Arrival seat = {.player = player->id,
                        .joins = true,
                        .is_bot = player->is_bot,
                        .connected = player->connected,
                        .input = player->queued};
        memcpy(seat.name, player->name, sizeof seat.name);
        status = reseat(old, match, &seat, error);
    }
    for (uint32_t index = 0; status == STATUS_OK && index < old->arrivals.count; index++) {
        status = reseat(old, match, &old->arrivals.items[index], error);
    }
    match->last_player = old->last_player;
    return status;
}

Status match_restart(Match *old, const Game *game, const MatchOptions *options, Match **out,
                     Error *error) {
    REQUIRE(old && game && options && out && error);
    *out = NULL;
    if (old->player_count > game_info(game)->max_players) {
        return error_set(error, STATUS_FULL,
                         "%s: the match has %u players, and the game now seats %u; raise "
                         "game.max_players",
                         game_source(game)->main_path, old->player_count,
                         game_info(game)->max_players);
    }
    const Status status = match_create(game, options, out, error);
    return status == STATUS_OK ? keep_if_ok(reseat_all(old, *out, error), out) : status;
}

const Error *match_failure(const Match *match) {
    return match->failure == STATUS_OK ? NULL : &match->failure_error;
}

Match *match_last_sound(Match *match) {
    return find_sound(match, &(Error){0});
}

void match_note_edit(Match *match) {
    if (match->keeper) {
        keeper_note_edit(match->keeper);
    }
    if (match->journal.note_edit) {
        match->journal.note_edit(match->journal.context);
    }
}
