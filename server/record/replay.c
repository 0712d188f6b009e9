#include "server/record/replay.h"

#include <inttypes.h>

#include "server/match/game_source.h"
#include "server/record/calls.h"

typedef struct {
    const Recording *recording;
    const Game *game;
    ReplayReport *report;
    Match *match;
    uint32_t agreed_tick;
    bool has_begun;
    bool has_failed; // And the recording has yet to say that it did too.
    Error failure;
} Replay;

static uint32_t tick_of(const Replay *replay) {
    return replay->match ? match_current_tick(replay->match) : 0;
}

static Status refuse_straying(const Replay *replay, Error *error) {
    return error_prefix(error, STATUS_INVALID,
                        "%s: the replay strays from the recording between ticks %" PRIu32
                        " and %" PRIu32 "; check that the game's maps and art are as they were: ",
                        recording_path(replay->recording), replay->agreed_tick, tick_of(replay));
}

static Status refuse_new_failure(const Replay *replay, Error *error) {
    *error = replay->failure;
    return refuse_straying(replay, error);
}

static Status begin(Replay *replay, Reader *values, Error *error) {
    match_destroy(replay->match);
    replay->match = NULL;
    replay->has_begun = true;
    MatchOptions options = match_default_options();
    Status status = STATUS_OK;
    if (reader_peek(values) == MSGPACK_OBJECT_BIN) {
        const msgpack_object_bin state = reader_binary(values);
        status =
            match_restore(replay->game, &options, state.ptr, state.size, &replay->match, error);
    } else {
        options.seed = reader_uint64(values);
        replay->has_failed =
            match_create(replay->game, &options, &replay->match, &replay->failure) != STATUS_OK;
    }
    replay->agreed_tick = tick_of(replay);
    return status == STATUS_OK ? status
                               : error_prefix(error, status, "%s: cannot restore its checkpoint: ",
                                              recording_path(replay->recording));
}

static Status compare_hash(Replay *replay, uint64_t recorded, Error *error) {
    uint64_t hash = 0;
    if (match_hash(replay->match, &hash, error) != STATUS_OK) {
        return refuse_straying(replay, error);
    }
    if (hash != recorded) {
        error_format(error, "its hash is %016" PRIx64 ", not %016" PRIx64, hash, recorded);
        return refuse_straying(replay, error);
    }
    replay->agreed_tick = tick_of(replay);
    replay->report->hashes++;
    replay->report->hash = hash;
    return STATUS_OK;
}

// The words are not compared, since a later release may put an error better.
static Status compare_failure(Replay *replay, Error *error) {
    if (!replay->has_failed) {
        error_format(error, "the rules failed there, and now do not");
        return refuse_straying(replay, error);
    }
    replay->has_failed = false;
    replay->report->has_failure = true;
    replay->report->failure = replay->failure;
    return STATUS_OK;
}

// Leaves damage for the caller to find in the reader's flag.
static Status play_item(Replay *replay, Reader values, Error *error) {
    const uint32_t kind = reader_uint32(&values);
    if (kind == CALLS_FAILURE) {
        return compare_failure(replay, error);
    }
    if (replay->has_failed) {
        return refuse_new_failure(replay, error);
    }
    *values.failed |= !replay->match;
    if (kind == CALLS_HASH) {
        const uint64_t hash = reader_uint64(&values);
        return *values.failed ? STATUS_OK : compare_hash(replay, hash, error);
    }
    KeptCall call;
    calls_read(kind, &values, &call);
    if (!*values.failed) {
        replay->has_failed = journal_repeat(replay->match, &call, &replay->failure) != STATUS_OK;
        replay->report->ticks += kind == KEPT_TICK;
    }
    return STATUS_OK;
}

static Status play_chunk(Replay *replay, uint32_t index, ChunkBody *body, Error *error) {
    Reader items;
    // Even the chunks that only a watcher needs are read, so that all damage is found.
    Status status = recording_read_chunk(replay->recording, index, body, &items, error);
    const uint32_t kind = recording_chunk(replay->recording, index)->kind;
    if (status == STATUS_OK && replay->game && kind == CHUNK_CHECKPOINT) {
        status = begin(replay, &items, error);
    }
    while (status == STATUS_OK && replay->game && kind == CHUNK_CALLS && items.left > 0 &&
           !body->failed) {
        status = play_item(replay, reader_array(&items), error);
    }
    return body->failed ? recording_refuse_chunk(replay->recording, index, error) : status;
}

static Status play_take(Replay *replay, const RecordingTake *take, Error *error) {
    ChunkBody body = {0};
    Status status = STATUS_OK;
    for (uint32_t index = take->first_chunk; status == STATUS_OK && index < take->end_chunk;
         index++) {
        if (recording_chunk(replay->recording, index)->kind < CHUNK_END) {
            status = play_chunk(replay, index, &body, error);
        }
    }
    if (status == STATUS_OK && replay->has_failed) {
        status = refuse_new_failure(replay, error);
    }
    if (replay->has_begun) {
        replay->report->takes++;
        replay->report->tick = tick_of(replay);
    } else {
        replay->report->skipped++;
        replay->report->without_rules += !replay->game;
    }
    recording_free_body(&body);
    match_destroy(replay->match);
    return status;
}

static const Game *find_game(const RecordingTake *take, const Game *const *games, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (game_rules_hash(games[i]) == take->rules) {
            return games[i];
        }
    }
    return NULL;
}

Status replay_verify(const Recording *recording, const Game *const *games, uint32_t game_count,
                     ReplayReport *out, Error *error) {
    *out = (ReplayReport){0};
    const char *path = recording_path(recording);
    bool has_rules = false;
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < recording_take_count(recording); i++) {
        const RecordingTake *take = recording_take(recording, i);
        if (take->simulation != SIMULATION_VERSION) {
            return error_set(error, STATUS_INVALID,
                             "%s: it was played by simulation version %" PRIu32
                             ", and this is version %d; verify it with the release that made it",
                             path, take->simulation, SIMULATION_VERSION);
        }
        Replay replay = {recording, find_game(take, games, game_count), .report = out};
        has_rules |= replay.game != NULL;
        status = play_take(&replay, take, error);
    }
    if (status != STATUS_OK || out->takes > 0) {
        return status;
    }
    return has_rules
               ? error_set(error, STATUS_INVALID,
                           "%s: it has no checkpoint to replay from; it can only be watched", path)
               : error_set(error, STATUS_INVALID,
                           "%s: it was played with other rules; give the Lua files of %s "
                           "exactly as they were then",
                           path, recording_take(recording, 0)->game.name);
}
