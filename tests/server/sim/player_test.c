#include "tests/server/sim/fixture.h"

static void join(Fixture *f, PlayerId id) {
    OK(player_join(f->scene, id, "Ann", false, &f->error));
}

static void players_keep_their_joining_order_and_take_their_hud_with_them(void **state) {
    Fixture *f = *state;
    join(f, 1);
    join(f, 2);
    join(f, 5);
    NodeId hud;
    OK(player_hud(f->scene, 2, &hud, &f->error));
    const NodeId label = add(f, hud, 0, 0);
    assert_int_equal(node_appearance(f->scene, hud)->words[WORD_FLAGS], FLAG_SCREEN);
    assert_int_equal(observe_audience(f->scene, slot_of(f, label)), 2);

    player_leave(f->scene, 2);
    player_leave(f->scene, 2);
    assert_false(node_exists(f->scene, label) || node_exists(f->scene, hud));
    assert_null(player_find(f->scene, 2));
    assert_int_equal(player_count(f->scene), 2);
    assert_int_equal(player_at(f->scene, 1)->id, 5);
}

static void a_press_is_seen_for_one_tick_however_short_or_long(void **state) {
    Fixture *f = *state;
    join(f, 1);
    const Player *player = player_find(f->scene, 1);
    player_queue_input(f->scene, 1, &(InputFrame){.buttons = 3});
    player_queue_input(f->scene, 1, &(InputFrame){.buttons = 2});
    assert_int_equal(player->pressed, 0);
    ticks(f, 1);
    assert_int_equal(player->pressed, 3);
    assert_int_equal(player->released, 1);
    assert_int_equal(player->input.buttons, 2);
    ticks(f, 1);
    assert_int_equal(player->pressed | player->released, 0);
    player_set_input(f->scene, 1, &(InputFrame){.buttons = 6});
    assert_int_equal(player->pressed, 4);
    ticks(f, 1);
    assert_int_equal(player->pressed, 0);
    assert_int_equal(player->input.buttons, 6);
}

static void a_drive_moves_a_node_with_or_without_a_body_until_it_ends(void **state) {
    Fixture *f = *state;
    const Drive drive = {.kind = DRIVE_TOP_DOWN, .stick = 1, .speed = 300};
    const InputFrame right = {.sticks = {{0, 0}, {INPUT_STICK_FULL, 0}}};
    const NodeId nodes[] = {add(f, SCENE_ROOT, 0, 0), add(f, SCENE_ROOT, 0, 100)};
    give_circle(f, nodes[1], true, 0);
    for (PlayerId id = 1; id <= 2; id++) {
        join(f, id);
        OK(player_drive(f->scene, id, nodes[id - 1], &drive, &f->error));
        player_queue_input(f->scene, id, &right);
    }
    ticks(f, 60);
    for (int i = 0; i < 2; i++) {
        assert_near(get(f, nodes[i], NUMBER_X), 300, 0.01);
        assert_near(observe_forecast(f->scene, slot_of(f, nodes[i]), NUMBER_X).speed, 5, 1e-4);
    }
    node_remove(f->scene, nodes[0]);
    player_leave(f->scene, 2);
    ticks(f, 60);
    assert_int_equal(player_find(f->scene, 1)->driven, 0);
    assert_near(get(f, nodes[1], NUMBER_X), 300, 0.01);
    REFUSED(player_drive(f->scene, 1, SCENE_ROOT, &drive, &f->error), "cannot be driven");
}

static uint64_t improvise(Fixture *f, uint64_t seed) {
    SceneOptions options = scene_default_options();
    options.seed = seed;
    options.stick_count = 1;
    options.button_count = 2;
    fixture_restart(f, options);
    join(f, 1);
    const Player *bot = player_find(f->scene, 1);
    uint32_t pressed = 0;
    uint64_t trace = 0;
    for (int tick = 0; tick < 600; tick++) {
        scene_begin_tick(f->scene);
        player_improvise(f->scene, 1);
        assert_near(vec2_length(input_stick(&bot->input, 0)), 1, 0.02);
        assert_near(vec2_length(input_stick(&bot->input, 1)), 0, 0);
        pressed |= bot->pressed;
        trace = trace * 31 + (uint8_t)bot->input.sticks[0][0];
    }
    assert_int_equal(pressed, 3);
    return trace;
}

static void a_bot_works_the_declared_inputs_as_its_seed_says(void **state) {
    const uint64_t first = improvise(*state, 1);
    assert_true(improvise(*state, 1) == first);
    assert_true(improvise(*state, 2) != first);
}

static void a_full_match_refuses_another_player(void **state) {
    Fixture *f = *state;
    for (PlayerId id = 1; id <= GAME_PLAYERS_MAX; id++) {
        join(f, id);
    }
    REFUSED(player_join(f->scene, 99, "Late", false, &f->error), "64 players");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(players_keep_their_joining_order_and_take_their_hud_with_them),
        SCENE_TEST(a_press_is_seen_for_one_tick_however_short_or_long),
        SCENE_TEST(a_drive_moves_a_node_with_or_without_a_body_until_it_ends),
        SCENE_TEST(a_bot_works_the_declared_inputs_as_its_seed_says),
        SCENE_TEST(a_full_match_refuses_another_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
