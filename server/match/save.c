#include "server/match/save.h"

#include <inttypes.h>
#include <string.h>

#include "server/match/game_source.h"
#include "server/match/match_progress.h"
#include "shared/base/hash.h"
#include "shared/base/reader.h"

// The head has one fixed layout, so that it can be judged however the rest is broken: an array of
// six, the format's name, and the version, size and checksum as 64-bit msgpack integers.
static const char SIGNATURE[] = "\x96\xac"
                                "juggler-save";

enum {
    UINT64_MARK = 0xcf,
    WORD_BYTES = 9,
    VERSION_AT = sizeof SIGNATURE - 1,
    SIZE_AT = VERSION_AT + WORD_BYTES,
    CHECKSUM_AT = SIZE_AT + WORD_BYTES,
    HEAD_BYTES = CHECKSUM_AT + WORD_BYTES,
    STRING_8_MARK = 0xd9, // The game's name follows the head, as a string with a size of one byte.
    PAIR_MARK = 0x92,     // Then come the rules' hash and the match, as an array of two.
    RULES_BYTES = 1 + WORD_BYTES,
};

static void put_word(uint8_t *bytes, uint64_t value) {
    bytes[0] = UINT64_MARK;
    for (int i = 1; i < WORD_BYTES; i++) {
        bytes[i] = (uint8_t)(value >> (64 - 8 * i));
    }
}

static uint64_t get_word(const uint8_t *bytes) {
    uint64_t value = 0;
    for (int i = 1; i < WORD_BYTES; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

Status save_encode(Match *match, Writer *writer, Error *error) {
    const char *game = game_info(match_game(match))->name;
    const size_t start = writer->size;
    uint8_t head[HEAD_BYTES + 2] = {[HEAD_BYTES] = STRING_8_MARK, (uint8_t)strlen(game)};
    memcpy(head, SIGNATURE, VERSION_AT);
    writer_raw(writer, head, sizeof head);
    writer_raw(writer, game, strlen(game));
    uint8_t rules[RULES_BYTES] = {PAIR_MARK};
    put_word(rules + 1, game_rules_hash(match_game(match)));
    writer_raw(writer, rules, sizeof rules);
    const Status status = match_encode(match, writer, error);
    if (status == STATUS_OK) {
        uint8_t *save = writer->bytes + start;
        const size_t size = writer->size - start - HEAD_BYTES;
        put_word(save + VERSION_AT, SAVE_VERSION);
        put_word(save + SIZE_AT, size);
        put_word(save + CHECKSUM_AT, hash_add_bytes(0, save + HEAD_BYTES, size));
    }
    return status;
}

static Status refuse_damage(const char *how, Error *error) {
    return error_set(error, STATUS_INVALID, "the save is damaged: %s; use an earlier one", how);
}

static Status check_head(const uint8_t *save, size_t size, Error *error) {
    if (size == 0 || memcmp(save, SIGNATURE, size < VERSION_AT ? size : VERSION_AT) != 0) {
        return error_set(error, STATUS_INVALID,
                         "this is %s, not a saved match; make one with juggler-server run --save",
                         size ? "another kind of file" : "an empty file");
    }
    if (size < HEAD_BYTES) {
        return error_set(error, STATUS_INVALID,
                         "the save is cut short, at %zu bytes; copy it again", size);
    }
    const uint64_t version = get_word(save + VERSION_AT);
    if (save[VERSION_AT] == UINT64_MARK && version > SAVE_VERSION) {
        return error_set(error, STATUS_INVALID,
                         "the save has format version %" PRIu64 ", and this release reads up to "
                         "%d; load it with a later release",
                         version, SAVE_VERSION);
    }
    const uint64_t promised = get_word(save + SIZE_AT);
    if (version == 0 || promised > SAVE_BYTES_MAX || save[VERSION_AT] != UINT64_MARK ||
        save[SIZE_AT] != UINT64_MARK || save[CHECKSUM_AT] != UINT64_MARK) {
        return refuse_damage("its head is wrong", error);
    }
    if (promised > size - HEAD_BYTES) {
        return error_set(error, STATUS_INVALID,
                         "the save is cut short, at %zu of %" PRIu64 " bytes; copy it again", size,
                         promised + HEAD_BYTES);
    }
    if (promised < size - HEAD_BYTES) {
        return refuse_damage("there are bytes after its end", error);
    }
    return get_word(save + CHECKSUM_AT) == hash_add_bytes(0, save + HEAD_BYTES, size - HEAD_BYTES)
               ? STATUS_OK
               : refuse_damage("its checksum is wrong", error);
}

static Status restore_pair(const Game *game, const MatchOptions *options, const uint8_t *pair,
                           size_t size, Match **out, Error *error) {
    if (size < RULES_BYTES || pair[0] != PAIR_MARK || pair[1] != UINT64_MARK) {
        return refuse_damage("it names no rules", error);
    }
    Status status =
        match_restore(game, options, pair + RULES_BYTES, size - RULES_BYTES, out, error);
    if (status == STATUS_OK && get_word(pair + 1) != game_rules_hash(game)) {
        status = match_migrate(*out, error);
    }
    if (status != STATUS_OK) {
        match_destroy(*out);
        *out = NULL;
    }
    return status;
}

Status save_restore(const Game *game, const MatchOptions *options, const void *bytes, size_t size,
                    Match **out, Error *error) {
    *out = NULL;
    const Status status = check_head(bytes, size, error);
    if (status != STATUS_OK) {
        return status;
    }
    const uint8_t *rest = (const uint8_t *)bytes + HEAD_BYTES;
    const size_t left = size - HEAD_BYTES;
    if (left < 2 || rest[0] != STRING_8_MARK || rest[1] > left - 2) {
        return refuse_damage("it names no game", error);
    }
    const char *saved = (const char *)rest + 2;
    const size_t length = rest[1];
    const char *name = game_info(game)->name;
    if (length != strlen(name) || memcmp(saved, name, length) != 0) {
        return error_set(error, STATUS_INVALID,
                         "this is a match of '%.*s', not of '%s'; load it with that game, from a "
                         "folder of that name",
                         (int)length, saved, name);
    }
    const uint8_t *value = rest + 2 + length;
    const size_t value_size = left - 2 - length;
    return get_word((const uint8_t *)bytes + VERSION_AT) == 1
               ? match_restore(game, options, value, value_size, out, error)
               : restore_pair(game, options, value, value_size, out, error);
}
