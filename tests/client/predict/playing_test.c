// Prediction from end to end: a server and a client on the virtual network.
#include <math.h>

#include "client/predict/placing.h"
#include "shared/base/random.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

static const NetworkConditions POOR = {
    .round_trip_seconds = 0.15, .jitter_seconds = 0.03, .loss = 0.05};
static const NetworkConditions FAR = {.round_trip_seconds = 0.15};

enum { JUMP = 1, HERO_Z = 7, LIFT_Z = 8 };

typedef struct {
    Venue *venue;
    Connection *connection;
    Random random;
} Play;

typedef struct {
    const char *start; // Lua, as are the next three.
    const char *hero;  // Fields of the node.
    const char *drive;
    const char *update; // It has `hero` and `player`.
    const char *map;
    NetworkConditions conditions;
} Scenario;

static PredictionPose find(const Picture *picture, float z) {
    for (uint32_t i = 0; i < picture->count; i++) {
        if (picture->nodes[i]->appearance.numbers[NUMBER_Z] == z) {
            const ReplaySpace space = placing_space(picture, i);
            return (PredictionPose){space.transform.origin, space.rotation};
        }
    }
    return (PredictionPose){{NAN, NAN}, NAN};
}

static Vec2 step(Play *play) {
    venue_step(play->venue);
    const Picture picture = connection_sample(play->connection);
    return find(&picture, HERO_Z).position;
}

static Vec2 run(Play *play, double seconds) {
    Vec2 place = {0, 0};
    for (int i = 0; i < seconds * VENUE_STEPS_PER_SECOND; i++) {
        place = step(play);
    }
    return place;
}

static Vec2 mirrored(Play *play) {
    const Picture picture =
        mirror_sample(connection_mirror(play->connection), connection_tick(play->connection));
    return find(&picture, HERO_Z).position;
}

static void hold(Play *play, int8_t x, int8_t y, uint32_t buttons) {
    connection_set_input(play->connection, &(InputFrame){.sticks = {{x, y}}, .buttons = buttons});
}

static PredictorStats stats_of(const Play *play) {
    return connection_stats(play->connection).prediction;
}

static Play begin(void **state, Scenario scenario) {
    char rules[4096];
    snprintf(
        rules, sizeof rules,
        "game.inputs = { move = { stick = 'left' }, jump = { button = 'space' } } game.pointer = "
        "true\n"
        "function game.start() %s end\n"
        "function game.join(player)\n"
        "  player.data.hero = (state.parent or scene):add { z = 7, width = 20, height = 20, %s }\n"
        "  player:drive(player.data.hero, { %s })\n"
        "  player:follow(player.data.hero)\n"
        "end\n"
        "function game.update()\n"
        "  for _, player in ipairs(match:players()) do local hero = player.data.hero %s end\n"
        "end\n",
        scenario.start ? scenario.start : "", scenario.hero ? scenario.hero : "", scenario.drive,
        scenario.update ? scenario.update : "");
    Play play = {.venue = venue_open(state, (VenueOptions){.tally = rules, .map = scenario.map}),
                 .random = {5}};
    network_set_conditions(play.venue->network, scenario.conditions);
    play.connection = venue_join(play.venue, (ConnectionOptions){.game = "tally"})->connection;
    run(&play, 2);
    if (stats_of(&play).node == 0) {
        fflush(play.venue->log.file);
        fail_msg("nothing is predicted; the server's log is: %s", play.venue->log_text);
    }
    return play;
}

// The controls change about five times a second. Gives the share of states that needed correcting.
static double play_restlessly(Play *play, double seconds) {
    const PredictorStats before = stats_of(play);
    for (int i = 0; i < seconds * VENUE_STEPS_PER_SECOND; i++) {
        if (random_below(&play->random, 24) == 0) {
            InputFrame frame = {.buttons = (uint32_t)random_below(&play->random, 2)};
            for (int axis = 0; axis < 2; axis++) {
                frame.sticks[0][axis] = (int8_t)(127 * ((int)random_below(&play->random, 3) - 1));
                frame.pointer[axis] = (int32_t)random_below(&play->random, 600);
            }
            connection_set_input(play->connection, &frame);
        }
        step(play);
    }
    const PredictorStats after = stats_of(play);
    const uint64_t checks = after.checks - before.checks;
    const uint64_t corrections = after.corrections - before.corrections;
    print_message("%d corrections in %d states\n", (int)corrections, (int)checks);
    assert_true((double)checks > 4.5 * seconds);
    assert_int_equal(after.bad_messages, 0);
    return (double)corrections / (double)checks;
}

