// Refusals, changes to living bodies, memory, and the same bits every time.
#include "shared/base/random.h"
#include "tests/shared/physics/rig.h"

static void assert_refused(Rig *rig, Status status, const char *reason) {
    assert_int_equal(status, STATUS_INVALID);
    assert_contains(rig->error.message, reason);
}

static void bad_shapes_are_refused_and_change_nothing(void **state) {
    Rig *rig = *state;
    const BodyId body = rig_add(rig, rig_circle(5), 0, 0);
    const uint64_t before = world_hash(rig->world);
    const struct {
        Shape shape;
        const char *reason;
    } cases[] = {
        {rig_circle(0), "shape 2: circle's radius is 0"},
        {rig_circle(NAN), "radius is nan"},
        {rig_rect(4, -1), "height is -1"},
        {rig_rect(INFINITY, 1), "width is inf"},
        {rig_outline(SHAPE_EDGE, (Vec2[]){{1, 1}, {1, 1}}, 2), "at least 2 different points"},
        {rig_outline(SHAPE_LOOP, NULL, 0), "at least 3"},
        {rig_outline(SHAPE_CHAIN, (Vec2[]){{1, 1}, {NAN, 1}}, 2), "point 2 of the chain"},
        {rig_outline(SHAPE_POLYGON, (Vec2[]){{0, 0}, {1, 1}, {2, 2}}, 3), "no area"},
        {rig_outline(SHAPE_POLYGON, (Vec2[]){{0, 0}, {9, 9}, {9, 0}, {0, 9}}, 4), "crosses itself"},
        {rig_outline(SHAPE_POLYGON, (Vec2[]){{0, 0}, {9, 0}, {9, 9}, {4, 0}}, 4), "touches itself"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Shape shapes[] = {rig_rect(1, 1), cases[i].shape};
        assert_refused(rig, world_set_shapes(rig->world, body, shapes, 2, &rig->error),
                       cases[i].reason);
    }
    assert_refused(rig, world_set_shapes(rig->world, body, NULL, 0, &rig->error), "0 shapes");
    assert_true(world_hash(rig->world) == before);
    rig_step(rig, 1);
}

static void bad_numbers_are_refused_and_change_nothing(void **state) {
    Rig *rig = *state;
    World *world = rig->world;
    Error *error = &rig->error;
    const BodyId body = rig_add(rig, rig_circle(5), 0, 0);
    const uint64_t before = world_hash(world);
    const Vec2 bad = {0, NAN};
    assert_refused(rig, world_set_gravity(world, bad, error), "gravity is not a number");
    assert_refused(rig, world_set_velocity(world, body, bad, error), "velocity is not a number");
    assert_refused(rig, world_set_spin(world, body, INFINITY, error), "spin is inf");
    assert_refused(rig, world_set_mass(world, body, 0, error), "mass is 0");
    assert_refused(rig, world_place_body(world, body, bad, 0, error), "position");
    assert_refused(rig, world_move_body(world, body, (Vec2){0, 0}, NAN, error), "rotation");
    assert_refused(rig, world_apply_force(world, body, (Vec2){1, 0}, &bad, error), "point");
    assert_refused(rig, world_apply_impulse(world, body, bad, NULL, error), "impulse");
    assert_refused(rig, world_apply_torque(world, body, NAN, error), "torque");
    assert_refused(rig, world_apply_angular_impulse(world, body, NAN, error), "angular impulse");
    assert_refused(rig, world_step(world, rig->scratch, -1, &rig->report, error), "seconds is -1");
    BodySettings settings = world_body_settings(world, body);
    settings.friction = -1;
    assert_refused(rig, world_set_settings(world, body, &settings, error), "friction is -1");
    BodyOptions options = world_default_body();
    options.owner = 2;
    options.velocity = bad;
    BodyId id;
    assert_refused(rig, world_add_body(world, &options, &id, error), "vy is not a number");
    assert_true(world_hash(world) == before);
}

static void a_heap_on_one_spot_is_refused(void **state) {
    Rig *rig = *state;
    for (int i = 0; i < 1000; i++) {
        rig_add(rig, rig_circle(5), 0, 0);
    }
    assert_int_equal(world_step(rig->world, rig->scratch, TICK, &rig->report, &rig->error),
                     STATUS_FULL);
    assert_contains(rig->error.message, "spread the bodies out");
}

static void settings_change_at_any_time(void **state) {
    Rig *rig = *state;
    const BodyId floor = rig_add_floor(rig);
    assert_false(world_body_settings(rig->world, floor).dynamic);
    const BodyId box = rig_add(rig, rig_rect(10, 10), 0, 100);
    rig_step(rig, 30);
    BodySettings settings = world_body_settings(rig->world, box);
    settings.dynamic = false;
    rig_ok(rig, world_set_settings(rig->world, box, &settings, &rig->error));
    rig_step(rig, 60);
    assert_near(rig_state(rig, box).position.y, 60, 0.01);

    settings.dynamic = true;
    rig_ok(rig, world_set_settings(rig->world, box, &settings, &rig->error));
    rig_step(rig, 60);
    assert_near(rig_state(rig, box).position.y, 5, 0.05);

    settings.collides = 0;
    rig_ok(rig, world_set_settings(rig->world, box, &settings, &rig->error));
    rig_step(rig, 60);
    assert_near(rig_state(rig, box).position.y, -155, 0.1);
}

static void a_step_of_no_time_moves_only_what_is_carried(void **state) {
    Rig *rig = *state;
    rig_add_floor(rig);
    const BodyId ball = rig_add(rig, rig_circle(5), 0, 4);
    rig->next.settings.category = rig->next.settings.contacts = 1;
    const BodyId door = rig_add_static(rig, rig_rect(5, 5), 100, 50);
    rig_add_static(rig, rig_rect(5, 5), 122, 50);
    rig_launch(rig, ball, 10, 0);
    rig_ok(rig, world_move_body(rig->world, door, (Vec2){120, 50}, 1, &rig->error));
    rig_ok(rig, world_step(rig->world, rig->scratch, 0, &rig->report, &rig->error));
    assert_int_equal(rig->report.move_count, 0);
    assert_int_equal(rig->report.event_count, 1);
    assert_true(rig_state(rig, ball).velocity.x == 10 && rig_state(rig, door).position.x == 120);
}

static void every_settled_body_can_be_placed_at_once(void **state) {
    Rig *rig = *state;
    rig->next.settings.category = rig->next.settings.contacts = 1;
    for (int i = 0; i < 100; i++) {
        rig_add_static(rig, rig_circle(5), 100.0f * i, 0);
    }
    rig_step(rig, 1);
    for (BodyId id = 1; id <= 100; id++) {
        rig_ok(rig, world_place_body(rig->world, id, (Vec2){9.0f * id, 0}, 0, &rig->error));
    }
    rig_step(rig, 5);
    assert_int_equal(rig->beginnings, 99);
    assert_int_equal(rig->endings, 0);
}

static void a_busy_moment_leaves_no_memory_behind(void **state) {
    enum { CROWD = 1500 };
    Rig *rig = *state;
    rig_add_floor(rig);
    const BodyId resident = rig_add(rig, rig_rect(10, 10), -50, 5);
    rig_step(rig, 10);
    const size_t calm = world_bytes(rig->world);
    rig->next.settings.category = rig->next.settings.contacts = 1;
    BodyId crowd[CROWD];
    for (int i = 0; i < CROWD; i++) {
        const int row = i / 300;
        crowd[i] = rig_add(rig, rig_rect(4, 4), 5.0f * (i % 300), 2 + 4.0f * row);
    }
    rig_step(rig, 70);
    assert_true(world_bytes(rig->world) > calm + 200000);
    for (int i = 0; i < CROWD; i++) {
        world_remove_body(rig->world, crowd[i]);
    }
    const BodyId latecomer = rig_add(rig, rig_circle(2), 0, 2); // It takes the highest slot.
    rig_step(rig, 300);
    assert_near(rig_state(rig, latecomer).position.y, 2, 0.2);
    world_remove_body(rig->world, latecomer);
    rig_step(rig, 300);
    assert_in_range(world_bytes(rig->world), 1, calm + 24000);

    const BodyId heir = rig_add(rig, rig_rect(10, 10), -50, 30);
    rig_step(rig, 90);
    assert_near(rig_state(rig, resident).position.y, 5, 0.2);
    assert_near(rig_state(rig, heir).position.y, 15, 0.4);
}

static void an_arena_is_small_and_churn_does_not_grow_it(void **state) {
    Rig *rig = *state;
    rig_load(rig, scenes_describe(SCENE_ARENA, 1, 1));
    rig_step(rig, 300);
    assert_in_range(world_bytes(rig->world), 1, 26000);
    const Vec2 wedge[] = {{-4, -4}, {4, -4}, {0, 4}};
    for (int i = 0; i < 1000; i++) {
        const BodyId id = rig_add(rig, rig_outline(SHAPE_POLYGON, wedge, 3), 800, 450);
        rig_step(rig, 1);
        world_remove_body(rig->world, id);
    }
    assert_in_range(world_bytes(rig->world), 1, 48000);
    for (BodyId id = 2; id <= 129; id++) {
        assert_near(rig_state(rig, id).position.y, 450, 450);
    }
}

static Shape random_shape(Random *random, float size) {
    static const Vec2 kite[] = {{0, -9}, {12, 0}, {0, 20}, {-7, 0}};
    switch (random_below(random, 3)) {
    case 0:
        return rig_circle(size);
    case 1:
        return rig_rect(2 * size, size);
    default:
        return rig_outline(SHAPE_POLYGON, kite, 4);
    }
}

// `spare` removed bodies beforehand give the others different ids.
static uint64_t hash_of_a_tumble(Rig *rig, uint64_t seed, int spare) {
    rig_reset(rig);
    for (int i = 0; i < spare; i++) {
        rig_add(rig, rig_circle(1), 0, 0);
    }
    for (BodyId id = 1; id <= (BodyId)spare; id++) {
        world_remove_body(rig->world, id);
    }
    rig->last_owner = 0;
    rig->next.settings.category = rig->next.settings.contacts = 1;
    rig_add_floor(rig);
    rig_add(rig, rig_rect(600, 10), 0, 5); // It touches more bodies than there are colours.
    Random random = {seed};
    for (int i = 0; i < 150; i++) {
        const int row = i / 20;
        rig->next.settings.restitution = random_between(&random, 0, 0.6f);
        rig->next.settings.dynamic = i % 29 != 28;
        rig->next.rotation = random_between(&random, 0, 6);
        const Shape shape = random_shape(&random, random_between(&random, 5, 12));
        rig_add(rig, shape, 28.0f * (i % 20 - 10), 40 + 40.0f * row);
    }
    rig_step(rig, 180);
    return world_hash(rig->world);
}

static void results_depend_on_neither_ids_nor_vector_width(void **state) {
    Rig *rig = *state;
    const uint64_t hash = hash_of_a_tumble(rig, 1, 0);

    assert_true(hash_of_a_tumble(rig, 2, 0) != hash);
    assert_true(hash_of_a_tumble(rig, 1, 70) == hash);
    world_scratch_use_narrow_vectors(rig->scratch);
    assert_true(hash_of_a_tumble(rig, 1, 0) == hash);
}

static float any_magnitude(Random *random, float lowest, float highest) {
    return powf(10, random_between(random, lowest, highest));
}

static void extreme_bodies_stay_finite(void **state) {
    Rig *rig = *state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Random random = {seed};
        rig_reset(rig);
        rig_add_floor(rig);
        for (int i = 0; i < 12; i++) {
            rig->next.settings.density = any_magnitude(&random, -8.9f, 8.9f);
            rig->next.settings.restitution = i % 2 ? random_between(&random, 0, 10) : 0;
            rig->next.settings.friction = any_magnitude(&random, -3, 5.9f);
            rig->next.velocity =
                (Vec2){any_magnitude(&random, -3, 5.9f), -any_magnitude(&random, -3, 5.9f)};
            rig->next.spin = any_magnitude(&random, -3, 3.9f);
            const Shape shape = random_shape(&random, any_magnitude(&random, -1.9f, 5.6f));
            rig_add(rig, shape, random_between(&random, -9, 9), random_between(&random, -9, 9));
        }
        for (int tick = 0; tick < 30; tick++) {
            const float seconds = any_magnitude(&random, -7, 0);
            rig_ok(rig, world_step(rig->world, rig->scratch, seconds, &rig->report, &rig->error));
        }
        for (BodyId id = 1; id <= rig->last_owner; id++) {
            const BodyState body = rig_state(rig, id);
            if (!isfinite(body.position.x + body.position.y + body.rotation + body.velocity.x)) {
                fail_msg("seed %d, body %u", (int)seed, id);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(bad_shapes_are_refused_and_change_nothing),
        RIG_TEST(bad_numbers_are_refused_and_change_nothing),
        RIG_TEST(a_heap_on_one_spot_is_refused),
        RIG_TEST(settings_change_at_any_time),
        RIG_TEST(a_step_of_no_time_moves_only_what_is_carried),
        RIG_TEST(every_settled_body_can_be_placed_at_once),
        RIG_TEST(a_busy_moment_leaves_no_memory_behind),
        RIG_TEST(an_arena_is_small_and_churn_does_not_grow_it),
        RIG_TEST(results_depend_on_neither_ids_nor_vector_width),
        RIG_TEST(extreme_bodies_stay_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
