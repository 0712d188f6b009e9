// The rules of games/spaceship, seen through a match with no network.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/match/match.h"
#include "server/sim/events.h"
#include "server/sim/node.h"
#include "server/sim/observe.h"
#include "shared/content/catalog.h"
#include "tests/support/testing.h"

enum { SECOND = 60, WIDTH = 1280, HEIGHT = 720, SEATS = 8 };

typedef struct {
    Game *game;
    Match *match;
    Scene *scene;
} Flight;

static int set_up(void **state) {
    Flight *flight = calloc(1, sizeof *flight);
    assert_that(flight);
    *state = flight;
    Error error;
    const MatchOptions options = match_default_options();
    assert_ok(game_load("games/spaceship", &flight->game, &error), &error);
    assert_ok(match_create(flight->game, &options, &flight->match, &error), &error);
    flight->scene = match_scene(flight->match);
    return 0;
}

static int tear_down(void **state) {
    Flight *flight = *state;
    match_destroy(flight->match);
    game_destroy(flight->game);
    free(flight);
    return 0;
}

static void advance(Flight *flight, int ticks) {
    Error error;
    for (int i = 0; i < ticks; i++) {
        assert_ok(match_tick(flight->match, &error), &error);
    }
}

static uint32_t join(Flight *flight, const char *name, bool is_bot) {
    Error error;
    uint32_t player;
    assert_ok(match_join(flight->match, name, is_bot, &player, &error), &error);
    advance(flight, 1);
    return player;
}

static NodeId find(const Flight *flight, NodeId top, const char *name, int skip) {
    NodeId node = node_find(flight->scene, top, name, 0);
    while (node && skip--) {
        node = node_find(flight->scene, top, name, node);
    }
    return node;
}

static float number(const Flight *flight, NodeId node, NumberField field) {
    assert_that(node_exists(flight->scene, node));
    return node_appearance(flight->scene, node)->numbers[field];
}

// Whether a node of that name, below `top`, shows exactly this.
static bool shows(const Flight *flight, NodeId top, const char *name, const char *text) {
    for (NodeId node = 0; (node = node_find(flight->scene, top, name, node));) {
        const Blob *blob = node_appearance(flight->scene, node)->declared[DECLARED_TEXT];
        const size_t size = strlen(text); // A short msgpack string has one byte before it.
        if (blob && blob->size == 1 + size && memcmp(blob->bytes + 1, text, size) == 0) {
            return true;
        }
    }
    return false;
}

static void place(Flight *flight, NodeId node, double x, double y) {
    Error error;
    assert_ok(node_teleport(flight->scene, node, x, y, &error), &error);
}

// Waits, out of the way, for a coin to be well in view, then puts the ships on it for one tick.
static NodeId touch_a_coin(Flight *flight, int ship_count) {
    NodeId coin = 0;
    while (!coin || number(flight, coin, NUMBER_X) > WIDTH - 100) {
        advance(flight, 1);
        coin = find(flight, SCENE_ROOT, "coin", 0);
        coin = coin && number(flight, coin, NUMBER_ALPHA) == 1 ? coin : 0;
    }
    for (int i = 0; i < ship_count; i++) {
        place(flight, find(flight, SCENE_ROOT, "ship", i),
              number(flight, coin, NUMBER_X) + (i ? 30 : -38), number(flight, coin, NUMBER_Y));
    }
    advance(flight, 1);
    for (int i = 0; i < ship_count; i++) {
        place(flight, find(flight, SCENE_ROOT, "ship", i), 100, 100 + 100 * i);
    }
    return coin;
}

static void the_sky_and_the_mist_scroll_at_their_speeds(void **state) {
    Flight *flight = *state;
    assert_near(node_scroll(flight->scene, find(flight, SCENE_ROOT, "sky", 0)).x, -20, 0);
    assert_near(node_scroll(flight->scene, find(flight, SCENE_ROOT, "mist", 0)).x, -100, 0);
}