static void press_moves_the_node_in_the_next_picture(void **state) {
    Play play = begin(state, (Scenario){.hero = "body = { circle = 10 }",
                                        .drive = "kind = 'top_down'",
                                        .conditions = POOR});
    for (int round = 0; round < 8; round++) {
        const Vec2 rest = run(&play, 1.5 + round / 120.0); // At every phase of a tick.
        assert_near(vec2_length(vec2_subtract(rest, mirrored(&play))), 0, 0.2);
        hold(&play, 127, 0, 0);
        assert_near(step(&play).x - rest.x, 300.0 / VENUE_STEPS_PER_SECOND, 0.6);
        run(&play, 0.1);
        assert_near(mirrored(&play).x, rest.x, 0.2);
        hold(&play, 0, 0, 0);
    }
}

static void expect_few_corrections(void **state, Scenario scenario) {
    scenario.conditions = POOR;
    Play play = begin(state, scenario);
    assert_true(play_restlessly(&play, 30) < 0.01);
    const double seconds = connection_stats(play.connection).input_seconds;
    print_message("input is confirmed after %.0f ms\n", seconds * 1000);
    assert_true(seconds < 0.4);
}

static void top_down_needs_few_corrections(void **state) {
    expect_few_corrections(
        state, (Scenario){.hero = "body = { circle = 10 }", .drive = "kind = 'top_down'"});
}

static void thrust_needs_few_corrections(void **state) {
    expect_few_corrections(
        state,
        (Scenario){.hero =
                       "body = { polygon = { -8, -8, 12, 0, -8, 8, -2, 0 }, linear_damping = 0.3 }",
                   .drive = "kind = 'thrust', thrust = 'jump'"});
}

static void pointer_in_a_turned_parent_needs_few_corrections(void **state) {
    expect_few_corrections(
        state,
        (Scenario){.start = "state.parent = scene:add { x = 40, rotation = 1, scale_x = -2 }",
                   .drive = "kind = 'toward_pointer', acceleration = 900, turn_speed = 3"});
}

static void walls_need_few_corrections(void **state) {
    expect_few_corrections(
        state,
        (Scenario){
            .start =
                "scene:add { body = { loop = { -150, -150, 150, -150, 150, 150, -150, 150 } } }\n"
                "scene:add { x = 70, rotation = 0.5, body = { rect = { 40, 90 }, dynamic = false } "
                "}\n"
                "scene:add { x = -70, body = { circle = 30, dynamic = false } }",
            .hero = "body = { circle = 10 }",
            .drive = "kind = 'top_down'"});
}

static void platformer_on_a_map_needs_few_corrections(void **state) {
    expect_few_corrections(
        state,
        (Scenario){.map =
                       "<map orientation='orthogonal' width='12' height='6' tilewidth='40' "
                       "tileheight='40'>"
                       "<tileset firstgid='1' name='t' tilewidth='40' tileheight='40' "
                       "tilecount='1' columns='0'><tile id='0'/></tileset>"
                       "<layer name='Ground' width='12' height='6'><properties><property "
                       "name='solid' value='true'/></properties><data encoding='csv'>"
                       "1,1,1,1,1,1,1,1,1,1,1,1, 1,0,0,0,0,0,0,0,0,0,0,1, 1,0,0,0,0,0,0,0,0,0,0,1,"
                       "1,0,0,0,0,0,0,0,0,0,1,1, 1,0,0,0,0,0,0,1,0,1,1,1, "
                       "1,1,1,1,1,1,1,1,1,1,1,1</data></layer>"
                       "<objectgroup><object id='1' x='40' y='200'><polygon points='0,0 80,0 "
                       "0,-50'/></object>"
                       "<object id='2' x='170' y='140' width='80' height='8'><properties><property "
                       "name='one_way' value='true'/></properties></object>"
                       "</objectgroup></map>",
                   .start = "scene.gravity = { 0, -1800 } scene:load_map('level')",
                   .hero = "x = 150, y = 80, body = { rect = { 20, 30 } }",
                   .drive = "kind = 'platformer', jump = 'jump'",
                   .update = "assert(hero.y > 40)"});
}

static void crowded_surroundings_are_cut_down_to_the_nearest(void **state) {
    Play play = begin(
        state,
        (Scenario){.start = "for i = 0, 899 do scene:add { x = 100.5 + i // 30 * 10, y = i % 30 * "
                            "10 - 150, body = { rect = { 10, 10 }, dynamic = false } } end",
                   .hero = "body = { circle = 10 }",
                   .drive = "kind = 'top_down'",
                   .conditions = POOR});
    hold(&play, 127, 0, 0);
    for (int i = 0; i < VENUE_STEPS_PER_SECOND; i++) {
        assert_true(step(&play).x < 86.5F);
    }
    assert_near(step(&play).x, 85.5, 0.5);
}

