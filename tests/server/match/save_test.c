#include "server/match/save.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/sim/node.h"
#include "server/sim/player.h"
#include "shared/base/hash.h"
#include "shared/base/random.h"
#include "shared/base/reader.h"
#include "shared/node/emitter.h"
#include "shared/node/parallax.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

#define SAVES "tests/server/match/saves/"

enum { VERSION_END = 23, CHECKSUM_END = 41 }; // Places in a save's head.

typedef struct {
    Game *game;
    Match *match;
    Writer save;
    char printed[256];
    Error error;
} Relic;

static void keep_line(void *context, const char *text, size_t size) {
    snprintf(context, 256, "%.*s", (int)size, text);
}

static void advance(Match *match, int ticks) {
    Error error;
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(match_tick(match, &error), &error);
    }
}

static uint64_t hash_of(Match *match) {
    uint64_t hash = 0;
    Error error;
    assert_ok(match_hash(match, &hash, &error), &error);
    return hash;
}

static uint32_t join(Match *match, const char *name, bool is_bot) {
    uint32_t player = 0;
    Error error;
    assert_ok(match_join(match, name, is_bot, &player, &error), &error);
    return player;
}

static Writer save_of(Match *match) {
    Writer save = writer_growing(SAVE_BYTES_MAX);
    Error error;
    assert_ok(save_encode(match, &save, &error), &error);
    return save;
}

static Status load(Relic *relic, const void *bytes, size_t size, Match **out) {
    const MatchOptions options = {.seed = 99, .print = keep_line, .print_context = relic->printed};
    return save_restore(relic->game, &options, bytes, size, out, &relic->error);
}

// A match under way, with a join, a departure and some input waiting for the next tick.
static int setup(void **state) {
    Relic *relic = *state = calloc(1, sizeof *relic);
    assert_that(relic);
    const MatchOptions options = match_default_options();
    assert_ok(game_load(SAVES "relic", &relic->game, &relic->error), &relic->error);
    assert_ok(match_create(relic->game, &options, &relic->match, &relic->error), &relic->error);
    const InputFrame input = {.sticks = {{100, -3}}, .buttons = 1, .pointer = {-5, 7}};
    const uint32_t ann = join(relic->match, "Ann", false);
    const uint32_t bob = join(relic->match, "Bob", false);
    join(relic->match, "Bot", true);
    advance(relic->match, 50);
    match_set_input(relic->match, ann, &input);
    match_leave(relic->match, bob);
    match_set_input(relic->match, join(relic->match, "Zoë", false), &input);
    relic->save = save_of(relic->match);
    return 0;
}

static int teardown(void **state) {
    Relic *relic = *state;
    free(relic->save.bytes);
    match_destroy(relic->match);
    game_destroy(relic->game);
    free(relic);
    return 0;
}

static void a_match_that_is_restored_on_every_tick_never_notices(void **state) {
    Relic *relic = *state;
    assert_true(reader_is_well_formed(relic->save.bytes, relic->save.size));
    Writer save = save_of(relic->match);
    for (int tick = 0; tick < 150; tick++) {
        Match *copy = NULL;
        assert_ok(load(relic, save.bytes, save.size, &copy), &relic->error);
        assert_int_equal(match_player_count(copy), 3);
        assert_int_equal(match_bot_count(copy), 1);
        assert_true(hash_of(copy) == hash_of(relic->match));
        advance(copy, 1);
        advance(relic->match, 1);
        free(save.bytes);
        save = save_of(copy);
        match_destroy(copy);
    }
    free(save.bytes);
}

static void a_restored_match_seats_and_dismisses_players(void **state) {
    Relic *relic = *state;
    advance(relic->match, 1);
    const Writer save = save_of(relic->match);
    Match *copy = NULL;
    assert_ok(load(relic, save.bytes, save.size, &copy), &relic->error);
    for (uint32_t player = 1; player <= 4; player++) {
        match_leave(copy, player);
    }
    assert_int_equal(join(copy, "Cy", false), 5);
    advance(copy, 1);
    assert_int_equal(player_count(match_scene(copy)), 1);
    match_destroy(copy);
    free(save.bytes);
}

