#include "server/record/recorder.h"

#include "protocol/clean_text.h"
#include "server/match/game_source.h"
#include "server/match/reload.h"
#include "server/record/calls.h"
#include "server/record/frames.h"
#include "server/record/tape.h"
#include "shared/content/catalog.h"

enum { KEYFRAME_SECONDS = 5, HASH_SECONDS = 5, BATCH_BYTES_USUAL_MAX = 1 << 20 };

struct Recorder {
    Tape *tape; // NULL once the recording has been cut.
    uint32_t match_id;
    uint64_t art; // That of the take before, or zero.

    Match *match; // NULL between takes.
    Replicator *replicator;
    uint32_t tick_rate;
    uint32_t key_tick;
    bool has_failed; // No call means anything after that.
    Batch calls, changes;
    Frames frames;
};

Recorder *recorder_create(Archive *archive, const char *game, uint32_t match_id) {
    Recorder *recorder = archive ? calloc(1, sizeof *recorder) : NULL;
    Tape *tape = recorder ? tape_begin(archive, game, match_id) : NULL;
    if (!tape) {
        free(recorder);
        return NULL;
    }
    recorder->tape = tape;
    recorder->match_id = match_id;
    return recorder;
}

static void flush_calls(Recorder *recorder) {
    if (recorder->calls.count > 0) {
        const uint32_t tick = recorder->match ? match_current_tick(recorder->match) : 0;
        tape_add(recorder->tape, CHUNK_CALLS, tick, batch_take(&recorder->calls));
    }
}

static void flush_changes(Recorder *recorder) {
    if (recorder->changes.count > 0) {
        tape_add(recorder->tape, CHUNK_FRAMES, recorder->frames.tick,
                 batch_take(&recorder->changes));
    }
}

// A state that cannot be saved has no hash, and is left out.
static void add_hash(Recorder *recorder) {
    uint64_t hash = 0;
    if (match_hash(recorder->match, &hash, &(Error){0}) == STATUS_OK) {
        Writer *out = batch_add(&recorder->calls);
        writer_array(out, 2);
        writer_uint(out, CALLS_HASH);
        writer_uint(out, hash);
    }
}

static void add_failure(Recorder *recorder, const Error *failure) {
    Writer *out = batch_add(&recorder->calls);
    writer_array(out, 2);
    writer_uint(out, CALLS_FAILURE);
    writer_binary(out, failure->message, strlen(failure->message));
    recorder->has_failed = true;
    flush_calls(recorder);
    flush_changes(recorder);
}

static void add_seed(Recorder *recorder, uint64_t seed) {
    Writer body = writer_growing(CHUNK_BYTES_MAX);
    writer_array(&body, 1);
    writer_uint(&body, seed);
    tape_add(recorder->tape, CHUNK_CHECKPOINT, 0, body);
}

// False, adding nothing, if the state cannot be saved.
static bool add_checkpoint(Recorder *recorder) {
    Writer state = writer_growing(MATCH_ENCODING_BYTES_MAX);
    const bool is_saved = match_encode(recorder->match, &state, &(Error){0}) == STATUS_OK;
    if (is_saved) {
        Writer body = writer_growing(CHUNK_BYTES_MAX);
        writer_array(&body, 1);
        writer_binary(&body, state.bytes, state.size);
        tape_add(recorder->tape, CHUNK_CHECKPOINT, match_current_tick(recorder->match), body);
    }
    free(state.bytes);
    return is_saved;
}

static void detach(Recorder *recorder) {
    journal_attach(recorder->match, (Journal){0});
    replicator_set_tap(recorder->replicator, (ReplicatorTap){0});
    flush_calls(recorder);
    flush_changes(recorder);
    frames_free(&recorder->frames);
    recorder->match = NULL;
}

// Ending at once has the cut reported, and lets the cap count the file as finished.
static void end_if_cut(Recorder *recorder) {
    if (tape_is_cut(recorder->tape)) {
        detach(recorder);
        tape_end(recorder->tape);
        recorder->tape = NULL;
    }
}

static void note_tick(Recorder *recorder) {
    // By the id too, so that matches which began together do not all do this in one tick.
    const uint32_t phase = match_current_tick(recorder->match) + recorder->match_id;
    if (match_failure(recorder->match)) {
        add_failure(recorder, match_failure(recorder->match));
    } else if (phase % recorder->tick_rate == 0) {
        if (phase % (recorder->tick_rate * HASH_SECONDS) == 0) {
            add_hash(recorder);
        }
        flush_calls(recorder);
        flush_changes(recorder);
        end_if_cut(recorder);
    }
}

