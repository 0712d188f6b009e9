// Sequences of calls to the Lua interface. The input is a puppet's script, which PUPPET_TALKS=1
// makes print its errors. Whatever it does, snapshots must be sound, what is saved must restore to
// the same bytes, and the restored twin must go the same way as the match itself.
#include <stdio.h>
#include <stdlib.h>

#include "server/match/reload.h"
#include "tests/fuzz/fuzz.h"
#include "tests/server/puppet/gazers.h"
#include "tests/server/puppet/puppet.h"
#include "tests/server/puppet/script.h"

enum { TICKS_MAX = 120, TICKS_AFTER_THE_END = 4 };

typedef struct {
    Puppet puppet;
    Puppet twin; // It has no match until one is restored.
    Gazers *gazers;
} Show;

// Empty if the state holds what cannot be saved.
static Writer save(Match *match) {
    Writer saved = writer_growing(MATCH_ENCODING_BYTES_MAX);
    Error error;
    saved.size = match_encode(match, &saved, &error) == STATUS_OK ? saved.size : 0;
    return saved;
}

static void require_same(const Writer *saved, Match *twin) {
    const Writer again = save(twin);
    REQUIRE(again.size == saved->size && memcmp(again.bytes, saved->bytes, again.size) == 0);
    free(again.bytes);
}

static void renew_twin(Show *show) {
    const Writer saved = save(show->puppet.match);
    if (saved.size > 0 && show->twin.match) {
        require_same(&saved, show->twin.match);
    }
    match_destroy(show->twin.match);
    show->twin.match = NULL;
    const MatchOptions options = puppet_options(&show->twin);
    Error error;
    if (saved.size > 0) {
        if (match_restore(match_game(show->puppet.match), &options, saved.bytes, saved.size,
                          &show->twin.match, &error) != STATUS_OK) {
            fprintf(stderr, "%s\n", error.message);
        }
        REQUIRE(show->twin.match);
        require_same(&saved, show->twin.match);
    }
    free(saved.bytes);
}

static void reload(Show *show) {
    Match *old = show->puppet.match, *fresh = NULL;
    const MatchOptions options = puppet_options(&show->puppet);
    Error error;
    if (match_reload(old, match_game(old), &options, &fresh, &(bool){0}, &error) == STATUS_OK) {
        gazers_destroy(show->gazers);
        match_destroy(old);
        match_destroy(show->twin.match);
        *show = (Show){.puppet.match = fresh, .gazers = gazers_create(fresh)};
    }
}

static void perform(Show *show) {
    uint32_t last = TICKS_MAX;
    for (uint32_t tick = 1; tick <= last; tick++) {
        const bool goes_on = puppet_tick(&show->puppet);
        REQUIRE(!show->twin.match || puppet_tick(&show->twin) == goes_on);
        if (!goes_on) {
            return;
        }
        gazers_look(show->gazers);
        const bool is_done = puppet_asks(&show->puppet, PUPPET_DONE) && last == TICKS_MAX;
        last = is_done ? tick + TICKS_AFTER_THE_END : last;
        if (is_done || tick == last || puppet_asks(&show->puppet, PUPPET_RESTORE)) {
            renew_twin(show);
        } else if (puppet_asks(&show->puppet, PUPPET_RELOAD)) {
            reload(show);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Game *game = size <= PUPPET_SCRIPT_BYTES_MAX ? puppet_load((const char *)data, size) : NULL;
    if (game) {
        Show show = {0};
        puppet_start(&show.puppet, game);
        show.gazers = gazers_create(show.puppet.match);
        perform(&show);
        gazers_destroy(show.gazers);
        match_destroy(show.twin.match);
        match_destroy(show.puppet.match);
        game_destroy(game);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static Grammar *grammar;
    grammar = grammar ? grammar : script_read_grammar();
    Random random = {seed};
    max_size = max_size < PUPPET_SCRIPT_BYTES_MAX ? max_size : PUPPET_SCRIPT_BYTES_MAX;
    size = size <= max_size && random_below(&random, 10) > 0 ? size : 0;
    return script_change(grammar, &random, (char *)data, size, max_size);
}
