// FIRST_SEED and SEEDS in the environment choose other seeds, or more.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/base/random.h"
#include "tests/server/state/twins.h"
#include "tests/support/testing.h"

enum { TICKS = 240, SEEDS = 16, DAMAGED_SAVES = 250 };

static uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

// What the world outside does before a tick. `random` is a copy, so twins get the same.
static void visit(Match *match, Random random) {
    const uint32_t player = 1 + random_below(&random, 6);
    const uint32_t choice = random_below(&random, 100);
    Error error;
    if (choice < 3 && match_player_count(match) < 4) {
        assert_ok(match_join(match, "Zoë", choice == 0, &(uint32_t){0}, &error), &error);
    } else if (choice < 6) {
        match_leave(match, player);
    } else if (choice < 9) {
        match_set_connected(match, player, choice == 8);
    } else if (choice < 60) {
        const InputFrame frame = {
            .sticks = {{(int8_t)((int)random_below(&random, 181) - 90), (int8_t)choice}},
            .buttons = choice & 1,
            .pointer = {(int32_t)random_below(&random, 400), 100}};
        match_set_input(match, player, &frame);
    }
}

static uint64_t hash_of(Match *match) {
    uint64_t hash = 0;
    Error error;
    assert_ok(match_hash(match, &hash, &error), &error);
    return hash;
}

// The unbroken match is never saved before its end. The other is replaced by a restored one at
// random ticks, some of them with joins and input still waiting.
static void run_seed(uint64_t seed, char *worked, size_t capacity) {
    Playing *unbroken = twins_start_random_game(seed);
    MatchOptions options = {.seed = seed};
    Match *broken = NULL;
    Error error;
    assert_ok(match_create(unbroken->game, &options, &broken, &error), &error);
    Random random = {seed};
    uint32_t next_save = random_below(&random, TICKS / 2);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        const Random outside = {random_next(&random)};
        visit(unbroken->match, outside);
        visit(broken, outside);
        if (tick == next_save) {
            Match *restored = twins_restore(broken, &options);
            match_destroy(broken);
            broken = restored;
            next_save += 1 + random_below(&random, TICKS / 3);
        }
        playing_advance(unbroken, 1);
        assert_ok(match_tick(broken, &error), &error);
    }
    if (hash_of(broken) != playing_hash(unbroken)) {
        fail_msg("seed %" PRIu64 ": the restored match went another way", seed);
    }
    for (char *line = strtok(unbroken->printed, "\n"); line; line = strtok(NULL, "\n")) {
        char entry[64];
        snprintf(entry, sizeof entry, "<%s>", line);
        if (!strstr(worked, entry)) {
            snprintf(worked + strlen(worked), capacity - strlen(worked), "%s", entry);
        }
    }
    match_destroy(broken);
    playing_end(unbroken);
}

static void a_restored_match_ends_with_the_hash_of_the_unbroken_one(void **state) {
    (void)state;
    const uint64_t first = setting("FIRST_SEED", 1);
    const uint64_t count = setting("SEEDS", SEEDS);
    char worked[2048] = "";
    for (uint64_t seed = first; seed < first + count; seed++) {
        print_message("seed %" PRIu64 "\n", seed);
        run_seed(seed, worked, sizeof worked);
    }
    // The game prints how many moves it has, and each that works: none may fail every time.
    unsigned long moves = 0;
    for (const char *at = worked + 1; (at = strchr(at, '<')); at++) {
        moves++;
    }
    if (count >= SEEDS && moves != strtoul(worked + strlen("<moves: "), NULL, 10)) {
        fail_msg("only these worked: %s", worked);
    }
}

// Most changes to a byte still leave msgpack, so they reach the checks behind it.
static void a_damaged_save_is_refused_or_plays_on(void **state) {
    (void)state;
    Random random = {setting("FIRST_SEED", 1)};
    Playing *playing = twins_start_random_game(random.state + 1);
    playing_join(playing, "Bot", true);
    playing_advance(playing, 100);
    const Writer saved = twins_save(playing->match);
    const MatchOptions options = match_default_options();
    uint32_t refused = 0;
    for (uint32_t round = 0; round < DAMAGED_SAVES; round++) {
        uint8_t *byte = &saved.bytes[random_below(&random, (uint32_t)saved.size)];
        const uint8_t was = *byte;
        *byte = was < 0x80 ? (uint8_t)random_below(&random, 20) : was ^ 1U << round % 8;
        Match *match = NULL;
        Error error;
        Status status =
            match_restore(playing->game, &options, saved.bytes, saved.size, &match, &error);
        refused += status != STATUS_OK;
        for (int tick = 0; status == STATUS_OK && tick < 5; tick++) {
            status = match_tick(match, &error);
        }
        status = status == STATUS_OK ? match_hash(match, &(uint64_t){0}, &error) : status;
        assert_true(status == STATUS_OK || error.message[0]);
        match_destroy(match);
        *byte = was;
    }
    assert_in_range(refused, 1, DAMAGED_SAVES - 1);
    free(saved.bytes);
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_match_ends_with_the_hash_of_the_unbroken_one),
        cmocka_unit_test(a_damaged_save_is_refused_or_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