static void note_call(void *context, const KeptCall *call) {
    Recorder *recorder = context;
    if (recorder->has_failed) {
        return;
    }
    calls_write(call, batch_add(&recorder->calls));
    if (call->kind == KEPT_TICK) {
        note_tick(recorder);
    } else if (recorder->calls.writer.size > BATCH_BYTES_USUAL_MAX) {
        flush_calls(recorder);
    }
}

// Without a checkpoint the calls could not be replayed, so they are left out.
static void note_edit(void *context) {
    Recorder *recorder = context;
    flush_calls(recorder);
    recorder->has_failed = !add_checkpoint(recorder);
}

static void note_event(void *context, const Event *event, uint32_t audience) {
    Recorder *recorder = context;
    frames_add_event(&recorder->frames, event, audience);
}

static void note_capture(void *context, const Ledger *ledger) {
    Recorder *recorder = context;
    const bool is_first = recorder->frames.number == 0;
    if (!is_first) {
        frames_write_change(&recorder->frames, ledger, batch_add(&recorder->changes));
    }
    if (is_first || ledger->tick - recorder->key_tick >= recorder->tick_rate * KEYFRAME_SECONDS) {
        flush_changes(recorder);
        Batch key = {0};
        frames_write_key(&recorder->frames, ledger, batch_add(&key));
        tape_add(recorder->tape, CHUNK_KEYFRAME, ledger->tick, batch_take(&key));
        recorder->key_tick = ledger->tick;
    } else if (recorder->changes.writer.size > BATCH_BYTES_USUAL_MAX) {
        flush_changes(recorder);
    }
}

static void write_game(const Game *game, Writer *out) {
    const GameInfo *info = game_info(game);
    clean_text_write(out, info->name);
    clean_text_write(out, info->title);
    writer_uint(out, info->width);
    writer_uint(out, info->height);
    writer_uint(out, info->scale_mode);
    writer_uint(out, info->max_players);
    writer_uint(out, info->tick_rate);
    writer_uint(out, info->ticks_per_snapshot);
    const Catalog *catalog = game_catalog(game);
    writer_array(out, catalog_count(catalog));
    for (uint32_t texture = 1; texture <= catalog_count(catalog); texture++) {
        clean_text_write(out, catalog_texture(catalog, texture)->name);
    }
}

static void add_take(Recorder *recorder, const Game *game, const Parcel *parcel) {
    Art *art = parcel ? tape_find_art(recorder->tape, parcel) : NULL;
    Writer body = writer_growing(CHUNK_BYTES_MAX);
    writer_array(&body, 14);
    writer_uint(&body, SIMULATION_VERSION);
    writer_uint(&body, game_rules_hash(game));
    writer_uint(&body, art ? art->id : 0);
    writer_uint(&body, art ? art->file_count : 0);
    writer_uint(&body, recorder->match_id);
    write_game(game, &body);
    tape_add(recorder->tape, CHUNK_TAKE, 0, body);
    if (art && art->id != recorder->art) {
        tape_add_art(recorder->tape, art);
    }
    recorder->art = art ? art->id : 0;
    art_release(art);
}

static void add_start(Recorder *recorder) {
    const Match *match = recorder->match;
    recorder->has_failed = !add_checkpoint(recorder);
    const Error *failure = match_failure(match);
    // A match that cannot be saved can still be replayed, if nothing has happened to it yet.
    if (recorder->has_failed && match_current_tick(match) == 0 &&
        (failure || match_player_count(match) == 0)) {
        add_seed(recorder, journal_seed(match));
        recorder->has_failed = false;
        if (failure) {
            add_failure(recorder, failure);
        }
    }
}

void recorder_follow(Recorder *recorder, Match *match, Replicator *replicator,
                     const Parcel *parcel) {
    recorder_release(recorder);
    if (!recorder || !recorder->tape) {
        return;
    }
    recorder->match = match;
    recorder->replicator = replicator;
    recorder->tick_rate = game_info(match_game(match))->tick_rate;
    add_take(recorder, match_game(match), parcel);
    add_start(recorder);
    journal_attach(match, (Journal){note_call, note_edit, recorder});
    replicator_set_tap(replicator, (ReplicatorTap){note_event, note_capture, recorder});
}

void recorder_release(Recorder *recorder) {
    if (recorder && recorder->match) {
        if (!recorder->has_failed) {
            add_hash(recorder);
        }
        detach(recorder);
    }
}

void recorder_note_failed_start(Recorder *recorder, const Game *game, uint64_t seed,
                                const Error *failure) {
    recorder_release(recorder);
    if (recorder && recorder->tape) {
        add_take(recorder, game, NULL);
        add_seed(recorder, seed);
        add_failure(recorder, failure);
    }
}

void recorder_destroy(Recorder *recorder) {
    recorder_release(recorder);
    if (recorder && recorder->tape) {
        tape_end(recorder->tape);
    }
    free(recorder);
}
