#include "tests/server/sim/fixture.h"

enum { SHIP = 1 << 0, COIN = 1 << 1, GOLD = 1 << 2 };

static void listen_for(Fixture *f, NodeId node, TouchKind kind, uint32_t bit, Handler handler) {
    OK(body_set_handler(f->scene, node, kind, (uint32_t)__builtin_ctz(bit), handler, &f->error));
}

static BodyState body_state(const Fixture *f, NodeId node) {
    return world_body_state(body_world(f->scene), body_of(f->scene, node));
}

static void launch(Fixture *f, NodeId node, Vec2 velocity) {
    OK(world_set_velocity(body_world(f->scene), body_of(f->scene, node), velocity, &f->error));
}

static void a_node_follows_its_body_at_the_speed_of_physics(void **state) {
    Fixture *f = *state;
    const NodeId ball = add(f, SCENE_ROOT, 10, 0);
    OK(world_set_spin(body_world(f->scene), give_circle(f, ball, true, 0), 2, &f->error));
    launch(f, ball, (Vec2){60, 0});
    ticks(f, 60);
    assert_near(get(f, ball, NUMBER_X), 70, 0.01);
    assert_near(get(f, ball, NUMBER_ROTATION), 2, 0.001);
    OK(body_set_physics_speed(f->scene, 0.5, &f->error));
    ticks(f, 60);
    assert_near(get(f, ball, NUMBER_X), 100, 0.01);
    body_detach(f->scene, ball);
    ticks(f, 60);
    assert_near(get(f, ball, NUMBER_X), 100, 0.01);
}

static void an_action_pushes_as_a_wall_and_an_assignment_does_not(void **state) {
    Fixture *f = *state;
    const NodeId paddle = add(f, SCENE_ROOT, 0, 0);
    const NodeId ball = add(f, SCENE_ROOT, 50, 0);
    give_circle(f, paddle, false, 0);
    give_circle(f, ball, true, 0);
    set(f, paddle, NUMBER_X, 100);
    ticks(f, 5);
    run(f, paddle, tween(NUMBER_X, 30, 0));
    ticks(f, 5);
    assert_near(body_state(f, paddle).position.x, 30, 0);
    assert_near(get(f, ball, NUMBER_X), 50, 0.01);

    run(f, paddle, tween(NUMBER_X, 130, 1));
    ticks(f, 60);
    assert_near(body_state(f, paddle).position.x, 130, 0);
    assert_near(body_state(f, ball).velocity.x, 100, 5);
    assert_true(get(f, ball, NUMBER_X) > 149);
}

static void a_node_moved_by_an_action_meets_a_coin_that_is_not_dynamic(void **state) {
    Fixture *f = *state;
    const NodeId ship = add(f, SCENE_ROOT, 0, 0);
    const NodeId coin = add(f, SCENE_ROOT, 100, 0);
    give_circle(f, ship, false, SHIP);
    give_circle(f, coin, false, COIN | GOLD);
    listen_for(f, coin, TOUCH_CONTACT, SHIP, 2);
    listen_for(f, ship, TOUCH_SEPARATION, COIN, 3);
    listen_for(f, ship, TOUCH_CONTACT, GOLD, 1);
    listen_for(f, ship, TOUCH_CONTACT, COIN, 1);
    run(f, ship, tween(NUMBER_X, 200, 1));
    ticks(f, 60);

    assert_int_equal(f->call_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(f->calls[i].handler, i + 1);
        assert_int_equal(f->calls[i].node, i == 1 ? coin : ship);
        assert_int_equal(f->calls[i].other, i == 1 ? ship : coin);
    }
    assert_near(f->calls[0].hit.normal.x, -1, 1e-5);
    assert_near(f->calls[1].hit.normal.x, 1, 1e-5);
    assert_near(f->calls[0].hit.point.x, 90, 4);
}

static Status remove_other(Fixture *f, const Call *entry) {
    node_remove(f->scene, entry->other);
    give_circle(f, add(f, SCENE_ROOT, 900, 900), false, COIN); // Takes the slots that came free.
    return STATUS_OK;
}

