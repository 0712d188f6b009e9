// The part of match.h that writes a match's whole state, and goes on from it.
#include <errno.h>

#include "server/match/match_state.h"
#include "server/rules/gestures.h"
#include "server/rules/names.h"
#include "server/sim/player.h"
#include "server/sim/rewind.h"
#include "shared/base/hash.h"
#include "shared/base/value_count.h"

enum { MATCH_ENCODING_VERSION = 1 };

static SaveHooks names_of(const Match *match) {
    return (SaveHooks){
        .context = match->rules, .name_of = names_name_of, .number_of = names_number_of};
}

static void encode_arrival(const Match *match, const Arrival *arrival, Writer *writer) {
    const SaveHooks names = names_of(match);
    writer_array(writer, arrival->joins ? 5 : 1);
    writer_uint(writer, arrival->player);
    if (arrival->joins) {
        writer_string(writer, arrival->name);
        writer_bool(writer, arrival->is_bot);
        writer_bool(writer, arrival->connected);
        save_write_input(&names, &arrival->input, writer);
    }
}

// Such a state could not be restored. Each value takes at least a byte.
static bool has_too_many_values(const Writer *writer, size_t start) {
    const size_t size = writer->size - start;
    return size > VALUE_COUNT_MAX && value_count(writer->bytes + start, size) > VALUE_COUNT_MAX;
}

Status match_encode(Match *match, Writer *writer, Error *error) {
    if (match->failure != STATUS_OK) {
        *error = match->failure_error;
        return match->failure;
    }
    const size_t start = writer->size;
    errno = 0; // A writer does not say why it failed.
    const Rewind *rewind = rules_rewind(match->rules);
    const bool has_gestures = rewind || gestures_are_waiting(match->rules);
    const Passbook *passbook = rules_passbook(match->rules);
    writer_array(writer, 5 + (size_t)has_gestures + (rewind != NULL) + (passbook != NULL));
    writer_uint(writer, MATCH_ENCODING_VERSION);
    writer_uint(writer, match->seed);
    writer_uint(writer, match->last_player);
    writer_array(writer, match->arrivals.count);
    for (uint32_t index = 0; index < match->arrivals.count; index++) {
        encode_arrival(match, &match->arrivals.items[index], writer);
    }
    const Status status = rules_encode(match->rules, writer, error);
    if (has_gestures) {
        gestures_encode(match->rules, writer);
    }
    if (rewind) {
        rewind_encode(rewind, writer);
    }
    if (passbook) {
        passbook_encode(passbook, writer);
    }
    if (status == STATUS_OK && writer->failed && errno == ENOMEM) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to save the match");
    }
    if (status == STATUS_OK && !writer->failed && has_too_many_values(writer, start)) {
        return error_set(error, STATUS_FULL,
                         "the match's state has over %d values; keep less in it", VALUE_COUNT_MAX);
    }
    if (status == STATUS_OK && writer->failed) {
        return error_set(error, STATUS_FULL,
                         "the match's state does not fit in %zu bytes; keep less in it",
                         writer->limit ? writer->limit : writer->capacity);
    }
    return status;
}

Status match_hash(Match *match, uint64_t *hash, Error *error) {
    Writer writer = writer_growing(MATCH_ENCODING_BYTES_MAX);
    const Status status = match_encode(match, &writer, error);
    if (status == STATUS_OK) {
        *hash = hash_add_bytes(0, writer.bytes, writer.size);
    }
    free(writer.bytes);
    return status;
}

static Status refuse_damage(Error *error) {
    return error_set(error, STATUS_INVALID, "the save is damaged; use an earlier one");
}

