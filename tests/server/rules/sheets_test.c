// A sheet's tags and pivots, as rules see them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/sim/observe.h"
#include "shared/content/catalog.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

// Frame N is "hero N", and lasts N + 1 tenths of a second.
static void write_sheet(const ScratchPath *folder) {
    static const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0d\0\0\0d\x08\x06\0\0\0\0\0\0\0"
                              "\0\0\0\0IDAT\0\0\0\0\0\0\0\0IEND\xae\x42\x60\x82";
    scratch_write_bytes(folder, "hero.png", png, sizeof png - 1);
    char text[2048] = "{\"frames\":{";
    for (int i = 0; i < 8; i++) {
        snprintf(text + strlen(text), 160,
                 "%s\"hero %d.aseprite\":{\"frame\":{\"x\":0,\"y\":0,\"w\":8,\"h\":9},"
                 "\"pivot\":{\"x\":0.25,\"y\":1},\"duration\":%d}",
                 i ? "," : "", i, 100 * (i + 1));
    }
    snprintf(text + strlen(text), 512,
             "},\"meta\":{\"frameTags\":[{\"name\":\"Bounce\",\"from\":3,\"to\":7,\"direction\":"
             "\"pingpong\"},{\"name\":\"long\",\"from\":0,\"to\":7,\"repeat\":33}]}}");
    scratch_write(folder, "hero.json", text);
    scratch_write(folder, "pixi.json",
                  "{\"frames\":{\"p\":{\"frame\":{\"x\":0,\"y\":0,\"w\":8,\"h\":9}}},"
                  "\"animations\":{\"spin\":[\"p\",\"p\"]},\"meta\":{\"image\":\"hero.png\"}}");
}

static Playing *start(const char *rules) {
    Playing *playing = calloc(1, sizeof *playing);
    assert_that(playing);
    playing->folder = playing_write_game(rules);
    write_sheet(&playing->folder);
    Error error;
    assert_ok(game_load(playing->folder.text, &playing->game, &error), &error);
    assert_ok(match_create(playing->game, &(MatchOptions){.seed = 1}, &playing->match, &error),
              &error);
    return playing;
}

static void tag_is_one_flipbook_whose_frames_keep_their_durations(void **state) {
    (void)state;
    Playing *playing = start(
        "function game.start() scene:add {}:run(action.forever(action.animate('bounce'))) end");
    playing_advance(playing, 2);
    const Scene *scene = match_scene(playing->match);
    Flipbook book = {0};
    int found = 0;
    for (uint32_t slot = 0; slot < observe_slot_count(scene); slot++) {
        found += observe_appearance(scene, slot) && observe_flipbook(scene, slot, &book);
    }
    assert_int_equal(found, 1);
    assert_true(book.loops);
    assert_int_equal(book.count, 8);
    for (uint32_t i = 0; i < book.count; i++) {
        const char digit = "34567654"[i];
        assert_int_equal(catalog_texture(game_catalog(playing->game), book.textures[i])->name[5],
                         digit);
        assert_int_equal(book.shares[i], digit - '0' + 1);
    }
    playing_end(playing);
}

static void seconds_options_and_mistakes(void **state) {
    (void)state;
    playing_end(start("local function lasts(s, ...)\n"
                      "  assert(math.abs(action.animate(...).seconds - s) < 1e-6) end\n"
                      "local function fails(text, ...) local _, why = pcall(action.animate, ...)\n"
                      "  assert(why:find(text, 1, true), why) end\n"
                      "lasts(4.8, 'hero/Bounce') lasts(5.8, 'bounce', { delay = 1 })\n"
                      "lasts(5.8, 'bounce', nil, { delay = 1 }) lasts(2, 'bounce', 0.25)\n"
                      "lasts(3.6, 'hero') lasts(1, 'spin', 0.5)\n"
                      "assert(#atlas.names('hero') == 8)\n"
                      "fails('did you mean \"Bounce\"', 'bonce') fails('no duration', 'spin')\n"
                      "fails('264 frames', 'long')"));
}

static void pivot_is_the_anchor_unless_one_is_given(void **state) {
    (void)state;
    Playing *playing =
        start("function game.start() local node = scene:add { texture = 'hero 0' }\n"
              "  assert(node.anchor.x == 0.25 and node.anchor.y == 0 and node.height == 9)\n"
              "  node = scene:add { texture = 'hero 0', anchor = { 0.5, 0.5 } }\n"
              "  node.texture = 'hero 1'\n"
              "  assert(node.anchor.y == 0.5 and node:clone().anchor.y == 0.5) end");
    playing_advance(playing, 1);
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tag_is_one_flipbook_whose_frames_keep_their_durations),
        cmocka_unit_test(seconds_options_and_mistakes),
        cmocka_unit_test(pivot_is_the_anchor_unless_one_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