static void a_coin_comes_each_second_and_crosses_in_five(void **state) {
    Flight *flight = *state;
    advance(flight, SECOND - 1);
    assert_int_equal(find(flight, SCENE_ROOT, "coin", 0), 0);
    advance(flight, 1);
    const NodeId coin = find(flight, SCENE_ROOT, "coin", 0);
    assert_true(number(flight, coin, NUMBER_X) - number(flight, coin, NUMBER_WIDTH) / 2 > WIDTH);

    advance(flight, 5 * SECOND / 2);
    assert_near(number(flight, coin, NUMBER_X), WIDTH / 2.0, 0.01);
    advance(flight, 5 * SECOND / 2 - 1);
    assert_true(number(flight, coin, NUMBER_X) + number(flight, coin, NUMBER_WIDTH) / 2 < 0);
    assert_int_not_equal(find(flight, SCENE_ROOT, "coin", 4), 0);
    assert_int_equal(find(flight, SCENE_ROOT, "coin", 5), 0);
    assert_true(number(flight, coin, NUMBER_Y) !=
                number(flight, find(flight, SCENE_ROOT, "coin", 1), NUMBER_Y));
    advance(flight, 1);
    assert_false(node_exists(flight->scene, coin));
}

static void a_coin_spins_through_six_frames_of_a_fifth_of_a_second(void **state) {
    Flight *flight = *state;
    advance(flight, SECOND + 1);
    const NodeId coin = find(flight, SCENE_ROOT, "coin", 0);
    const uint32_t first = catalog_find(game_catalog(flight->game), "coin1");
    for (int frame = 0; frame < 14; frame++) {
        assert_int_equal(node_appearance(flight->scene, coin)->words[WORD_TEXTURE],
                         first + frame % 6);
        advance(flight, SECOND / 5);
    }
}

static void a_touch_swells_the_ship_while_the_coin_fades_away(void **state) {
    Flight *flight = *state;
    join(flight, "Comet", false);
    const NodeId hull = find(flight, SCENE_ROOT, "hull", 0), coin = touch_a_coin(flight, 1);
    assert_true(shows(flight, SCENE_HUD, "score", "1"));
    int bursts = 0;
    Event event;
    for (PlayerId audience; events_take(flight->scene, &event, &audience);) {
        bursts += event.kind == EVENT_BURST && event.node == coin;
        blob_release(event.payload);
    }
    assert_int_equal(bursts, 1);

    advance(flight, SECOND / 5);
    assert_near(number(flight, hull, NUMBER_SCALE_X), 1.4, 1e-5);
    assert_near(number(flight, coin, NUMBER_SCALE_X), 0.6, 1e-5);
    assert_near(number(flight, coin, NUMBER_ALPHA), 0.5, 1e-5);
    advance(flight, SECOND / 5 - 1);
    assert_true(node_exists(flight->scene, coin));
    advance(flight, 1);
    assert_near(number(flight, hull, NUMBER_SCALE_X), 1, 0);
    assert_false(node_exists(flight->scene, coin));
}

static void a_coin_that_two_ships_touch_counts_once(void **state) {
    Flight *flight = *state;
    join(flight, "Comet", false);
    join(flight, "Nova", false);
    touch_a_coin(flight, 2);
    assert_true(shows(flight, SCENE_HUD, "score", "1"));
    assert_true(shows(flight, SCENE_HUD, "score", "0"));
}

static void ten_coins_win_and_the_next_round_starts_from_nothing(void **state) {
    Flight *flight = *state;
    join(flight, "Éclair the Long", false);
    for (int i = 0; i < 9; i++) {
        touch_a_coin(flight, 1);
    }
    assert_int_equal(find(flight, SCENE_ROOT, "banner", 0), 0);

    touch_a_coin(flight, 1);
    const uint32_t won = match_current_tick(flight->match);

    assert_true(shows(flight, SCENE_ROOT, "headline", "Éclair th… wins!"));
    touch_a_coin(flight, 1);
    advance(flight, (int)(won + 4 * SECOND - 1 - match_current_tick(flight->match)));
    assert_true(shows(flight, SCENE_HUD, "score", "10"));
    advance(flight, 1);
    assert_true(shows(flight, SCENE_ROOT, "headline", "Round 2"));
    assert_true(shows(flight, SCENE_HUD, "score", "0"));
    assert_true(shows(flight, SCENE_HUD, "wins", "★"));
}

