#include "tests/server/sim/fixture.h"

static void a_delayed_door_is_halfway_at_4_s_and_exactly_shut_at_6(void **state) {
    Fixture *f = *state;
    const NodeId door = add(f, SCENE_ROOT, 0, -440);
    const RunId id = run(f, door, tween_with(NUMBER_Y, 0, 4, (ActionOptions){.delay = 2}));
    ticks(f, 120);
    assert_near(get(f, door, NUMBER_Y), -440, 0);
    ticks(f, 120);
    assert_near(get(f, door, NUMBER_Y), -220, 0);
    ticks(f, 119);
    assert_true(runner_is_running(f->scene, id));
    ticks(f, 1);
    assert_near(get(f, door, NUMBER_Y), 0, 0);
    assert_false(runner_is_running(f->scene, id));
}

static void every_easing_ends_exactly_on_its_target(void **state) {
    Fixture *f = *state;
    for (Easing easing = 0; easing < EASING_COUNT; easing++) {
        const NodeId node = add(f, SCENE_ROOT, 1e7, 0.1);
        run(f, node, tween_with(NUMBER_X, 0.3, 0.31, (ActionOptions){.easing = easing}));
        run(f, node, SEQUENCE(move_by(0, 77.7, 0.1, easing), move_by(0, -77.7, 0.21, easing)));
        ticks(f, 19);
        assert_near(get(f, node, NUMBER_X), 0.3F, 0);
        assert_near(get(f, node, NUMBER_Y), 0.1F, 0);
    }
}

static void one_action_runs_on_many_nodes_each_from_its_beginning(void **state) {
    Fixture *f = *state;
    const NodeId early = add(f, SCENE_ROOT, 0, 0);
    const NodeId late = add(f, SCENE_ROOT, 200, 0);
    Action *shared = tween(NUMBER_X, 100, 1);
    run(f, early, action_retain(shared));
    ticks(f, 15);
    run(f, late, shared);
    ticks(f, 15);
    assert_near(get(f, early, NUMBER_X), 50, 0);
    assert_near(get(f, late, NUMBER_X), 175, 0);
}

static void time_left_over_goes_to_the_next_step(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    run(f, node, forever(SEQUENCE(move_by(0.7, 0, 0.007, EASING_LINEAR), call(f, 1))));
    ticks(f, 60 * 70);
    assert_int_equal(f->call_count, 10000);
    assert_near(get(f, node, NUMBER_X), 7000, 0.0005);
}

static void a_group_lasts_as_long_as_its_longest_part(void **state) {
    Fixture *f = *state;
    const NodeId coin = add(f, SCENE_ROOT, 0, 0);
    Action *vanish = GROUP(tween(NUMBER_ALPHA, 0, 0.2), tween(NUMBER_SCALE_X, 0.2, 0.4));
    run(f, coin, SEQUENCE(call(f, 1), vanish, times(3, call(f, 2)), removal(), call(f, 3)));
    ticks(f, 12);
    assert_near(get(f, coin, NUMBER_ALPHA), 0, 0);
    assert_near(get(f, coin, NUMBER_SCALE_X), 0.6, 1e-6);
    set(f, coin, NUMBER_ALPHA, 0.5);
    ticks(f, 11);
    assert_near(get(f, coin, NUMBER_ALPHA), 0.5, 0);
    ticks(f, 1);
    assert_false(node_exists(f->scene, coin));
    assert_int_equal(f->call_count, 4);
    assert_int_equal(f->calls[0].tick, 1);
    assert_int_equal(f->calls[3].tick, 24);
    assert_int_equal(f->released_count, 3);
}

static void of_two_tweens_the_later_wins_even_if_it_ends_first(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    run(f, node, GROUP(tween(NUMBER_X, 1000, 2), tween(NUMBER_Y, 1000, 2)));
    ticks(f, 30);
    run(f, node, tween(NUMBER_X, -50, 0.5));
    ticks(f, 90);
    assert_near(get(f, node, NUMBER_X), -50, 0);
    assert_near(get(f, node, NUMBER_Y), 1000, 0);
}

static void a_later_fade_wins_over_every_step_of_an_earlier_pulse(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    run(f, node, forever(SEQUENCE(tween(NUMBER_ALPHA, 0.5, 0.13), tween(NUMBER_ALPHA, 1, 0.13))));
    run(f, node, tween(NUMBER_ALPHA, 0, 1));
    ticks(f, 60);
    assert_near(get(f, node, NUMBER_ALPHA), 0, 0);
}

