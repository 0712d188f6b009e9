// Atlases and textures.json, as rules and the catalogue see them.
#include <stdlib.h>

#include "shared/content/catalog.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static const char *const FILES[] = {
    "Hero.ATLAS/walk10.svg", "Hero.ATLAS/Walk9.svg",    "Hero.ATLAS/deep/walk02.svg",
    "Hero.ATLAS/walk1.svg",  "Hero.ATLAS/walk1@2x.svg", "Hero.ATLAS/été 3.svg",
    "Hero.ATLAS/jump.svg",   "foe.atlas/bat.svg",       "walk10.svg"};

// Loads a game of those files and starts a match of it. The caller ends `playing`.
static Status start(Playing *playing, const char *rules, const char *settings, Error *error) {
    playing->folder = playing_write_game(rules);
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        scratch_write(&playing->folder, FILES[i], "<svg width='8' height='8'/>");
    }
    if (settings) {
        scratch_write(&playing->folder, "Textures.JSON", settings);
    }
    const Status status = game_load(playing->folder.text, &playing->game, error);
    return status == STATUS_OK
               ? match_create(playing->game, &(MatchOptions){.seed = 1}, &playing->match, error)
               : status;
}

static Playing *start_well(const char *rules, const char *settings) {
    Playing *playing = calloc(1, sizeof *playing);
    assert_that(playing);
    Error error;
    assert_ok(start(playing, rules, settings, &error), &error);
    return playing;
}

static void assert_refused(const char *rules, const char *settings, const char *part) {
    Playing *playing = calloc(1, sizeof *playing);
    assert_that(playing);
    Error error;
    assert_int_not_equal(start(playing, rules, settings, &error), STATUS_OK);
    playing_end(playing);
    assert_contains(error.message, part);
}

static void names_come_in_natural_order_and_make_an_animation(void **state) {
    (void)state;
    Playing *playing = start_well(
        "local WALK = atlas.names('hero', 'WALK')\n"
        "assert(table.concat(WALK, ' ') == 'walk1 walk02 Walk9 walk10')\n"
        "assert(table.concat(atlas.names('hero.atlas'), ',', 1, 3) == 'été 3,jump,walk1')\n"
        "function game.start() state.hero = scene:add {} state.foes = atlas.names('foe')\n"
        "  state.hero:run(action.animate(WALK, 0.1)) end\n"
        "function game.update() assert(#state.foes == 1)\n"
        "  if match.tick == 16 then assert(state.hero.texture == 'Walk9') end end",
        NULL);
    playing_advance(playing, 20);
    playing_hash(playing);
    playing_end(playing);
}

static void wrong_names_are_explained(void **state) {
    (void)state;
    assert_refused("atlas.names('heor')", NULL, "game.lua:1: there is no atlas \"heor\"; did you");
    assert_refused("atlas.names('')", NULL, "there is no atlas \"\"");
    assert_refused("atlas.names('hero', 'run')", NULL, "begins with \"run\"");
    assert_refused("atlas.name('hero')", NULL, "did you mean 'names'?");
}

static bool is_nearest(const Playing *playing, const char *name) {
    const Catalog *catalog = game_catalog(playing->game);
    return catalog_texture(catalog, catalog_find(catalog, name))->is_nearest;
}

static void filtering_goes_by_texture_then_atlas_then_game(void **state) {
    (void)state;
    Playing *playing = start_well("", "\xEF\xBB\xBF{ \"nearest\": [\"JUMP\"],\r\n\"filtering\": "
                                      "\"nearest\", \"linear\": [\"sky\", \"hero.atlas\"] }");
    assert_true(is_nearest(playing, "ship") && is_nearest(playing, "jump"));
    assert_false(is_nearest(playing, "sky") || is_nearest(playing, "walk10"));
    playing_end(playing);
    playing = start_well("", NULL);
    assert_false(is_nearest(playing, "ship"));
    playing_end(playing);
}

static void wrong_filtering_is_explained(void **state) {
    (void)state;
    assert_refused("", "{\n\"filtering\": }", "Textures.JSON:2: ");
    assert_refused("", "[]", "write an object");
    assert_refused("", "{\"filterng\": 1}", "did you mean 'filtering'?");
    assert_refused("", "{\"filtering\": true}", "must be \"linear\" or \"nearest\"");
    assert_refused("", "{\"nearest\": true}", "must be a list of names");
    assert_refused("", "{\"nearest\": [\"shp\"]}", "did you mean \"ship\"?");
    assert_refused("", "{\"nearest\": [\"sky\"], \"linear\": [\"sky\"]}", "listed twice");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_come_in_natural_order_and_make_an_animation),
        cmocka_unit_test(wrong_names_are_explained),
        cmocka_unit_test(filtering_goes_by_texture_then_atlas_then_game),
        cmocka_unit_test(wrong_filtering_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