static void ships_push_each_other_and_stay_in_view(void **state) {
    Flight *flight = *state;
    const uint32_t pusher = join(flight, "Comet", false);
    join(flight, "Nova", false);
    const NodeId first = find(flight, SCENE_ROOT, "ship", 0);
    const NodeId second = find(flight, SCENE_ROOT, "ship", 1);
    const float start = number(flight, second, NUMBER_Y);
    match_set_input(flight->match, pusher, &(InputFrame){.sticks = {{0, -INPUT_STICK_FULL}}});
    advance(flight, SECOND);
    assert_true(number(flight, second, NUMBER_Y) < start - 20);
    assert_true(number(flight, first, NUMBER_Y) > number(flight, second, NUMBER_Y) + 50);

    for (int8_t way = -1; way <= 1; way += 2) {
        const int8_t push = (int8_t)(way * INPUT_STICK_FULL);
        match_set_input(flight->match, pusher, &(InputFrame){.sticks = {{push, push}}});
        advance(flight, 8 * SECOND);
        assert_near(number(flight, first, NUMBER_X), WIDTH / 2.0 + way * 580, 20);
        assert_in_range(number(flight, first, NUMBER_Y), 50, HEIGHT - 90);
    }
}

static uint32_t paint_of(const Flight *flight, int ship) {
    const NodeId paint = node_first_child(flight->scene, find(flight, SCENE_ROOT, "hull", ship));
    uint32_t rgb = 0;
    for (int field = NUMBER_RED; field <= NUMBER_BLUE; field++) {
        rgb = rgb << 8 | (uint32_t)lroundf(255 * number(flight, paint, field));
    }
    return rgb;
}

static void colours_stay_distinct_as_players_come_and_go(void **state) {
    Flight *flight = *state;
    for (int i = 0; i < SEATS; i++) {
        join(flight, "Pilot", i % 2);
    }
    const uint32_t nodes = match_node_count(flight->match);
    match_leave(flight->match, 3);
    join(flight, "Late", false);

    assert_int_equal(match_node_count(flight->match), nodes);
    for (int i = 0; i < SEATS; i++) {
        for (int j = 0; j < i; j++) {
            assert_int_not_equal(paint_of(flight, i), paint_of(flight, j));
        }
    }
}

static void each_person_alone_is_sent_a_marker_over_their_ship(void **state) {
    Flight *flight = *state;
    join(flight, "Bot", true);
    const uint32_t person = join(flight, "Comet", false);
    match_set_input(flight->match, person, &(InputFrame){.sticks = {{90, 30}}});
    advance(flight, SECOND / 2);

    const NodeId ship = find(flight, SCENE_ROOT, "ship", 1);
    int markers = 0;
    for (uint32_t slot = 0; slot < observe_slot_count(flight->scene); slot++) {
        const Appearance *node = observe_appearance(flight->scene, slot);
        const char *name = node ? node_name(flight->scene, node->words[WORD_ID]) : NULL;
        if (name && strcmp(name, "marker") == 0) {
            markers++;
            assert_int_equal(observe_audience(flight->scene, slot), person);
            assert_near(node->numbers[NUMBER_X], number(flight, ship, NUMBER_X), 0);
        }
    }
    assert_int_equal(markers, 1);
}

// Ten of at most twenty coins: a bot that flew at random would not come near.
static void a_lone_bot_wins_a_round_in_twenty_seconds(void **state) {
    Flight *flight = *state;
    join(flight, "Bot", true);
    advance(flight, 20 * SECOND);
    assert_true(shows(flight, SCENE_HUD, "wins", "★"));
}

static void a_long_match_of_bots_piles_nothing_up_and_can_be_saved(void **state) {
    Flight *flight = *state;
    for (int i = 0; i < SEATS; i++) {
        join(flight, "Bot", true);
    }
    const uint32_t nodes = match_node_count(flight->match);
    advance(flight, 120 * SECOND);

    assert_true(shows(flight, SCENE_HUD, "wins", "★"));
    assert_true(match_node_count(flight->match) <= nodes + 10);
    Error error;
    uint64_t hash;
    assert_ok(match_hash(flight->match, &hash, &error), &error);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_sky_and_the_mist_scroll_at_their_speeds),
        TEST(a_coin_comes_each_second_and_crosses_in_five),
        TEST(a_coin_spins_through_six_frames_of_a_fifth_of_a_second),
        TEST(a_touch_swells_the_ship_while_the_coin_fades_away),
        TEST(a_coin_that_two_ships_touch_counts_once),
        TEST(ten_coins_win_and_the_next_round_starts_from_nothing),
        TEST(ships_push_each_other_and_stay_in_view),
        TEST(colours_stay_distinct_as_players_come_and_go),
        TEST(each_person_alone_is_sent_a_marker_over_their_ship),
        TEST(a_lone_bot_wins_a_round_in_twenty_seconds),
        TEST(a_long_match_of_bots_piles_nothing_up_and_can_be_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