static void hidden_wall_is_not_told_of(void **state) {
    Play play = begin(state, (Scenario){.start = "scene:add { x = 100, body = { rect = { 20, 200 "
                                                 "}, dynamic = false } }.visible_to = {}",
                                        .hero = "body = { circle = 10 }",
                                        .drive = "kind = 'top_down'",
                                        .conditions = FAR});
    hold(&play, 127, 0, 0);
    assert_true(run(&play, 1).x > 100);
    assert_near(mirrored(&play).x, 80, 0.5);
}

static void rider_is_drawn_on_its_platform(void **state) {
    Play play = begin(
        state, (Scenario){.start = "scene.gravity = { 0, -1800 }\n"
                                   "scene:add { z = 8, width = 200, height = 10, body = { rect = { "
                                   "200, 10 }, dynamic = false } }"
                                   ":run(action.sequence { action.wait(2.5), action.move_by(300, "
                                   "100, 2), action.move_by(-300, -100, 2) })",
                          .hero = "y = 21, body = { rect = { 20, 30 } }",
                          .drive = "kind = 'platformer', jump = 'jump'",
                          .conditions = POOR});
    float worst = 0;
    for (int i = 0; i < 5 * VENUE_STEPS_PER_SECOND; i++) {
        venue_step(play.venue);
        const Picture picture = connection_sample(play.connection);
        const Vec2 gap =
            vec2_subtract(find(&picture, HERO_Z).position, find(&picture, LIFT_Z).position);
        worst = fmaxf(worst, vec2_length(vec2_subtract(gap, (Vec2){0, 20})));
    }
    print_message("at worst %.2f points off\n", (double)worst);
    assert_true(worst < 6);
    assert_true(stats_of(&play).checks > 33);
}

static void figure_stands_on_a_dynamic_crate(void **state) {
    Play play = begin(
        state,
        (Scenario){
            .start =
                "scene.gravity = { 0, -1800 } scene:add { body = { edge = { -200, 0, 200, 0 } } }\n"
                "scene:add { y = 30, body = { rect = { 60, 60 } } }",
            .hero = "y = 80, body = { rect = { 20, 30 } }",
            .drive = "kind = 'platformer', jump = 'jump'",
            .conditions = FAR});
    assert_near(run(&play, 0.5).y, 75, 1);
    hold(&play, 0, 0, JUMP);
    for (int i = 0; i < 2 * VENUE_STEPS_PER_SECOND; i++) {
        assert_true(step(&play).y > 72);
    }
}

static void figure_is_not_drawn_falling_through_a_swaying_bridge(void **state) {
    Play play = begin(
        state,
        (Scenario){
            .start = "scene.gravity = { 0, -1800 }\n"
                     "local last\n"
                     "for x = -160, 160, 32 do\n"
                     "  local plank = scene:add { x = x, body = { rect = { 32, 12 } } }\n"
                     "  scene:joint { kind = 'pin', a = plank, b = last, anchor = { x - 16, 0 } }\n"
                     "  last = plank\n"
                     "end\n"
                     "scene:joint { kind = 'spring', a = last, anchor_a = { 176, 0 }, "
                     "anchor_b = { 200, 0 }, frequency = 20 }",
            .hero = "y = 25, body = { rect = { 20, 30 } }",
            .drive = "kind = 'platformer', jump = 'jump', speed = 120",
            .conditions = FAR});
    float lowest = 0, lowest_in_truth = 0;
    for (int leg = 0; leg < 8; leg++) {
        hold(&play, leg % 4 == 0 || leg % 4 == 3 ? 127 : -127, 0, leg % 2 ? 0 : JUMP);
        for (int i = 0; i < VENUE_STEPS_PER_SECOND * 3 / 4; i++) {
            lowest = fminf(lowest, step(&play).y);
            lowest_in_truth = fminf(lowest_in_truth, mirrored(&play).y);
        }
    }
    print_message("drawn down to %.0f, truly %.0f\n", (double)lowest, (double)lowest_in_truth);
    assert_true(lowest_in_truth > -150);
    assert_true(lowest > lowest_in_truth - 30);
}

static void shove_is_blended_in(void **state) {
    Play play =
        begin(state, (Scenario){.drive = "kind = 'top_down'",
                                .update = "if player:pressed('jump') then hero.x = hero.x + 60 end",
                                .conditions = FAR});
    hold(&play, 0, 0, JUMP);
    Vec2 last = {0, 0};
    for (int i = 0; i < VENUE_STEPS_PER_SECOND; i++) {
        const Vec2 place = step(&play);
        assert_true(place.x >= last.x && place.x < last.x + 6);
        last = place;
    }
    assert_near(last.x, 60, 0.2);
    assert_int_equal(stats_of(&play).corrections, 1);
}

