#include "tests/server/sim/fixture.h"

static void timers_and_actions_fire_in_the_order_they_were_started(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    RunId id;
    OK(runner_every(f->scene, 0.5, counted(f, 1), &id, &f->error));
    run(f, node, SEQUENCE(wait_for(0.99), call(f, 2)));
    OK(runner_after(f->scene, 1, counted(f, 3), &id, &f->error));
    ticks(f, 90);

    const uint32_t expected[][3] = {{30, 1, 0}, {60, 1, 0}, {60, 2, node}, {60, 3, 0}, {90, 1, 0}};
    assert_int_equal(f->call_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(f->calls[i].tick, expected[i][0]);
        assert_int_equal(f->calls[i].handler, expected[i][1]);
        assert_int_equal(f->calls[i].node, expected[i][2]);
    }
    assert_int_equal(f->released_count, 2);
}

static void a_whole_number_of_ticks_takes_that_many_at_any_rate(void **state) {
    Fixture *f = *state;
    const uint32_t rates[] = {1, 7, 30, 60, 144, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        SceneOptions options = scene_default_options();
        options.tick_rate = rates[i];
        fixture_restart(f, options);
        ticks(f, 1);
        for (uint32_t count = 1; count <= 50; count++) {
            OK(runner_after(f->scene, (double)count / rates[i], counted(f, count), &f->run,
                            &f->error));
        }
        ticks(f, 50);
        assert_int_equal(f->call_count, 50);
        for (uint32_t n = 0; n < 50; n++) {
            assert_int_equal(f->calls[n].tick, 1 + f->calls[n].handler);
        }
    }
}

static Status start_another(Fixture *f, const Call *entry) {
    return runner_after(f->scene, 0, counted(f, entry->handler + 1), &f->run, &f->error);
}

static void what_a_handler_starts_waits_for_the_next_tick(void **state) {
    Fixture *f = *state;
    f->react = start_another;
    scene_begin_tick(f->scene);
    run(f, SCENE_ROOT, call(f, 1));
    OK(scene_run_actions(f->scene, &f->error));
    assert_int_equal(f->call_count, 1);
    ticks(f, 2);
    assert_int_equal(f->call_count, 3);
    assert_int_equal(f->calls[2].tick, 3);
}

static void each_way_of_cancelling_leaves_values_where_they_are(void **state) {
    Fixture *f = *state;
    JugglerId juggler;
    OK(juggler_named(f->scene, "world", &juggler, &f->error));
    NodeId nodes[5];
    RunId runs[5];
    for (int i = 0; i < 5; i++) {
        nodes[i] = add(f, SCENE_ROOT, 0, 0);
        runs[i] = run_with(f, nodes[i], tween(NUMBER_X, 100, 1),
                           (RunOptions){"walk", i == 3 ? juggler : 0});
    }
    ticks(f, 30);
    runner_cancel(f->scene, runs[0]);
    runner_cancel(f->scene, runs[0]);
    runner_cancel_node(f->scene, nodes[1], NULL);
    runner_cancel_node(f->scene, nodes[2], "walk");
    juggler_clear(f->scene, juggler);
    runner_cancel_node(f->scene, nodes[4], "fly");
    ticks(f, 60);
    for (int i = 0; i < 5; i++) {
        assert_near(get(f, nodes[i], NUMBER_X), i < 4 ? 50 : 100, 0);
    }
}

static void a_key_replaces_the_run_that_had_it(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    const RunId first = run_with(f, node, move_by(5, 0, 1, 0), (RunOptions){.key = "hop"});
    run_with(f, node, move_by(0, 7, 1, 0), (RunOptions){.key = "hop"});
    assert_false(runner_is_running(f->scene, first));
    ticks(f, 60);
    assert_near(get(f, node, NUMBER_X), 0, 0);
    assert_near(get(f, node, NUMBER_Y), 7, 0);
}

static void time_scales_and_jugglers_multiply_and_any_pause_stops_the_clock(void **state) {
    Fixture *f = *state;
    const NodeId parent = add(f, SCENE_ROOT, 0, 0);
    const NodeId node = add(f, parent, 0, 0);
    JugglerId juggler;
    OK(juggler_named(f->scene, "slow", &juggler, &f->error));
    OK(juggler_set_speed(f->scene, juggler, 0.25, &f->error));
    OK(node_set_time_scale(f->scene, parent, 4, &f->error));
    OK(node_set_time_scale(f->scene, node, 2, &f->error));
    run_with(f, node, tween(NUMBER_X, 100, 10), (RunOptions){.juggler = juggler});
    ticks(f, 60);
    assert_near(get(f, node, NUMBER_X), 20, 0);

    juggler_set_paused(f->scene, juggler, true);
    ticks(f, 60);
    juggler_set_paused(f->scene, juggler, false);
    node_set_paused(f->scene, parent, true);
    ticks(f, 60);
    assert_near(get(f, node, NUMBER_X), 20, 0);
    OK(node_set_parent(f->scene, node, SCENE_ROOT, &f->error));
    ticks(f, 60);
    assert_near(get(f, node, NUMBER_X), 25, 0);
}