static void a_coin_that_two_ships_touch_at_once_is_collected_once(void **state) {
    Fixture *f = *state;
    f->react = remove_other;
    const NodeId ships[] = {add(f, SCENE_ROOT, -15, 0), add(f, SCENE_ROOT, 15, 0)};
    const NodeId coin = add(f, SCENE_ROOT, 0, 0);
    give_circle(f, coin, false, COIN);
    listen_for(f, coin, TOUCH_CONTACT, SHIP, 9);
    for (int i = 1; i >= 0; i--) {
        give_circle(f, ships[i], false, SHIP);
        listen_for(f, ships[i], TOUCH_CONTACT, COIN, 1);
        listen_for(f, ships[i], TOUCH_SEPARATION, COIN, 2);
    }
    ticks(f, 5);
    assert_int_equal(f->call_count, 1);
    assert_int_equal(f->calls[0].node, ships[0]);
}

static void a_parent_carries_fixed_bodies_and_leaves_dynamic_ones(void **state) {
    Fixture *f = *state;
    const NodeId parent = add(f, SCENE_ROOT, 100, 0);
    const NodeId fixed = add(f, add(f, parent, 0, 0), 50, 0);
    const NodeId loose = add(f, parent, -500, 0);
    give_circle(f, fixed, false, 0);
    give_circle(f, loose, true, 0);
    run(f, parent, GROUP(tween(NUMBER_ROTATION, M_PI / 2, 0.5), tween(NUMBER_SCALE_X, 2, 0.5)));
    ticks(f, 30);
    assert_near(body_state(f, fixed).position.x, 100, 0.001);
    assert_near(body_state(f, fixed).position.y, 100, 0.001);
    assert_near(body_state(f, fixed).rotation, M_PI / 2, 1e-6);
    assert_near(body_state(f, loose).position.x, -400, 0);
    assert_near(get(f, loose, NUMBER_Y), 500, 0.001);

    launch(f, loose, (Vec2){0, 60});
    ticks(f, 60);
    assert_near(get(f, loose, NUMBER_X), 30, 0.01);
    OK(node_set_parent(f->scene, loose, SCENE_ROOT, &f->error));
    assert_near(body_state(f, loose).position.y, 500, 0.001);
}

static void a_refused_change_leaves_node_and_body_as_they_were(void **state) {
    Fixture *f = *state;
    const NodeId huge = add(f, SCENE_ROOT, 0, 0);
    const NodeId large = add(f, SCENE_ROOT, 0, 0);
    set(f, huge, NUMBER_SCALE_X, 1e8);
    set(f, large, NUMBER_SCALE_X, 100);
    const NodeId ball = add(f, large, 50, 0);
    const BodyId body = give_circle(f, ball, true, 0);
    const Shape bad = {.kind = SHAPE_CIRCLE, .radius = -1};
    BodyOptions options = world_default_body();
    options.shapes = &bad;
    options.shape_count = 1;
    assert_int_equal(body_attach(f->scene, ball, &options, &f->error), STATUS_INVALID);
    assert_int_equal(node_set_number(f->scene, ball, NUMBER_X, 5e7, &f->error), STATUS_INVALID);
    assert_int_equal(node_set_parent(f->scene, ball, huge, &f->error), STATUS_INVALID);
    REFUSED(node_set_parent(f->scene, ball, SCENE_HUD, &f->error), "hud cannot hold bodies");
    REFUSED(body_attach(f->scene, SCENE_HUD, &options, &f->error), "hud cannot hold bodies");

    assert_int_equal(body_of(f->scene, ball), body);
    assert_int_equal(node_parent(f->scene, ball), large);
    assert_near(get(f, ball, NUMBER_X), 50, 0);
    assert_near(body_state(f, ball).position.x, 5000, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_node_follows_its_body_at_the_speed_of_physics),
        SCENE_TEST(an_action_pushes_as_a_wall_and_an_assignment_does_not),
        SCENE_TEST(a_node_moved_by_an_action_meets_a_coin_that_is_not_dynamic),
        SCENE_TEST(a_coin_that_two_ships_touch_at_once_is_collected_once),
        SCENE_TEST(a_parent_carries_fixed_bodies_and_leaves_dynamic_ones),
        SCENE_TEST(a_refused_change_leaves_node_and_body_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
