// The benchmarks' figures mean something only while games/arena is the workload that they state.
#include <math.h>

#include "server/match/match.h"
#include "server/sim/node.h"
#include "tests/support/testing.h"

enum { PIECES = 120, PLAYERS = 8, SECOND = 60 };

static Vec2 place_of(const Scene *scene, NodeId node) {
    const float *numbers = node_appearance(scene, node)->numbers;
    return (Vec2){numbers[NUMBER_X], numbers[NUMBER_Y]};
}

// Checks that all are there and inside, and returns their mean speed over one more tick.
static double tick_and_measure(Match *match, const char *name, int expected) {
    const Scene *scene = match_scene(match);
    Vec2 before[PIECES];
    int count = 0;
    for (NodeId node = 0; (node = node_find(scene, SCENE_ROOT, name, node)); count++) {
        assert_that(count < expected);
        before[count] = place_of(scene, node);
        assert_near(before[count].x, 800, 800);
        assert_near(before[count].y, 450, 450);
    }
    assert_that(count == expected);
    Error error;
    assert_ok(match_tick(match, &error), &error);
    double sum = 0;
    NodeId node = 0;
    for (int i = 0; i < count; i++) {
        node = node_find(scene, SCENE_ROOT, name, node);
        sum += vec2_length(vec2_subtract(place_of(scene, node), before[i])) * SECOND;
    }
    return sum / count;
}

static void everything_keeps_moving_inside_the_walls(void **state) {
    (void)state;
    Error error;
    Game *game;
    Match *match;
    const MatchOptions options = match_default_options();
    assert_ok(game_load("games/arena", &game, &error), &error);
    assert_ok(match_create(game, &options, &match, &error), &error);
    assert_near(tick_and_measure(match, "piece", PIECES), 125, 15);
    for (int i = 0; i < PLAYERS; i++) {
        uint32_t player;
        assert_ok(match_join(match, "Bot", true, &player, &error), &error);
    }
    for (int i = 0; i < 60 * SECOND; i++) {
        assert_ok(match_tick(match, &error), &error);
    }

    assert_in_range(tick_and_measure(match, "piece", PIECES), 50, 200);
    assert_in_range(tick_and_measure(match, "puck", PLAYERS), 20, 201);
    match_destroy(match);
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(everything_keeps_moving_inside_the_walls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