static void by_actions_add_up_with_each_other_with_tweens_and_with_assignments(void **state) {
    Fixture *f = *state;
    const NodeId a = add(f, SCENE_ROOT, 0, 0);
    const NodeId b = add(f, SCENE_ROOT, 0, 0);
    const NodeId c = add(f, SCENE_ROOT, 0, 0);
    const NodeId d = add(f, SCENE_ROOT, 0, 0);
    run(f, a, move_by(100, 0, 1, EASING_OUT_BOUNCE));
    run(f, a, move_by(-30, 0, 0.7, EASING_LINEAR));
    run(f, b, move_by(50, 0, 1, EASING_LINEAR));
    run(f, b, tween(NUMBER_X, 100, 1));
    run(f, c, tween(NUMBER_X, 100, 1));
    run(f, c, move_by(50, 0, 1, EASING_LINEAR));
    run(f, d, move_by(60, 0, 1, EASING_LINEAR));
    ticks(f, 30);
    set(f, d, NUMBER_X, 1000);
    ticks(f, 30);
    assert_near(get(f, a, NUMBER_X), 70, 0);
    assert_near(get(f, b, NUMBER_X), 150, 1e-4);
    assert_near(get(f, c, NUMBER_X), 150, 1e-4);
    assert_near(get(f, d, NUMBER_X), 1030, 0);
}

static void a_tween_after_a_by_action_still_ends_on_its_target(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    run(f, node, SEQUENCE(move_by(9, 0, 0, EASING_LINEAR), tween(NUMBER_X, 5, 0.1)));
    run(f, node, SEQUENCE(move_by(0, 9, 0.01, EASING_LINEAR), tween(NUMBER_Y, 5, 0.1)));
    ticks(f, 10);
    assert_near(get(f, node, NUMBER_X), 5, 0);
    assert_near(get(f, node, NUMBER_Y), 5, 0);
}

static void animate_shows_each_frame_for_its_time(void **state) {
    Fixture *f = *state;
    const NodeId bare = add(f, SCENE_ROOT, 0, 0);
    const NodeId dressed = add(f, SCENE_ROOT, 0, 0);
    node_set_texture(f->scene, dressed, 9);
    set(f, dressed, NUMBER_WIDTH, 50);
    run(f, bare, forever(animate(3, 0.2, (AnimateOptions){0})));
    run(f, dressed, animate(3, 0.2, (AnimateOptions){.resize = true, .restore = true}));
    for (uint32_t tick = 1; tick < 100; tick++) {
        ticks(f, 1);
        const uint32_t frame = tick / 12 % 3;
        assert_int_equal(texture_of(f, bare), frame + 1);
        assert_near(get(f, bare, NUMBER_WIDTH), 10, 0);
        assert_int_equal(texture_of(f, dressed), tick < 36 ? frame + 1 : 9);
        assert_near(get(f, dressed, NUMBER_WIDTH), tick < 36 ? 10 + frame : 50, 0);
    }
}

static void follow_keeps_an_even_speed_round_corners(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    const Vec2 points[] = {{0, 0}, {100, 0}, {100, 0}, {100, 300}};
    Action *path;
    OK(action_follow(points, 4, 4, (ActionOptions){0}, &path, &f->error));
    run(f, node, path);
    ticks(f, 30);
    assert_near(get(f, node, NUMBER_X), 50, 1e-4);
    ticks(f, 90);
    assert_near(get(f, node, NUMBER_X), 100, 0);
    assert_near(get(f, node, NUMBER_Y), 100, 1e-4);
    ticks(f, 120);
    assert_near(get(f, node, NUMBER_Y), 300, 0);
}

static void a_reversed_action_retraces_the_original(void **state) {
    Fixture *f = *state;
    for (Easing easing = 0; easing < EASING_COUNT; easing++) {
        const NodeId node = add(f, SCENE_ROOT, 0, 0);
        Action *there = GROUP(SEQUENCE(move_by(90, 0, 0.2, easing), move_by(7, 0, 0.3, easing)),
                              times(2, move_by(0, 40, 0.1, easing)));
        Action *back = reversed(action_retain(there));
        run(f, node, SEQUENCE(there, back));
        Vec2 seen[31] = {0};
        for (int tick = 1; tick <= 60; tick++) {
            ticks(f, 1);
            const Vec2 now = {get(f, node, NUMBER_X), get(f, node, NUMBER_Y)};
            if (tick <= 30) {
                seen[tick] = now;
            } else {
                assert_near(vec2_length(vec2_subtract(now, seen[60 - tick])), 0, 0.05);
            }
        }
    }
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    run(f, node, reversed(animate(3, 0.2, (AnimateOptions){0})));
    ticks(f, 11);
    assert_int_equal(texture_of(f, node), 3);
    ticks(f, 25);
    assert_int_equal(texture_of(f, node), 1);
}

