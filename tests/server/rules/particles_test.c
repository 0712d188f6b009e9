// Emitter files and bursts, as the rules meet them.
#include "server/sim/node.h"
#include "shared/node/emitter.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static const char FIRE[] = "{\n\"texture\": \"ship\",\n\"birth_rate\": 60, \"size\": [2, 3.5]\n}\n";

typedef struct {
    Status status;
    Error error;
    Emitter emitter; // Of the first node.
} Outcome;

static Outcome start(const char *rules, const char *path, const void *bytes, size_t size) {
    char text[512];
    snprintf(text, sizeof text, "function game.start() %s end", rules);
    const ScratchPath folder = playing_write_game(text);
    scratch_write(&folder, "sheets/fire.json", "{\"frames\": {}, \"meta\": {}}");
    scratch_write(&folder, "notes.json", "// Not JSON at all.");
    scratch_write(&folder, "smoke.json", "{\"total\": 3}");
    scratch_write_bytes(&folder, path, bytes, size);
    Outcome outcome = {0};
    Game *game = NULL;
    Match *match = NULL;
    const MatchOptions options = match_default_options();
    outcome.status = game_load(folder.text, &game, &outcome.error);
    if (game) {
        outcome.status = match_create(game, &options, &match, &outcome.error);
    }
    if (match) {
        const Scene *scene = match_scene(match);
        const Appearance *first = node_appearance(scene, node_first_child(scene, SCENE_ROOT));
        assert_true(emitter_decode(first->declared[DECLARED_EMITTER], &outcome.emitter));
    }
    match_destroy(match);
    game_destroy(game);
    scratch_destroy(&folder);
    return outcome;
}

static void assert_is_fire(const char *path, const void *bytes, size_t size) {
    Outcome got = start("scene:add { emitter = 'fire' }", path, bytes, size);
    assert_ok(got.status, &got.error);
    assert_true(got.emitter.birth_rate == 60 && got.emitter.size[1] == 3.5F);
    assert_int_equal(got.emitter.frames.count, 1);
}

static void files_read_alike_however_they_were_saved(void **state) {
    (void)state;
    assert_is_fire("fire.json", FIRE, strlen(FIRE));
    const char *messy = "\xEF\xBB\xBF{\r\n\"version\": \"1\", \"texture\": \"ship\",\r\n"
                        "\"birth_rate\": \" 6e1 \", \"size\": [\"2\", \"3.5\"]\r\n}";
    assert_is_fire("My effects/FIRE.JSON", messy, strlen(messy));
    uint8_t wide[2 * sizeof FIRE] = {0xFF, 0xFE};
    for (size_t i = 0; FIRE[i]; i++) {
        wide[2 + 2 * i] = (uint8_t)FIRE[i];
    }
    assert_is_fire("fire.json", wide, sizeof wide);
}

static void overrides_change_only_their_keys_and_the_field_reads_as_written(void **state) {
    (void)state;
    Outcome got = start("local a = scene:add { emitter = { file = 'fire', birth_rate = 5,"
                        " textures = { 'coin1', 'coin2' } } }\n"
                        "assert(a:clone().emitter.file == 'fire')\n"
                        "assert(scene:add { emitter = 'smoke' }:clone().emitter == 'smoke')",
                        "fire.json", FIRE, strlen(FIRE));
    assert_ok(got.status, &got.error);
    assert_true(got.emitter.birth_rate == 5 && got.emitter.size[0] == 2);
    assert_int_equal(got.emitter.frames.count, 2);
}

static void mistakes_name_the_file_the_place_and_the_remedy(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"", "fire.json", "{\"lifetime\": 1,\n\"speed\": 2,\n}", "fire.json:3: "},
        {"", "fire.json", "{\"lifetime\": 1,\n\"lifetime\": 2}", "give each key once"},
        {"", "fire.json", "{\"lifetime\": \"1,5\"}", "fire.json: lifetime: give a finite number"},
        {"", "fire.json", "{\"lifetime\": 1, \"sped\": 2}", "did you mean \"speed\"?"},
        {"", "fire.json", "{\"lifetime\": 1, \"texture\": \"shp\"}", "fire.json: texture: "},
        {"", "fire.json", "{\"lifetime\": 1, \"target\": 3}", "fire.json: target: give one of"},
        {"", "fire.json", "{\"lifetime\": 1, \"file\": \"fire\"}", "no file can be named here"},
        {"", "fire.json", "{\"lifetime\": 1, \"version\": 2}", "use a newer Juggler"},
        {"", "a/Smoke.json", FIRE, "rename one of them"},
        {"scene:burst 'notes'", "fire.json", FIRE, "notes.json:1: "},
        {"scene:burst 'fx/smoke.json'", "fire.json", FIRE, "did you mean \"smoke\"?"},
        {"scene:burst 'waterfall'", "fire.json", FIRE, "put waterfall.json in the game's folder"},
        {"scene:burst 'fire'", "fire.json", FIRE, "burst: give a total"},
        {"scene:burst { total = 61, birth_rate = 1 }", "fire.json", FIRE, "raise birth_rate"},
        {"scene:burst { total = 1, player = 1 }", "fire.json", FIRE, "a player"},
        {"scene:burst()", "fire.json", FIRE, "the burst"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome got = start(cases[i][0], cases[i][1], cases[i][2], strlen(cases[i][2]));
        if (got.status == STATUS_OK || !strstr(got.error.message, cases[i][3])) {
            fail_msg("wanted \"%s\" in: %s", cases[i][3], got.error.message);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_read_alike_however_they_were_saved),
        cmocka_unit_test(overrides_change_only_their_keys_and_the_field_reads_as_written),
        cmocka_unit_test(mistakes_name_the_file_the_place_and_the_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
