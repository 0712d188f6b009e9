// Edges, joins and moving walls.
#include "shared/base/random.h"
#include "shared/math/rotation.h"
#include "tests/shared/physics/rig.h"

static void nothing_catches_on_the_joins_of_a_chain(void **state) {
    Rig *rig = *state;
    const Vec2 wedge[] = {{-10, -8}, {10, -8}, {0, 8}};
    const Shape shapes[] = {rig_circle(8), rig_rect(16, 16), rig_outline(SHAPE_POLYGON, wedge, 3)};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        rig_reset(rig);
        rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -1000}, &rig->error));
        Vec2 points[101];
        for (int p = 0; p <= 100; p++) {
            points[p] = (Vec2){7.0f * (p - 50), 0};
        }
        rig->next.settings.friction = 0;
        rig_add(rig, rig_outline(SHAPE_CHAIN, points, 101), 0, 0);
        const float speed = i % 2 ? 150 : -150;
        const BodyId body = rig_add(rig, shapes[i / 2], 0, 8);
        rig_step(rig, 10);
        rig_launch(rig, body, speed, 0);
        for (int tick = 0; tick < 120; tick++) {
            rig_step(rig, 1);
            assert_near(rig_state(rig, body).velocity.x, speed, 0.01);
            assert_near(rig_state(rig, body).position.y, 8, 0.1);
        }
    }
}

static void a_box_slides_over_a_row_of_boxes(void **state) {
    Rig *rig = *state;
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -320}, &rig->error));
    rig->next.settings.friction = 0;
    for (int i = 0; i < 20; i++) {
        rig_add_static(rig, rig_rect(32, 32), 32.0f * i, -16);
    }
    const BodyId box = rig_add(rig, rig_rect(20, 20), 0, 10);
    rig_launch(rig, box, 170, 0);
    rig_step(rig, 180);
    assert_near(rig_state(rig, box).velocity.x, 170, 0.1);
}

static void things_rest_in_a_valley_and_on_a_peak(void **state) {
    Rig *rig = *state;
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -320}, &rig->error));
    const Vec2 hills[] = {{-100, 100}, {0, 0}, {100, 100}, {200, 0}};
    rig_add(rig, rig_outline(SHAPE_CHAIN, hills, 4), 0, 0);
    const BodyId ball = rig_add(rig, rig_circle(10), 0, 60);
    rig->next.settings.allows_rotation = false;
    const BodyId box = rig_add(rig, rig_rect(20, 20), 103, 140);
    rig_step(rig, 120);
    assert_near(rig_state(rig, ball).position.y, 10 * M_SQRT2, 0.1);
    assert_near(rig_state(rig, box).position.x, 103, 0.1);
    assert_near(rig_state(rig, box).position.y, 110, 0.1);
}

static void a_fast_body_hits_what_is_in_its_way_and_nothing_else(void **state) {
    Rig *rig = *state;
    rig_add_static(rig, rig_circle(10), 100, 0);
    const BodyId passing = rig_add(rig, rig_circle(2), 0, 80);
    rig_launch(rig, passing, 9600, -6000);
    rig_add(rig, rig_outline(SHAPE_EDGE, (Vec2[]){{0, -50}, {0, 50}}, 2), 250, 1000);
    const BodyId stopped = rig_add(rig, rig_rect(4, 4), 0, 1000);
    rig_launch(rig, stopped, 9600, 0);
    rig_step(rig, 5);
    assert_true(rig_state(rig, passing).velocity.x == 9600);
    assert_near(rig_state(rig, stopped).position.x, 248, 0.1);
}

static void carrying_pushes_and_placing_does_not(void **state) {
    Rig *rig = *state;
    const BodyId wall = rig_add(rig, rig_rect(20, 200), 0, 0);
    rig->next.settings.density = 1000;
    const BodyId ball = rig_add(rig, rig_circle(10), 50, 0);
    rig_ok(rig, world_place_body(rig->world, wall, (Vec2){100, 0}, 0, &rig->error));
    rig_step(rig, 1);
    assert_int_equal(rig->report.move_count, 0);
    for (int x = 98; x >= 0; x -= 2) {
        rig_ok(rig, world_move_body(rig->world, wall, (Vec2){(float)x, 0}, 0, &rig->error));
        rig_step(rig, 1);
        assert_true(rig_state(rig, wall).position.x == (float)x);
    }
    assert_near(rig_state(rig, ball).position.x, -20, 0.1);
    assert_near(rig_state(rig, ball).velocity.x, -120, 0.1);
    assert_true(rig_state(rig, wall).velocity.x == 0);
    assert_int_equal(rig->report.move_count, 1);
    assert_int_equal(rig->report.moves[0].owner, 2);
}

