#include <stdlib.h>

#include "shared/physics/joint.h"
#include "tests/server/sim/fixture.h"

static double value_ahead(const Forecast *forecast, double present, double ahead) {
    if (forecast->kind == FORECAST_TWEEN) {
        const double share = (ahead - forecast->start_ticks) / forecast->length_ticks;
        return forecast->from +
               (forecast->to - forecast->from) * easing_apply(forecast->easing, share);
    }
    return present + forecast->speed * ahead + forecast->acceleration * ahead * ahead / 2;
}

// As replication would: takes a new forecast only when the truth leaves the last.
static uint32_t forecasts_needed(Fixture *f, NodeId node, NumberField field, uint32_t count) {
    uint32_t needed = 0;
    Forecast forecast = {0};
    double origin = 0;
    uint32_t since = 0;
    for (uint32_t tick = 0; tick <= count; tick++) {
        const double truth = get(f, node, field);
        if (tick == 0 || fabs(value_ahead(&forecast, origin, tick - since) - truth) > 0.125) {
            forecast = observe_forecast(f->scene, slot_of(f, node), field);
            origin = truth;
            since = tick;
            needed++;
            assert_near(value_ahead(&forecast, origin, 0), truth, 0.01);
        }
        ticks(f, 1);
    }
    return needed;
}

static uint32_t forecasts_for(Fixture *f, Action *action, uint32_t count) {
    const NodeId node = add(f, SCENE_ROOT, 980, 0);
    run(f, node, action);
    return forecasts_needed(f, node, NUMBER_X, count);
}

static void each_tween_needs_one_forecast_wherever_it_is_nested(void **state) {
    Fixture *f = *state;
    for (Easing easing = 0; easing < EASING_COUNT; easing++) {
        const ActionOptions options = {0.33, easing};
        assert_int_equal(forecasts_for(f, tween_with(NUMBER_X, -20, 1, options), 100), 1);
        Action *legs = SEQUENCE(tween(NUMBER_Y, 5, 0.21), tween_with(NUMBER_X, 0, 0.5, options),
                                move_by(300, 9, 0.5, easing));
        assert_int_equal(forecasts_for(f, GROUP(tween(NUMBER_Z, 1, 2), legs), 130), 2);
    }
    Action *path;
    OK(action_follow((Vec2[]){{0, 0}, {100, 900}}, 2, 2, (ActionOptions){0}, &path, &f->error));
    assert_int_equal(forecasts_for(f, path, 130), 2);
}

static void endless_even_motion_needs_one_forecast(void **state) {
    Fixture *f = *state;
    assert_int_equal(forecasts_for(f, forever(move_by(7, 0, 0.11, EASING_LINEAR)), 900), 1);
    Action *both = GROUP(forever(move_by(7, 0, 0.11, 0)), forever(move_by(-50, 0, 0.3, 0)));
    assert_int_equal(forecasts_for(f, both, 900), 1);
}

static void forecasts_run_on_the_clock_of_the_node_and_its_juggler(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 0, 0);
    JugglerId juggler;
    OK(juggler_named(f->scene, "fast", &juggler, &f->error));
    OK(juggler_set_speed(f->scene, juggler, 3, &f->error));
    OK(node_set_time_scale(f->scene, node, 0.1, &f->error));
    run_with(f, node, tween_with(NUMBER_X, 500, 1, (ActionOptions){0.1, EASING_IN_OUT}),
             (RunOptions){.juggler = juggler});
    assert_int_equal(forecasts_needed(f, node, NUMBER_X, 100), 1);
    node_set_paused(f->scene, node, true);
    assert_int_equal(observe_forecast(f->scene, slot_of(f, node), NUMBER_X).kind, FORECAST_NONE);
    node_set_paused(f->scene, node, false);
    assert_int_equal(forecasts_needed(f, node, NUMBER_X, 200), 1);
}

static void a_thrown_body_needs_one_forecast_for_each_field(void **state) {
    Fixture *f = *state;
    World *world = body_world(f->scene);
    OK(world_set_gravity(world, (Vec2){0, -320}, &f->error));
    const NodeId layer = add(f, SCENE_ROOT, 30, 0);
    set(f, layer, NUMBER_ROTATION, 1);
    set(f, layer, NUMBER_SCALE_X, -2);
    for (int i = 0; i < 6; i++) {
        const NodeId ball = add(f, i < 3 ? SCENE_ROOT : layer, 0, 0);
        const BodyId body = give_circle(f, ball, true, 0);
        OK(world_set_velocity(world, body, (Vec2){100, 300}, &f->error));
        OK(world_set_spin(world, body, 3, &f->error));
        assert_int_equal(forecasts_needed(f, ball, (NumberField)(i % 3), 120), 1);
        node_remove(f->scene, ball);
    }
}