static void expect_refusal(Relic *relic, const void *bytes, size_t size, const char *message) {
    Match *match = NULL;
    assert_int_not_equal(load(relic, bytes, size, &match), STATUS_OK);
    assert_null(match);
    assert_contains(relic->error.message, message);
}

static void each_wrong_file_is_called_what_it_is(void **state) {
    Relic *relic = *state;
    Writer *save = &relic->save;
    expect_refusal(relic, "", 0, "an empty file, not a saved match");
    expect_refusal(relic, "\x89PNG\r\n", 6, "another kind of file");
    for (size_t size = 1; size < save->size; size++) {
        expect_refusal(relic, save->bytes, size, "cut short");
    }
    for (size_t at = 0; at < save->size; at++) {
        save->bytes[at] ^= 1 << at % 8;
        expect_refusal(relic, save->bytes, save->size, at < CHECKSUM_END ? "save" : "checksum");
        save->bytes[at] ^= 1 << at % 8;
    }
    writer_nil(save);
    expect_refusal(relic, save->bytes, save->size, "bytes after its end");
    save->bytes[VERSION_END - 1] = SAVE_VERSION + 1;
    expect_refusal(relic, save->bytes, save->size, "a later release");

    Playing *other = playing_start("");
    const Writer foreign = save_of(other->match);
    expect_refusal(relic, foreign.bytes, foreign.size, "not of 'relic'");
    free(foreign.bytes);
    playing_end(other);
}

typedef struct {
    Random random;
    uint32_t countdown; // Values to pass before one is changed.
} Mutation;

static void write_surprise(Random *random, Writer *writer) {
    const double numbers[] = {0.5, -0.0, 1e-30, 1e6, -1e9, 1e13, 1e30, INFINITY, NAN};
    const int64_t integers[] = {-1, 32, 255, 65536, UINT32_MAX, INT64_MAX / 4, INT64_MIN};
    const uint32_t kind = random_below(random, 9);
    if (kind < 3) {
        writer_uint(writer, random_below(random, 12));
    } else if (kind < 5) {
        writer_double(writer, numbers[random_below(random, COUNT_OF(numbers))]);
    } else if (kind < 7) {
        writer_int(writer, integers[random_below(random, COUNT_OF(integers))]);
    } else if (kind < 8) {
        writer_nil(writer);
    } else {
        writer_array(writer, 0);
    }
}

// Most changes of bytes only break the msgpack, so this changes a value and reaches further in.
static void write_mutated(Mutation *mutation, const msgpack_object *value, Writer *writer) {
    if (mutation->countdown-- == 0) {
        write_surprise(&mutation->random, writer);
    } else if (value->type == MSGPACK_OBJECT_ARRAY) {
        writer_array(writer, value->via.array.size);
        for (uint32_t i = 0; i < value->via.array.size; i++) {
            write_mutated(mutation, &value->via.array.ptr[i], writer);
        }
    } else {
        writer_object(writer, value);
    }
}

// It may fail or play on, but whatever it gives back must be safe to play and to save.
static bool survives(Status status, Match *match, Error *error) {
    for (int tick = 0; match && tick < 3 && match_tick(match, error) == STATUS_OK; tick++) {
        if (tick == 2 && match_hash(match, &(uint64_t){0}, error) != STATUS_OK) {
            assert_true(error->message[0] != '\0');
        }
    }
    assert_true((status == STATUS_OK) == (match != NULL));
    assert_true(status == STATUS_OK || error->message[0] != '\0');
    match_destroy(match);
    return status == STATUS_OK;
}

static uint32_t mutation_count(uint32_t usual) {
    const char *times = getenv("JUGGLER_TEST_MUTATIONS");
    return times ? (uint32_t)strtoul(times, NULL, 10) : usual;
}