static void a_platform_carries_what_rests_on_it(void **state) {
    Rig *rig = *state;
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -320}, &rig->error));
    rig->next.settings.friction = 1;
    const BodyId platform = rig_add_static(rig, rig_rect(200, 20), 0, -10);
    const BodyId box = rig_add(rig, rig_rect(20, 20), 0, 10);
    rig_step(rig, 30);
    for (int tick = 1; tick <= 60; tick++) {
        const Vec2 next = {0.5f * tick, 0.25f * tick - 10};
        rig_ok(rig, world_move_body(rig->world, platform, next, 0, &rig->error));
        rig_step(rig, 1);
    }
    assert_near(rig_state(rig, box).velocity.x, 30, 0.1);
    assert_near(rig_state(rig, box).position.y, 25, 0.1);
}

static void a_turned_body_goes_on_falling(void **state) {
    Rig *rig = *state;
    rig_add_floor(rig);
    const BodyId box = rig_add(rig, rig_rect(20, 20), 0, 1000);
    for (int tick = 1; tick <= 60; tick++) {
        rig_ok(rig, world_turn_body(rig->world, box, 0.125f * tick, &rig->error));
        rig_step(rig, 1);
    }
    assert_true(rig_state(rig, box).rotation == 7.5f && rig_state(rig, box).spin == 0);
    assert_near(rig_state(rig, box).position.y, 840, 0.01);
}

static void a_body_steered_into_a_wall_leans_on_it(void **state) {
    Rig *rig = *state;
    rig->next.settings.restitution = 1;
    rig_add_static(rig, rig_rect(20, 200), 61, 0);
    const BodyId ball = rig_add(rig, rig_circle(10), 0, 0);
    for (int tick = 0; tick < 60; tick++) {
        rig_launch(rig, ball, 200, 0);
        rig_step(rig, 1);
        if (tick > 20) {
            assert_near(rig_state(rig, ball).position.x, 41, 0.125);
        }
    }
}

// Eight heavy players drive the others into the walls and corners of a crowded loop.
static void nothing_is_squeezed_out_of_a_loop(void **state) {
    enum { PLAYERS = 8, BODIES = 48 };
    Rig *rig = *state;
    Random random = {7};
    const Vec2 corners[] = {{0, 0}, {320, 0}, {320, 240}, {0, 240}};
    rig->next.settings.restitution = 1;
    rig->next.settings.friction = 0;
    rig->next.settings.max_speed = 200;
    rig_add(rig, rig_outline(SHAPE_LOOP, corners, 4), 0, 0);
    BodyId bodies[BODIES];
    for (int i = 0; i < BODIES; i++) {
        const float radius = random_between(&random, 8, 16);
        const int row = i / 8;
        rig->next.settings.density = i < PLAYERS ? 1000 : 1;
        bodies[i] = rig_add(rig, i % 2 ? rig_circle(radius) : rig_rect(2 * radius, 2 * radius),
                            20 + 40.0f * (i % 8), 20 + 40.0f * row);
    }
    Vec2 headings[PLAYERS];
    for (int tick = 0; tick < 2400; tick++) {
        for (int i = 0; i < PLAYERS; i++) {
            if (tick % 120 == 0) {
                const float angle = (float)random_below(&random, 8) * (float)M_PI_4;
                headings[i] = rotation_apply(rotation_from_angle(angle), (Vec2){200, 0});
            }
            rig_launch(rig, bodies[i], headings[i].x, headings[i].y);
        }
        rig_step(rig, 1);
        for (int i = 0; i < BODIES; i++) {
            const BodyState body = rig_state(rig, bodies[i]);
            assert_near(body.position.x, 160, 160);
            assert_near(body.position.y, 120, 120);
            assert_true(vec2_length(body.velocity) < 200.01f);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(nothing_catches_on_the_joins_of_a_chain),
        RIG_TEST(a_box_slides_over_a_row_of_boxes),
        RIG_TEST(things_rest_in_a_valley_and_on_a_peak),
        RIG_TEST(a_fast_body_hits_what_is_in_its_way_and_nothing_else),
        RIG_TEST(carrying_pushes_and_placing_does_not),
        RIG_TEST(a_platform_carries_what_rests_on_it),
        RIG_TEST(a_turned_body_goes_on_falling),
        RIG_TEST(a_body_steered_into_a_wall_leans_on_it),
        RIG_TEST(nothing_is_squeezed_out_of_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