static void a_body_on_a_lift_is_not_forecast_to_fall(void **state) {
    Fixture *f = *state;
    World *world = body_world(f->scene);
    OK(world_set_gravity(world, (Vec2){0, -320}, &f->error));
    const NodeId lift = add(f, SCENE_ROOT, 0, 0);
    JointOptions options = world_default_joint(
        world, JOINT_SLIDE, (BodyId[]){give_circle(f, lift, true, 0), 0}, (Vec2[2]){{0, 0}});
    options.axis = (Vec2){0, 1};
    options.settings.has_motor = true;
    options.settings.motor_speed = 40;
    JointId joint;
    OK(world_add_joint(world, &options, &joint, &f->error));
    ticks(f, 5);
    assert_int_equal(forecasts_needed(f, lift, NUMBER_Y, 120), 1);
}

static void one_flipbook_gives_every_frame_of_a_loop(void **state) {
    Fixture *f = *state;
    const double lengths[] = {0.2, 1.0 / 60, 1.0 / 7, 0.005};
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        const NodeId coin = add(f, SCENE_ROOT, 0, 0);
        OK(node_set_time_scale(f->scene, coin, i % 2 ? 0.5 : 1, &f->error));
        run(f, coin, forever(animate(6, lengths[i / 2], (AnimateOptions){0})));
        ticks(f, 17);
        FlipbookPlayer *book = flipbook_in(f, slot_of(f, coin));
        assert_that(book);
        for (int ahead = 0; ahead < 600; ahead++) {
            // The scene counts whole microseconds, so on a frame's edge either neighbour will do.
            assert_true(flipbook_texture_at(book, ahead - 0.001) == texture_of(f, coin) ||
                        flipbook_texture_at(book, ahead + 0.001) == texture_of(f, coin));
            ticks(f, 1);
        }
        free(book);
        runner_cancel_node(f->scene, coin, NULL);
        assert_null(flipbook_in(f, slot_of(f, coin)));
    }
}

static void only_what_changed_is_listed_and_each_slot_once(void **state) {
    Fixture *f = *state;
    const NodeId still = add(f, SCENE_ROOT, 0, 0);
    const NodeId busy = add(f, SCENE_ROOT, 0, 0);
    give_circle(f, still, false, 0);
    run(f, still, wait_for(10));
    assert_int_equal(observe_take_changes(f->scene).count, 4);
    ticks(f, 3);
    set(f, still, NUMBER_ALPHA, 1);
    assert_int_equal(observe_take_changes(f->scene).count, 0);

    set(f, busy, NUMBER_X, 1);
    node_set_hidden(f->scene, busy, true);
    const NodeChanges changes = observe_take_changes(f->scene);
    assert_int_equal(changes.count, 1);
    assert_int_equal(changes.items[0].slot, slot_of(f, busy));
    assert_true(changes.items[0].fields == (FIELD_OF_NUMBER(NUMBER_X) | FIELD_OF_WORD(WORD_FLAGS)));
}

static void a_new_audience_is_listed_for_all_below(void **state) {
    Fixture *f = *state;
    OK(player_join(f->scene, 1, "Ann", false, &f->error));
    NodeId hud;
    OK(player_hud(f->scene, 1, &hud, &f->error));
    const NodeId panel = add(f, SCENE_HUD, 0, 0);
    const NodeId label = add(f, panel, 0, 0);
    observe_take_changes(f->scene);
    OK(node_set_parent(f->scene, panel, hud, &f->error));
    const NodeChanges changes = observe_take_changes(f->scene);
    assert_int_equal(changes.count, 2);
    assert_true(changes.items[0].fields & changes.items[1].fields & FIELD_OF_WORD(WORD_PARENT));
    assert_int_equal(observe_audience(f->scene, slot_of(f, label)), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(each_tween_needs_one_forecast_wherever_it_is_nested),
        SCENE_TEST(endless_even_motion_needs_one_forecast),
        SCENE_TEST(forecasts_run_on_the_clock_of_the_node_and_its_juggler),
        SCENE_TEST(a_thrown_body_needs_one_forecast_for_each_field),
        SCENE_TEST(a_body_on_a_lift_is_not_forecast_to_fall),
        SCENE_TEST(one_flipbook_gives_every_frame_of_a_loop),
        SCENE_TEST(only_what_changed_is_listed_and_each_slot_once),
        SCENE_TEST(a_new_audience_is_listed_for_all_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
