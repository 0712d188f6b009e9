#include <math.h>
#include <stdlib.h>

#include "shared/physics/save.h"
#include "tests/shared/physics/joint_rig.h"

static bool sleeps(const Rig *rig, BodyId id) {
    return world_body_is_sleeping(rig->world, id);
}

// Boxes that report their touches, on a slab whose id is 1. Returns the top one.
static BodyId stack(Rig *rig, int height) {
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -10 * METRE}, &rig->error));
    rig->next.settings.category = rig->next.settings.contacts = 1;
    rig->next.settings.friction = 0.6f;
    BodyId top = rig_add_static(rig, rig_rect(2000, 20), 0, -10);
    for (int i = 0; i < height; i++) {
        top = rig_add(rig, rig_rect(METRE, METRE), 0, ((float)i + 0.5f) * METRE);
    }
    return top;
}

static BodyId sleeping_stack(Rig *rig, int height) {
    rig_reset(rig);
    const BodyId top = stack(rig, height);
    rig_step(rig, 120);
    assert_true(sleeps(rig, top));
    return top;
}

static void a_stack_of_ten_stands_and_sleeps_within_two_seconds(void **state) {
    Rig *rig = *state;
    const BodyId top = sleeping_stack(rig, 10);
    const BodyState rest = rig_state(rig, top);
    assert_true(fabsf(rest.position.x) < 0.02f * METRE);
    assert_true(fabsf(rest.position.y - 9.5f * METRE) < 0.05f * METRE);
    assert_true(rest.velocity.y == 0 && rest.spin == 0);
    rig_step(rig, 100);
    assert_int_equal(rig->report.move_count, 0);
    assert_true(rig_state(rig, top).position.y == rest.position.y);
}

static void waking_keeps_the_touches_and_the_load(void **state) {
    Rig *rig = *state;
    const BodyId top = sleeping_stack(rig, 10);
    const float height = rig_state(rig, top).position.y;
    rig_launch(rig, 2, 0, 0);
    assert_false(sleeps(rig, top));
    for (int tick = 0; tick < 90; tick++) {
        rig_step(rig, 1);
        assert_true(fabsf(rig_state(rig, top).position.y - height) < 0.05f);
    }
    assert_true(sleeps(rig, top));
    assert_int_equal(rig->beginnings, 10);
    assert_int_equal(rig->endings, 0);
    rig_launch(rig, top, 0, 300);
    rig_step(rig, 3);
    assert_int_equal(rig->endings, 1);
}

enum { CHANGE_COUNT = 9 };

static Status change(Rig *rig, BodyId id, int which) {
    World *world = rig->world;
    BodySettings settings = world_body_settings(world, id);
    const Shape small = rig_rect(20, 2);
    const Vec2 lower = {0, rig_state(rig, id).position.y - 5};
    switch (which) {
    case 0:
        world_remove_body(world, id);
        return STATUS_OK;
    case 1:
        settings.category = 2;
        return world_set_settings(world, id, &settings, &rig->error);
    case 2:
        return world_set_shapes(world, id, &small, 1, &rig->error);
    case 3:
        return world_place_body(world, id, (Vec2){5000, 0}, 0, &rig->error);
    case 4:
        return world_move_body(world, id, lower, 0, &rig->error);
    case 5:
        return world_set_velocity(world, id, (Vec2){0, 1}, &rig->error);
    case 6:
        return world_set_spin(world, id, 0.01f, &rig->error);
    case 7:
        return world_set_gravity(world, (Vec2){0, 10}, &rig->error);
    default:
        world_allow_sleep(world, false);
        return STATUS_OK;
    }
}

static void any_change_to_the_floor_or_the_island_wakes_it(void **state) {
    Rig *rig = *state;
    for (BodyId changed = 1; changed <= 2; changed++) {
        for (int which = 0; which < CHANGE_COUNT; which++) {
            const BodyId top = sleeping_stack(rig, 3);
            rig_ok(rig, change(rig, changed, which));
            rig_step(rig, 1);
            assert_false(sleeps(rig, top));
        }
    }
    const BodyId top = sleeping_stack(rig, 3);
    rig_ok(rig, world_apply_force(rig->world, 2, (Vec2){1, 0}, NULL, &rig->error));
    assert_false(sleeps(rig, top));
}

