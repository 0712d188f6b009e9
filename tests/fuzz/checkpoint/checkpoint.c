// Stored matches of the puppet: a checkpoint's or a hand-over's luggage, a save, or a bare state,
// which is given a save's head and checksum. One that is accepted is played on by the tour.
#include <stdlib.h>

#include "server/directory/luggage.h"
#include "server/match/game_source.h"
#include "server/match/save.h"
#include "shared/base/hash.h"
#include "tests/fuzz/checkpoint/inn.h"
#include "tests/fuzz/fuzz.h"
#include "tests/server/puppet/gazers.h"
#include "tests/server/puppet/mangle.h"
#include "tests/server/puppet/puppet.h"
#include "tests/server/puppet/script.h"
#include "tests/support/network.h"

enum { TICKS = 8, SAVE_HEAD_BYTES = 41, SPECIMEN_TICKS_MAX = 24 };

typedef enum { FORM_STATE, FORM_LUGGAGE, FORM_SAVE, FORM_COUNT } Form;

static Game *tour;
static Parcel *parcel;
static Grammar *grammar;

static void write_word(Writer *out, uint64_t word) {
    writer_raw(out, "\xcf", 1);
    for (int shift = 56; shift >= 0; shift -= 8) {
        writer_raw(out, &(uint8_t){(uint8_t)(word >> shift)}, 1);
    }
}

static Writer dress_as_save(const uint8_t *state, size_t size) {
    Writer body = writer_growing(SAVE_BYTES_MAX), save = writer_growing(SAVE_BYTES_MAX);
    writer_raw(&body, "\xd9\x06puppet\x92", 9);
    write_word(&body, size % 2 ? game_rules_hash(tour) : 0);
    writer_raw(&body, state, size);
    writer_array(&save, 6);
    writer_string(&save, "juggler-save");
    write_word(&save, SAVE_VERSION);
    write_word(&save, body.size);
    write_word(&save, hash_add_bytes(0, body.bytes, body.size));
    writer_raw(&save, body.bytes, body.size);
    free(body.bytes);
    return save;
}

static bool play_save(const uint8_t *bytes, size_t size) {
    Puppet puppet = {0};
    const MatchOptions options = puppet_options(&puppet);
    Error error = {0};
    if (save_restore(tour, &options, bytes, size, &puppet.match, &error) != STATUS_OK) {
        REQUIRE(error.message[0]);
        return false;
    }
    Gazers *gazers = gazers_create(puppet.match);
    for (int tick = 0; tick < TICKS && puppet_tick(&puppet); tick++) {
        gazers_look(gazers);
    }
    REQUIRE(match_hash(puppet.match, &(uint64_t){0}, &error) == STATUS_OK || error.message[0]);
    gazers_destroy(gazers);
    match_destroy(puppet.match);
    return true;
}

static bool take(const uint8_t *data, size_t size) {
    Luggage luggage;
    Error error;
    if (luggage_decode(data, size, &luggage, &error) == STATUS_OK) {
        return inn_lodge(tour, parcel, data, size);
    }
    const Writer save = dress_as_save(data, size);
    const bool is_taken = play_save(data, size) || play_save(save.bytes, save.size);
    free(save.bytes);
    return is_taken;
}

static void pack(const Writer *state, Writer *out) {
    const Luggage luggage = {
        .match_id = 7,
        .game = "puppet",
        .rules = game_rules_hash(tour),
        .bots_wanted = 2,
        .arrivals = 1,
        .spectator_arrivals = 1,
        .bot_count = 1,
        .bots = {2},
        .seat_count = INN_GUESTS,
        .seats = {{network_keys(1).public_key, 1, false, true, "Zoë"},
                  {network_keys(2).public_key, 0, false, false, "Late"},
                  {network_keys(3).public_key, MEMBER_FIRST_SPECTATOR, true, true, "Eve"}},
        .state = state->bytes,
        .state_size = state->size};
    luggage_encode(&luggage, out);
}

// The last state that could be saved within `ticks`, by our own encoders.
static void write_specimen(const Game *game, uint64_t ticks, Form form, Writer *out) {
    Puppet puppet;
    puppet_start(&puppet, game);
    Writer state = writer_growing(SAVE_BYTES_MAX);
    Error error;
    while (ticks-- > 0 && puppet_tick(&puppet)) {
    }
    const Status status =
        form == FORM_SAVE ? save_encode(puppet.match, out, &error)
                          : match_encode(puppet.match, form == FORM_STATE ? out : &state, &error);
    if (form == FORM_LUGGAGE) {
        pack(&state, out);
    }
    out->size = status == STATUS_OK && !out->failed ? out->size : 0;
    free(state.bytes);
    match_destroy(puppet.match);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    grammar = script_read_grammar();
    tour = puppet_load_tour();
    Error error;
    REQUIRE(parcel_create(game_folder(tour), &parcel, &error) == STATUS_OK);
    for (Form form = 0; form < FORM_COUNT; form++) { // Or nothing would get past the door.
        Writer specimen = writer_growing(SAVE_BYTES_MAX);
        write_specimen(tour, 2, form, &specimen);
        REQUIRE(take(specimen.bytes, specimen.size));
        free(specimen.bytes);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    take(data, size);
    return 0;
}

// A match of the tour, or of a new script, which has the same handlers.
static size_t make_fresh(Random *random, uint8_t *data, size_t capacity) {
    char script[PUPPET_SCRIPT_BYTES_MAX];
    Game *game = random_below(random, 4)
                     ? puppet_load(script, script_change(grammar, random, script, 0, sizeof script))
                     : NULL;
    const uint64_t roll = random_below(random, 16);
    const Form form = roll == 0 ? FORM_SAVE : roll < 4 ? FORM_LUGGAGE : FORM_STATE;
    Writer out = writer_into(data, capacity);
    write_specimen(game ? game : tour, random_below(random, SPECIMEN_TICKS_MAX), form, &out);
    game_destroy(game);
    return out.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    Random random = {seed};
    if (!reader_is_well_formed(data, size) || random_below(&random, 150) == 0) {
        return make_fresh(&random, data, max_size);
    }
    if (size > SAVE_HEAD_BYTES && data[1] == 0xac) { // A save's head has one fixed layout.
        data[random_below(&random, SAVE_HEAD_BYTES)] = (uint8_t)random_below(&random, 256);
        return random_below(&random, 4) ? size : random_below(&random, size);
    }
    return mangle(&random, data, size, max_size);
}