static Status remove_parent_and_refill(Fixture *f, const Call *entry) {
    node_remove(f->scene, node_parent(f->scene, entry->node));
    for (int i = 0; i < 40; i++) {
        run(f, add(f, SCENE_ROOT, 0, 0), wait_for(1));
    }
    return STATUS_OK;
}

static void a_handler_may_remove_its_own_node_and_those_still_to_run(void **state) {
    Fixture *f = *state;
    f->react = remove_parent_and_refill;
    const NodeId parent = add(f, SCENE_ROOT, 0, 0);
    run(f, add(f, parent, 0, 0), times(5, GROUP(call(f, 1), move_by(9, 0, 0, 0), call(f, 2))));
    run(f, add(f, parent, 0, 0), call(f, 3));
    ticks(f, 2);
    assert_int_equal(f->call_count, 1);
    assert_int_equal(f->released_count, 3);
    for (NodeId n = node_first_child(f->scene, SCENE_ROOT); n; n = node_next_sibling(f->scene, n)) {
        assert_near(get(f, n, NUMBER_X), 0, 0);
    }
}

static Status cancel_itself(Fixture *f, const Call *entry) {
    (void)entry;
    runner_cancel(f->scene, f->run);
    assert_int_equal(f->released_count, 0); // The handler is still using its arguments.
    return STATUS_OK;
}

static void a_timer_may_cancel_itself(void **state) {
    Fixture *f = *state;
    f->react = cancel_itself;
    OK(runner_every(f->scene, 0.001, counted(f, 1), &f->run, &f->error));
    ticks(f, 5);
    assert_int_equal(f->call_count, 1);
    assert_int_equal(f->released_count, 1);
}

static Status fail_loudly(Fixture *f, const Call *entry) {
    return error_set(&f->error, STATUS_INVALID, "handler %u broke", entry->handler);
}

static void a_failing_handler_ends_the_step(void **state) {
    Fixture *f = *state;
    f->react = fail_loudly;
    run(f, SCENE_ROOT, SEQUENCE(call(f, 1), call(f, 2)));
    run(f, SCENE_ROOT, call(f, 3));
    REFUSED(scene_run_actions(f->scene, &f->error), "handler 1 broke");
    assert_int_equal(f->call_count, 1);
}

static void runaways_meet_a_limit(void **state) {
    Fixture *f = *state;
    REFUSED(runner_every(f->scene, 0, counted(f, 1), &f->run, &f->error), "above zero");
    REFUSED(runner_after(f->scene, NAN, counted(f, 1), &f->run, &f->error), "NaN");
    assert_int_equal(f->released_count, 2);

    Action *idle = wait_for(9);
    for (int i = 0; i < RUNNER_RUNS_PER_NODE_MAX; i++) {
        run(f, SCENE_HUD, action_retain(idle));
    }
    REFUSED(runner_start(f->scene, SCENE_HUD, idle, (RunOptions){0}, &f->run, &f->error), "a key");
    action_release(idle);

    run(f, SCENE_ROOT, times(INT32_MAX, times(INT32_MAX, wait_for(0))));
    REFUSED(scene_run_actions(f->scene, &f->error), "steps in one tick");

    SceneOptions options = scene_default_options();
    options.run_limit = 1;
    fixture_restart(f, options);
    run(f, SCENE_ROOT, wait_for(1));
    REFUSED(runner_after(f->scene, 1, counted(f, 1), &f->run, &f->error), "limit of 1 running");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(timers_and_actions_fire_in_the_order_they_were_started),
        SCENE_TEST(a_whole_number_of_ticks_takes_that_many_at_any_rate),
        SCENE_TEST(what_a_handler_starts_waits_for_the_next_tick),
        SCENE_TEST(each_way_of_cancelling_leaves_values_where_they_are),
        SCENE_TEST(a_key_replaces_the_run_that_had_it),
        SCENE_TEST(time_scales_and_jugglers_multiply_and_any_pause_stops_the_clock),
        SCENE_TEST(a_handler_may_remove_its_own_node_and_those_still_to_run),
        SCENE_TEST(a_timer_may_cancel_itself),
        SCENE_TEST(a_failing_handler_ends_the_step),
        SCENE_TEST(runaways_meet_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