static void changed_bytes_with_a_right_checksum_never_crash(void **state) {
    Relic *relic = *state;
    const size_t size = relic->save.size;
    uint8_t *bytes = malloc(size);
    assert_that(bytes);
    uint32_t loaded = 0;
    const uint32_t count = mutation_count(300);
    for (uint64_t seed = 1; seed <= count; seed++) {
        Random random = {seed};
        memcpy(bytes, relic->save.bytes, size);
        const size_t at = CHECKSUM_END + random_below(&random, (uint32_t)size - CHECKSUM_END);
        bytes[at] ^=
            (uint8_t)(seed % 2 ? 1U << random_below(&random, 8) : random_below(&random, 256));
        const uint64_t checksum = hash_add_bytes(0, bytes + CHECKSUM_END, size - CHECKSUM_END);
        for (int i = 0; i < 8; i++) {
            bytes[CHECKSUM_END - 1 - i] = (uint8_t)(checksum >> 8 * i);
        }
        Match *match = NULL;
        relic->error.message[0] = '\0';
        const Status status = load(relic, bytes, size, &match);
        assert_null(strstr(relic->error.message, "checksum"));
        loaded += survives(status, match, &relic->error);
    }
    print_message("seeds 1 to %u: %u loaded\n", count, loaded);
    assert_in_range(loaded, 1, count - 1);
    free(bytes);
}

static void changed_values_never_crash(void **state) {
    Relic *relic = *state;
    Unpacker unpacker = {0};
    bool failed = false;
    Reader whole = reader_open(&unpacker, relic->save.bytes, relic->save.size, &failed);
    const msgpack_object *value = &reader_any(&whole)->via.array.ptr[5].via.array.ptr[1];
    Writer writer = writer_growing(SAVE_BYTES_MAX);
    Mutation counter = {.countdown = UINT32_MAX};
    write_mutated(&counter, value, &writer);
    const MatchOptions options = match_default_options();
    uint32_t loaded = 0;
    const uint32_t count = mutation_count(500);
    for (uint64_t seed = 1; seed <= count; seed++) {
        Mutation mutation = {.random = {seed}};
        mutation.countdown = random_below(&mutation.random, UINT32_MAX - counter.countdown);
        writer_rewind(&writer, 0);
        write_mutated(&mutation, value, &writer);
        Match *match = NULL;
        relic->error.message[0] = '\0';
        const Status status =
            match_restore(relic->game, &options, writer.bytes, writer.size, &match, &relic->error);
        loaded += survives(status, match, &relic->error);
    }
    print_message("seeds 1 to %u: %u loaded\n", count, loaded);
    assert_in_range(loaded, 1, count - 1);
    free(writer.bytes);
    reader_free_unpacker(&unpacker);
}

