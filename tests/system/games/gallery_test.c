// The rules of games/gallery, seen through a match with no network.
#include <stdlib.h>
#include <string.h>

#include "server/match/match.h"
#include "server/sim/node.h"
#include "server/sim/observe.h"
#include "tests/support/testing.h"

enum { SECOND = 60, TOUR_SECONDS = 3 };

static const char *const TITLES[] = {"Atlases and flip-books",
                                     "Pixel art and density",
                                     "Sprites",
                                     "Shapes",
                                     "Text",
                                     "Camera",
                                     "Parallax",
                                     "Stacks",
                                     "Filters",
                                     "Transitions",
                                     "Particles",
                                     "Bursts",
                                     "Sound",
                                     "Interface",
                                     "Easings",
                                     "Physics and joints",
                                     "Steering"};
enum { PAGES = sizeof TITLES / sizeof *TITLES };

typedef struct {
    Game *game;
    Match *match;
    Scene *scene;
    uint32_t visitor;
} Visit;

static void advance(Visit *visit, int ticks) {
    Error error;
    for (int i = 0; i < ticks; i++) {
        assert_ok(match_tick(visit->match, &error), &error);
    }
}

static int set_up(void **state) {
    Visit *visit = calloc(1, sizeof *visit);
    assert_that(visit);
    *state = visit;
    Error error;
    const MatchOptions options = match_default_options();
    assert_ok(game_load("games/gallery", &visit->game, &error), &error);
    assert_ok(match_create(visit->game, &options, &visit->match, &error), &error);
    assert_ok(match_join(visit->match, "Visitor", false, &visit->visitor, &error), &error);
    visit->scene = match_scene(visit->match);
    advance(visit, 1);
    return 0;
}

static int tear_down(void **state) {
    Visit *visit = *state;
    match_destroy(visit->match);
    game_destroy(visit->game);
    free(visit);
    return 0;
}

static NodeId find(const Visit *visit, NodeId top, const char *name) {
    const NodeId node = node_find(visit->scene, top, name, 0);
    assert_that(node);
    return node;
}

static bool is_open(const Visit *visit, const char *title) {
    const NodeId node = find(visit, SCENE_HUD, "title");
    const Blob *blob = node_appearance(visit->scene, node)->declared[DECLARED_TEXT];
    const size_t size = strlen(title); // A short msgpack string has one byte before it.
    return blob && blob->size == 1 + size && memcmp(blob->bytes + 1, title, size) == 0;
}

static void tap(Visit *visit, NodeId node) {
    const Gesture gesture = {.kind = GESTURE_TAP, .node = node};
    assert_true(match_add_gesture(visit->match, visit->visitor, &gesture));
    advance(visit, 1);
}

static void press(Visit *visit, const char *button) {
    tap(visit, find(visit, SCENE_HUD, button));
}

static void the_arrows_go_round_every_page_both_ways(void **state) {
    Visit *visit = *state;
    for (int i = 1; i <= PAGES; i++) {
        press(visit, "next");
        assert_true(is_open(visit, TITLES[i % PAGES]));
    }
    for (int i = PAGES - 1; i >= 0; i--) {
        press(visit, "previous");
        assert_true(is_open(visit, TITLES[i]));
    }
}

static void taps_double_the_layers_speed_and_then_reverse_it(void **state) {
    static const char *const LAYERS[] = {"sky", "bushes", "trees", "grass"};
    static const double SPEEDS[] = {5, 10, 20, 40, 80, -80, 5, 10};
    Visit *visit = *state;
    for (int i = 0; i < PAGES && !is_open(visit, "Parallax"); i++) {
        press(visit, "next");
    }
    for (size_t step = 0; step < sizeof SPEEDS / sizeof *SPEEDS; step++) {
        for (int i = 0; i < 4; i++) {
            const Vec2 scroll = node_scroll(visit->scene, find(visit, SCENE_ROOT, LAYERS[i]));
            assert_near(scroll.x, -i * SPEEDS[step], 0);
            assert_near(scroll.y, 0, 0);
        }
        tap(visit, SCENE_ROOT);
    }
}

static void assert_restores(Visit *visit) {
    Error error;
    Writer writer = writer_growing(MATCH_ENCODING_BYTES_MAX);
    assert_ok(match_encode(visit->match, &writer, &error), &error);
    const MatchOptions options = match_default_options();
    Match *copy;
    assert_ok(match_restore(visit->game, &options, writer.bytes, writer.size, &copy, &error),
              &error);
    uint64_t expected, restored;
    assert_ok(match_hash(visit->match, &expected, &error), &error);
    assert_ok(match_hash(copy, &restored, &error), &error);
    assert_int_equal(restored, expected);
    match_destroy(copy);
    free(writer.bytes);
}

static void a_bot_shows_each_page_for_three_seconds_and_each_can_be_saved(void **state) {
    Visit *visit = *state;
    Error error;
    uint32_t bot;
    assert_ok(match_join(visit->match, "Guide", true, &bot, &error), &error);
    advance(visit, 2 * SECOND);
    for (int i = 0; i <= PAGES; i++) {
        assert_true(is_open(visit, TITLES[i % PAGES]));
        assert_restores(visit);
        advance(visit, TOUR_SECONDS * SECOND);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_arrows_go_round_every_page_both_ways, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(taps_double_the_layers_speed_and_then_reverse_it, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(
            a_bot_shows_each_page_for_three_seconds_and_each_can_be_saved, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