static void a_wall_that_arrives_wakes_only_what_it_touches(void **state) {
    Rig *rig = *state;
    const BodyId near = stack(rig, 1);
    const BodyId far = rig_add(rig, rig_rect(METRE, METRE), 300, 16);
    rig_step(rig, 120);
    rig_add_static(rig, rig_rect(20, 20), -22, 16);
    rig_step(rig, 20);
    assert_true(rig_state(rig, near).position.x > 3);
    assert_true(sleeps(rig, far));

    rig_launch(rig, rig_add_static(rig, rig_rect(20, 20), 273, 16), 0.5f, 0);
    rig_step(rig, 600);
    assert_true(rig_state(rig, far).position.x > 303.5f);
}

static void a_sleeper_is_struck_as_if_it_were_awake(void **state) {
    Rig *rig = *state;
    rig->next.settings.restitution = 1;
    const BodyId target = rig_add(rig, rig_circle(10), 0, 0);
    rig_step(rig, 120);
    assert_true(sleeps(rig, target));
    const BodyId ball = rig_add(rig, rig_circle(10), -100, 0);
    rig_launch(rig, ball, 3000, 0);
    rig_step(rig, 3);
    assert_true(fabsf(rig_state(rig, target).velocity.x - 3000) < 0.1f);
    assert_true(fabsf(rig_state(rig, ball).velocity.x) < 0.1f);
}

static void a_sensor_comes_and_goes_without_waking_anything(void **state) {
    Rig *rig = *state;
    const BodyId box = sleeping_stack(rig, 1);
    BodySettings settings = world_body_settings(rig->world, box);
    settings.collides = 1;
    rig_ok(rig, world_set_settings(rig->world, box, &settings, &rig->error));
    rig->next.settings.category = 2;
    const BodyId sensor = rig_add_static(rig, rig_circle(5), 0, 20);
    rig_step(rig, 200);
    assert_int_equal(rig->beginnings, 2);
    assert_int_equal(rig->endings, 0);
    rig_launch(rig, sensor, 600, 0);
    rig_step(rig, 5);
    assert_int_equal(rig->endings, 1);
    assert_true(sleeps(rig, box));
}

static void what_nothing_brakes_keeps_drifting(void **state) {
    Rig *rig = *state;
    const BodyId drifter = rig_add(rig, rig_circle(10), 0, 0);
    const BodyId spinner = rig_add(rig, rig_circle(10), 0, 100);
    rig_launch(rig, drifter, 0.01f, 0);
    rig_ok(rig, world_set_spin(rig->world, spinner, 0.001f, &rig->error));
    rig_step(rig, 300);
    assert_true(rig_state(rig, drifter).velocity.x == 0.01f);
    assert_true(rig_state(rig, spinner).spin == 0.001f);

    // The two grip one another, but not the ice.
    rig_reset(rig);
    rig->next.settings.friction = 0;
    rig_add_floor(rig);
    rig->next.settings.friction = 0.5f;
    const BodyId parked = rig_add(rig, rig_rect(METRE, METRE), 200, 16);
    rig->next.velocity.x = 0.5f;
    rig_add(rig, rig_rect(METRE, METRE), 0, 16);
    const BodyId rider = rig_add(rig, rig_rect(METRE, METRE), 0, 48);
    rig_step(rig, 300);
    assert_true(fabsf(rig_state(rig, rider).velocity.x - 0.5f) < 0.01f);
    assert_true(sleeps(rig, parked));
}

static void one_body_or_the_world_can_refuse_sleep(void **state) {
    Rig *rig = *state;
    const BodyId top = stack(rig, 2);
    world_allow_sleep(rig->world, false);
    rig_step(rig, 120);
    assert_false(sleeps(rig, top));
    world_allow_sleep(rig->world, true);
    rig->next.settings.allows_sleep = false;
    const BodyId restless = rig_add(rig, rig_rect(METRE, METRE), 0, 2.5f * METRE);
    rig_step(rig, 120);
    assert_false(sleeps(rig, top));
    world_remove_body(rig->world, restless);
    rig_step(rig, 120);
    assert_true(sleeps(rig, top));
}