static void play_kept_save(Relic *relic, int version) {
    char path[64];
    snprintf(path, sizeof path, SAVES "version_%d.save", version);
    relic->printed[0] = '\0';
    uint8_t bytes[16384];
    FILE *file = fopen(path, "rb");
    assert_that(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    Match *match = NULL;
    assert_ok(load(relic, bytes, size, &match), &relic->error);
    assert_int_equal(bytes[VERSION_END - 1], version);
    assert_int_equal(match_current_tick(match), 100);
    advance(match, 300);
    // At tick 130: seven drops, two sways, the sign's own texture put back, and both bots.
    assert_string_equal(relic->printed, "kept whole\t7\t2\thero\t2");
    match_destroy(match);
}

static void the_kept_save_of_each_version_plays_on(void **state) {
    for (int version = 1; version <= SAVE_VERSION; version++) {
        play_kept_save(*state, version);
    }
}

#define INPUTS "game.inputs = { move = { stick = 'left' }, wave = { button = 'space' } }\n"
#define CATEGORIES "game.categories = { 'hero', 'coin', 'spare' }\n"
#define COLLECT "function game.collect(_, coin) print('got ' .. coin.body.category) end\n"
#define PLAY                                                                                   \
    "function game.join(player)\n"                                                             \
    "  state.sky = scene:add { parallax = { 'sky' }, emitter = { texture = 'sky' } }\n"        \
    "  state.hero = scene:add { texture = 'ship', body = { circle = 5, category = 'hero',\n"   \
    "                           collides = {}, contacts = { coin = 'collect' } } }\n"          \
    "  state.hero:run(action.animate({ 'coin1' }, 0.5, { restore = true }))\n"                 \
    "  scene:add { x = 50, body = { circle = 5, category = 'coin', collides = {} } }\n"        \
    "  player:drive(state.hero, { kind = 'top_down', input = 'move', speed = 60 })\n"          \
    "end\n"                                                                                    \
    "function game.update()\n"                                                                 \
    "  if match.tick % 20 == 0 then print(state.hero.texture, match:players()[1].input.wave) " \
    "end\n"                                                                                    \
    "end\n"

// Saves a match, gives its game new rules and one more image, and goes on in that game.
static Status upgrade(Playing *playing, const char *rules, const char *lost_image, Error *error) {
    const InputFrame input = {.sticks = {{127, 0}}, .buttons = 1};
    match_set_input(playing->match, playing_join(playing, "Ann", false), &input);
    playing_advance(playing, 10);
    const Writer save = save_of(playing->match);
    match_destroy(playing->match);
    game_destroy(playing->game);
    scratch_write(&playing->folder, "game.lua", rules);
    scratch_write(&playing->folder, "ant.svg", "<svg width='1' height='1'></svg>");
    if (lost_image) {
        assert_int_equal(remove(scratch_path(&playing->folder, lost_image).text), 0);
    }
    assert_ok(game_load(playing->folder.text, &playing->game, error), error);
    const MatchOptions options = {.print = keep_line, .print_context = playing->printed};
    const Status status =
        save_restore(playing->game, &options, save.bytes, save.size, &playing->match, error);
    free(save.bytes);
    return status;
}

static void a_save_outlasts_new_images_and_reordered_rules(void **state) {
    (void)state;
    Playing *playing = playing_start(INPUTS CATEGORIES COLLECT PLAY);
    Error error;
    assert_ok(upgrade(playing,
                      PLAY COLLECT "game.categories = { 'coin', 'new', 'hero' }\n"
                                   "game.inputs = { aim = { stick = 'right' }, move = { stick = "
                                   "'left' }, fire = { button = 'f' }, wave = { button = 'g' } }",
                      NULL, &error),
              &error);
    const Appearance *sky = node_appearance(match_scene(playing->match), SCENE_HUD + 1);
    Parallax layer;
    Emitter emitter;
    assert_true(parallax_decode(sky->declared[DECLARED_PARALLAX], &layer));
    assert_true(emitter_decode(sky->declared[DECLARED_EMITTER], &emitter));
    assert_int_equal(layer.textures[0], 6); // After ant, three coins and the ship.
    assert_int_equal(emitter.frames.textures[0], 6);
    playing_advance(playing, 10);
    assert_string_equal(playing->printed, "coin1\ttrue");
    playing_advance(playing, 35);
    assert_string_equal(playing->printed, "got coin");
    playing_advance(playing, 5);
    assert_string_equal(playing->printed, "ship\ttrue");
    playing_end(playing);
}

static void what_a_save_needs_and_the_game_has_lost_is_named(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {INPUTS CATEGORIES COLLECT PLAY, "ship.svg", "texture 'ship'"},
        {INPUTS CATEGORIES COLLECT PLAY, "sky.svg", "texture 'sky'"},
        {INPUTS CATEGORIES COLLECT PLAY, "coins.atlas/coin1.svg", "texture 'coin1'"},
        {INPUTS CATEGORIES PLAY, NULL, "handler 'collect'"},
        {INPUTS "game.categories = { 'hero' }\n" COLLECT PLAY, NULL, "category 'coin'"},
        {CATEGORIES COLLECT PLAY, NULL, "stick 'move'"},
        {"game.tick_rate = 30\n" INPUTS CATEGORIES COLLECT PLAY, NULL, "at 60 ticks a second"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Playing *playing = playing_start(INPUTS CATEGORIES COLLECT PLAY);
        Error error;
        assert_int_not_equal(upgrade(playing, cases[i][0], cases[i][1], &error), STATUS_OK);
        assert_contains(error.message, cases[i][2]);
        playing_end(playing);
    }
}

#define RELIC_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        RELIC_TEST(a_match_that_is_restored_on_every_tick_never_notices),
        RELIC_TEST(a_restored_match_seats_and_dismisses_players),
        RELIC_TEST(each_wrong_file_is_called_what_it_is),
        RELIC_TEST(changed_bytes_with_a_right_checksum_never_crash),
        RELIC_TEST(changed_values_never_crash),
        RELIC_TEST(the_kept_save_of_each_version_plays_on),
        cmocka_unit_test(a_save_outlasts_new_images_and_reordered_rules),
        cmocka_unit_test(what_a_save_needs_and_the_game_has_lost_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