// Asks for it again, which checks it as it was checked the first time.
static Status restore_arrival(Match *match, Reader values, Error *error) {
    const uint32_t before = match->arrivals.count;
    PlayerId player = reader_uint32(&values);
    if (values.left == 0) {
        match_leave(match, player);
        return match->arrivals.count > before ? STATUS_OK : refuse_damage(error);
    }
    if (player <= match->last_player) {
        return refuse_damage(error);
    }
    char name[PLAYER_NAME_BYTES];
    reader_string(&values, name, sizeof name);
    match->last_player = player - 1;
    const Status status = match_join(match, name, reader_bool(&values), &player, error);
    if (status == STATUS_OK) {
        const SaveHooks names = names_of(match);
        match->arrivals.items[before].connected = reader_bool(&values);
        match->arrivals.items[before].input = save_read_input(&names, &values);
    }
    return status;
}

static Status restore_seats(Match *match, Reader arrivals, PlayerId last_player, Error *error) {
    const uint32_t seats = game_info(match->game)->max_players;
    match->player_count = player_count(match->scene);
    match->last_player = scene_last_player(match->scene);
    if (match->player_count > seats) {
        return error_set(error, STATUS_FULL,
                         "the saved match has %u players, and the game now seats %u; raise "
                         "game.max_players",
                         match->player_count, seats);
    }
    // Leaving counts on this room.
    if (!array_reserve(&match->arrivals, match->player_count)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a match's players");
    }
    Status status = STATUS_OK;
    while (status == STATUS_OK && arrivals.left > 0) {
        status = restore_arrival(match, reader_array(&arrivals), error);
    }
    // After a restart, the last to have joined may have been in the match before this one.
    const bool damaged = *arrivals.failed || match->last_player > last_player ||
                         last_player > MATCH_JOINS_MAX ||
                         scene_tick(match->scene) > MATCH_TICKS_MAX;
    match->last_player = last_player;
    return status == STATUS_OK && damaged ? refuse_damage(error) : status;
}

// Takes the passbook off the end of the parts, where it is the only map.
static Status restore_passbook(Match *match, Reader *parts, Error *error) {
    if (parts->left == 0 || parts->next[parts->left - 1].type != MSGPACK_OBJECT_MAP) {
        return STATUS_OK;
    }
    parts->left--;
    Reader last = {parts->next + parts->left, 1, parts->failed};
    Passbook *passbook = rules_passbook(match->rules);
    return !passbook || passbook_restore(passbook, &last) ? STATUS_OK : refuse_damage(error);
}

static Status restore(const Game *game, MatchOptions options, Reader parts, Match **out,
                      Error *error) {
    reader_int(&parts, MATCH_ENCODING_VERSION, MATCH_ENCODING_VERSION);
    options.seed = reader_uint64(&parts);
    const PlayerId last_player = reader_uint32(&parts);
    const Reader arrivals = reader_array(&parts);
    Status status =
        *parts.failed ? refuse_damage(error) : match_prepare(game, &options, out, error);
    if (status == STATUS_OK) {
        status = rules_restore((*out)->rules, (*out)->scene, &parts, error);
    }
    if (status == STATUS_OK) {
        status = restore_passbook(*out, &parts, error);
    }
    if (status == STATUS_OK && parts.left > 0) {
        gestures_restore((*out)->rules, &parts);
    }
    if (status == STATUS_OK && parts.left > 0 && rules_rewind((*out)->rules)) {
        status = rewind_restore(rules_rewind((*out)->rules), &parts, error);
    }
    return status == STATUS_OK ? restore_seats(*out, arrivals, last_player, error) : status;
}

Status match_restore(const Game *game, const MatchOptions *options, const void *bytes, size_t size,
                     Match **out, Error *error) {
    REQUIRE(game && options && out && error);
    *out = NULL;
    Unpacker unpacker = {0};
    bool failed = false;
    errno = 0;
    Reader whole = reader_open(&unpacker, bytes, size, &failed);
    const Status status = failed && errno == ENOMEM // Which must not pass for damage.
                              ? error_set(error, STATUS_NO_MEMORY, "no memory to restore the match")
                              : restore(game, *options, reader_array(&whole), out, error);
    reader_free_unpacker(&unpacker);
    if (status != STATUS_OK) {
        match_destroy(*out);
        *out = NULL;
    }
    return status;
}