static void joints_join_islands_and_their_anchors_wake_them(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    const BodyId hook = rig_add_static(rig, rig_circle(2), 0, 0);
    const BodyId upper = rig_add(rig, rig_circle(5), 0, -50);
    const BodyId lower = rig_add(rig, rig_circle(5), 0, -100);
    rig_pin(rig, upper, hook, 0, 0);
    const JointId link = rig_pin(rig, lower, upper, 0, -50);
    rig_step(rig, 120);
    assert_true(sleeps(rig, upper));
    rig_launch(rig, lower, 0, 0);
    assert_false(sleeps(rig, upper));
    rig_step(rig, 120);
    assert_true(sleeps(rig, lower));
    rig_launch(rig, hook, 0, 0.01f);
    rig_step(rig, 120);
    assert_false(sleeps(rig, lower));
    rig_launch(rig, hook, 0, 0);
    rig_step(rig, 120);
    assert_true(sleeps(rig, lower));
    world_remove_joint(rig->world, link);
    rig_step(rig, 60);
    assert_true(rig_state(rig, lower).position.y < -200);
}

static void the_slowest_motor_keeps_turning(void **state) {
    Rig *rig = *state;
    const BodyId wheel = rig_add(rig, rig_circle(5), 0, 0);
    JointOptions axle = rig_joint_at(rig, JOINT_PIN, wheel, 0, 0, 0);
    axle.settings.has_motor = true;
    axle.settings.motor_speed = 0.001f;
    rig_join(rig, axle);
    rig_step(rig, 300);
    assert_true(fabsf(rig_state(rig, wheel).rotation - 0.005f) < 0.0002f);
}

static World *restored(const World *world) {
    Writer writer = writer_growing(1 << 20);
    world_encode(world, &writer);
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, writer.bytes, writer.size, &failed);
    World *copy = world_create();
    CategoryMap categories = category_map_unchanged();
    Error error;
    assert_ok(world_decode(copy, &reader, &categories, &error), &error);
    reader_free_unpacker(&unpacker);
    free(writer.bytes);
    return copy;
}

// A restored world has settled nothing, so this also shows that settling changes no result.
static void a_save_keeps_sleep_and_any_waking_that_is_due(void **state) {
    Rig *rig = *state;
    for (int round = 0; round < 3 * CHANGE_COUNT; round++) {
        sleeping_stack(rig, 3);
        rig_add(rig, rig_circle(8), 3, 400);
        rig_step(rig, round);
        if (round % 3 > 0) {
            rig_ok(rig, change(rig, (BodyId)(round % 3), round / 3));
        }
        World *copy = restored(rig->world);
        for (int tick = 0; tick < 150; tick++) {
            assert_true(world_hash(copy) == world_hash(rig->world));
            StepReport report;
            rig_ok(rig, world_step(copy, rig->scratch, TICK, &report, &rig->error));
            rig_step(rig, 1);
            assert_int_equal(report.event_count, rig->report.event_count);
        }
        world_destroy(copy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_stack_of_ten_stands_and_sleeps_within_two_seconds),
        RIG_TEST(waking_keeps_the_touches_and_the_load),
        RIG_TEST(any_change_to_the_floor_or_the_island_wakes_it),
        RIG_TEST(a_wall_that_arrives_wakes_only_what_it_touches),
        RIG_TEST(a_sleeper_is_struck_as_if_it_were_awake),
        RIG_TEST(a_sensor_comes_and_goes_without_waking_anything),
        RIG_TEST(what_nothing_brakes_keeps_drifting),
        RIG_TEST(one_body_or_the_world_can_refuse_sleep),
        RIG_TEST(joints_join_islands_and_their_anchors_wake_them),
        RIG_TEST(the_slowest_motor_keeps_turning),
        RIG_TEST(a_save_keeps_sleep_and_any_waking_that_is_due),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