static void custom_is_told_the_time_and_sound_its_name(void **state) {
    Fixture *f = *state;
    Action *custom;
    Action *sound;
    OK(action_custom(5, 0.04, &custom, &f->error));
    OK(action_sound("ping", 1, &sound, &f->error));
    run(f, SCENE_ROOT, SEQUENCE(custom, sound));
    ticks(f, 10);
    assert_int_equal(f->call_count, 4);
    assert_near(f->calls[0].elapsed, 1.0 / 60, 1e-6);
    assert_near(f->calls[2].elapsed, 0.04, 0);
    assert_int_equal(f->calls[3].handler, 'p');
}

static void impossible_actions_are_refused(void **state) {
    Fixture *f = *state;
    Action *made;
    Action *instant = SEQUENCE(call(f, 1), tween(NUMBER_X, 1, 0.0000001));
    Action *hour = wait_for(3600);
    REFUSED(action_forever(instant, &made, &f->error), "takes time");
    REFUSED(action_reversed(instant, &made, &f->error), "absolute target");
    REFUSED(action_times(-1, instant, &made, &f->error), "number of times");
    REFUSED(action_times(INT32_MAX, hour, &made, &f->error), "use action.forever");
    REFUSED(action_wait(-1, &made, &f->error), "seconds is -1");
    REFUSED(action_move_by(NAN, 0, 1, (ActionOptions){0}, &made, &f->error), "NaN");
    REFUSED(action_rotate_by(1, 1, (ActionOptions){.delay = -1}, &made, &f->error), "delay");
    REFUSED(action_animate(NULL, 0, (AnimateOptions){0}, &made, &f->error), "0 frames");
    assert_null(made);
    action_release(instant);
    action_release(hour);
    assert_int_equal(f->released_count, 1);
}

static void nesting_and_doubling_stop_at_their_limits(void **state) {
    Fixture *f = *state;
    for (uint32_t width = 1; width <= 2; width++) {
        Action *action = wait_for(0);
        Action *next;
        while (action_sequence((Action *[]){action, action}, width, &next, &f->error) ==
               STATUS_OK) {
            action_release(action);
            action = next;
        }
        assert_contains(f->error.message, width == 1 ? "32 deep" : "4096 parts");
        action_release(action);
    }
}

static void a_move_of_no_duration_is_a_teleport(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    run(f, node,
        SEQUENCE(tween(NUMBER_ALPHA, 0.5, 0), tween(NUMBER_X, 10, 0.1), wait_for(0.1),
                 tween(NUMBER_Y, 50, 0), wait_for(0.2), move_by(50, 0, 0, EASING_LINEAR)));
    for (uint32_t jumps = 0; jumps < 3; jumps++) {
        ticks(f, 10);
        assert_int_equal(node_appearance(f->scene, node)->words[WORD_TELEPORTS], jumps);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_delayed_door_is_halfway_at_4_s_and_exactly_shut_at_6),
        SCENE_TEST(every_easing_ends_exactly_on_its_target),
        SCENE_TEST(one_action_runs_on_many_nodes_each_from_its_beginning),
        SCENE_TEST(time_left_over_goes_to_the_next_step),
        SCENE_TEST(a_group_lasts_as_long_as_its_longest_part),
        SCENE_TEST(of_two_tweens_the_later_wins_even_if_it_ends_first),
        SCENE_TEST(a_later_fade_wins_over_every_step_of_an_earlier_pulse),
        SCENE_TEST(by_actions_add_up_with_each_other_with_tweens_and_with_assignments),
        SCENE_TEST(a_tween_after_a_by_action_still_ends_on_its_target),
        SCENE_TEST(animate_shows_each_frame_for_its_time),
        SCENE_TEST(follow_keeps_an_even_speed_round_corners),
        SCENE_TEST(a_reversed_action_retraces_the_original),
        SCENE_TEST(custom_is_told_the_time_and_sound_its_name),
        SCENE_TEST(impossible_actions_are_refused),
        SCENE_TEST(nesting_and_doubling_stop_at_their_limits),
        SCENE_TEST(a_move_of_no_duration_is_a_teleport),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