static void teleport_is_never_drawn_in_between(void **state) {
    Play play =
        begin(state, (Scenario){.drive = "kind = 'top_down'",
                                .update = "if player:pressed('jump') then hero:teleport(60, 0) end",
                                .conditions = POOR});
    hold(&play, 0, 0, JUMP);
    float last = 0;
    for (int i = 0; i < VENUE_STEPS_PER_SECOND; i++) {
        const float x = step(&play).x;
        assert_true(x == last || x == 60);
        last = x;
    }
    assert_near(last, 60, 0);
}

static void node_that_is_let_go_returns_smoothly_to_the_mirror(void **state) {
    Play play = begin(state, (Scenario){.drive = "kind = 'top_down'",
                                        .update = "if hero.x > 200 then player:drive() end",
                                        .conditions = FAR});
    hold(&play, 127, 0, 0);
    Vec2 last = {0, 0};
    for (int i = 0; i < 3 * VENUE_STEPS_PER_SECOND; i++) {
        const Vec2 place = step(&play);
        assert_near(place.x, last.x, 8);
        last = place;
    }
    assert_int_equal(stats_of(&play).node, 0);
    assert_near(last.x, mirrored(&play).x, 0);
}

static void prediction_recovers_from_a_freeze_and_from_heavy_loss(void **state) {
    Play play = begin(state, (Scenario){.hero = "body = { circle = 10 }",
                                        .drive = "kind = 'top_down'",
                                        .conditions = POOR});
    for (int round = 0; round < 2; round++) {
        play.venue->visitors[0].frozen = true;
        venue_run(play.venue, round ? 0.3 : 1);
        play.venue->visitors[0].frozen = false;
        play_restlessly(&play, 1.5);
        assert_true(play_restlessly(&play, 4) < 0.03);
    }
    network_set_conditions(play.venue->network, (NetworkConditions){0.15, 0.03, 0.3, 0});
    assert_true(play_restlessly(&play, 10) < 0.2);
    network_set_conditions(play.venue->network, POOR);
    hold(&play, 0, 0, 0);
    const Vec2 place = run(&play, 1);
    assert_near(vec2_length(vec2_subtract(place, mirrored(&play))), 0, 0.5);
}

static void input_waits_little_on_a_clean_link(void **state) {
    Play play = begin(state, (Scenario){.drive = "kind = 'top_down'", .conditions = FAR});
    play_restlessly(&play, 3);
    const uint64_t starved = lobby_counters(play.venue->lobbies[0])->input_ticks_starved;
    assert_near(play_restlessly(&play, 5), 0, 0);
    assert_int_equal(lobby_counters(play.venue->lobbies[0])->input_ticks_starved, starved);
    assert_true(connection_stats(play.connection).input_seconds < 0.15 + 0.09);
}

static void idle_player_says_little_and_wakes_in_step(void **state) {
    Play play = begin(state, (Scenario){.hero = "body = { circle = 10 }",
                                        .drive = "kind = 'top_down'",
                                        .conditions = POOR});
    play_restlessly(&play, 3);
    hold(&play, 0, 0, 0);
    run(&play, 3);
    const ConnectionStats before = connection_stats(play.connection);
    run(&play, 10);
    const ConnectionStats after = connection_stats(play.connection);
    assert_in_range(after.messages_out - before.messages_out, 10, 35);
    assert_in_range(after.messages_in - before.messages_in, 10, 25);
    venue_run(play.venue, 10); // With nothing drawn, as in a window that is out of sight.
    const Vec2 rest = step(&play);
    hold(&play, 127, 0, 0);
    assert_true(step(&play).x > rest.x + 1);
    assert_near(play_restlessly(&play, 2), 0, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(press_moves_the_node_in_the_next_picture),
        VENUE_TEST(top_down_needs_few_corrections),
        VENUE_TEST(thrust_needs_few_corrections),
        VENUE_TEST(pointer_in_a_turned_parent_needs_few_corrections),
        VENUE_TEST(walls_need_few_corrections),
        VENUE_TEST(platformer_on_a_map_needs_few_corrections),
        VENUE_TEST(crowded_surroundings_are_cut_down_to_the_nearest),
        VENUE_TEST(hidden_wall_is_not_told_of),
        VENUE_TEST(rider_is_drawn_on_its_platform),
        VENUE_TEST(figure_stands_on_a_dynamic_crate),
        VENUE_TEST(figure_is_not_drawn_falling_through_a_swaying_bridge),
        VENUE_TEST(shove_is_blended_in),
        VENUE_TEST(teleport_is_never_drawn_in_between),
        VENUE_TEST(node_that_is_let_go_returns_smoothly_to_the_mirror),
        VENUE_TEST(prediction_recovers_from_a_freeze_and_from_heavy_loss),
        VENUE_TEST(input_waits_little_on_a_clean_link),
        VENUE_TEST(idle_player_says_little_and_wakes_in_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
