#include <math.h>

#include "shared/base/random.h"
#include "shared/math/rotation.h"
#include "tests/shared/physics/rig.h"

static const Vec2 UPRIGHT[] = {{0, -2000}, {0, 2000}};

static void no_bullet_passes_an_edge_or_a_dynamic_box(void **state) {
    Rig *rig = *state;
    for (int round = 0; round < 200; round++) {
        rig_reset(rig);
        const BodyId target = round % 2 ? rig_add(rig, rig_rect(0.2f * METRE, 4 * METRE), 0, 0)
                                        : rig_add(rig, rig_outline(SHAPE_EDGE, UPRIGHT, 2), 0, 0);
        rig->next.settings.precise = true;
        const Shape shape = round % 4 < 2 ? rig_circle(1.6f) : rig_rect(3, 3);
        const BodyId bullet = rig_add(rig, shape, -200 - 1.7f * (float)round, (float)(round % 7));
        rig_launch(rig, bullet, 300 * METRE, 0);
        for (int tick = 0; tick < 10; tick++) {
            rig_step(rig, 1);
            assert_true(rig_state(rig, bullet).position.x < rig_state(rig, target).position.x);
        }
    }
}

// A heavy ball sends a light one off at nearly twice its speed. Returns the light one.
static BodyId kick_towards_the_origin(Rig *rig) {
    rig->next.settings.restitution = 1;
    const BodyId light = rig_add(rig, rig_circle(2), -40, 0);
    rig->next.settings.precise = false;
    rig_launch(rig, rig_add(rig, rig_circle(30), -73, 0), 2000, 0);
    return light;
}

static void a_body_kicked_within_a_step_stops_at_a_wall_and_reports_it(void **state) {
    Rig *rig = *state;
    rig->next.settings.category = rig->next.settings.contacts = 1;
    rig_add_static(rig, rig_rect(1, 400), 0, 0);
    rig->next.settings.category = 2;
    const BodyId light = kick_towards_the_origin(rig);
    rig_step(rig, 1);
    assert_true(fabsf(rig_state(rig, light).position.x + 2.5f) < 0.5f);
    rig_step(rig, 1);
    assert_true(rig_state(rig, light).position.x < 0);
    assert_true(rig->beginnings > 0);
}

static void a_precise_body_kicked_within_a_step_stops_at_a_moving_one(void **state) {
    Rig *rig = *state;
    for (int asleep = 0; asleep < 2; asleep++) {
        rig_reset(rig);
        const BodyId plank = rig_add(rig, rig_rect(1, 400), 0, 0);
        rig_launch(rig, plank, asleep ? 0 : -60, 0);
        rig_step(rig, asleep ? 90 : 0);
        rig->next.settings.precise = true;
        const BodyId light = kick_towards_the_origin(rig);
        rig_step(rig, 1);
        const float apart = rig_state(rig, plank).position.x - rig_state(rig, light).position.x;
        assert_true(fabsf(apart - 2.5f) < 0.5f);
    }
}

static void a_kicked_body_passes_a_one_way_wall_from_behind_only(void **state) {
    Rig *rig = *state;
    for (int side = -1; side <= 1; side += 2) {
        rig_reset(rig);
        rig->next.settings.one_way = (Vec2){(float)side, 0};
        rig_add(rig, rig_outline(SHAPE_EDGE, UPRIGHT, 2), 0, 0);
        rig->next.settings.one_way = (Vec2){0, 0};
        const BodyId light = kick_towards_the_origin(rig);
        rig_step(rig, 1);
        assert_true(rig_state(rig, light).position.x * (float)side > 0);
    }
}

static void a_whirling_rod_does_not_pass_a_peg(void **state) {
    Rig *rig = *state;
    for (int spin = 60; spin < 600; spin += 45) {
        rig_reset(rig);
        rig->next.settings.category = rig->next.settings.contacts = 1;
        rig_add_static(rig, rig_circle(2), 0, 40);
        rig->next.spin = (float)spin;
        rig_add(rig, rig_rect(100, 4), 0, 0);
        rig_step(rig, 3);
        assert_true(rig->beginnings > 0);
    }
}

static void a_fast_box_slides_over_tiles_unhindered(void **state) {
    Rig *rig = *state;
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -10 * METRE}, &rig->error));
    rig->next.settings.friction = 0;
    for (int i = 0; i < 120; i++) {
        rig_add_static(rig, rig_rect(32, 32), 32 * (float)i, -16);
    }
    const BodyId box = rig_add(rig, rig_rect(16, 16), 0, 8);
    rig_step(rig, 20);
    rig_launch(rig, box, 3000, 0);
    rig_step(rig, 60);
    assert_true(fabsf(rig_state(rig, box).position.x - 3000) < 1);
}

static void listen_without_pushing(Rig *rig) {
    rig_reset(rig);
    rig->next.settings.category = rig->next.settings.contacts = 1;
    rig->next.settings.collides = 0;
}

static void assert_one_crossing(Rig *rig, Vec2 point) {
    rig_step(rig, 3);
    assert_int_equal(rig->beginnings, 1);
    assert_int_equal(rig->endings, 1);
    assert_true(vec2_length(vec2_subtract(rig->last_beginning.point, point)) < 0.1f);
    assert_true(rig->last_beginning.normal.x < -0.99f);
}

static void a_precise_body_touches_the_sensors_that_it_crosses(void **state) {
    Rig *rig = *state;
    for (int way = 0; way < 3; way++) {
        listen_without_pushing(rig);
        rig_add(rig, rig_outline(SHAPE_EDGE, UPRIGHT, 2), 0, 0);
        rig->next.settings.precise = way > 0;
        rig->next.settings.dynamic = way < 2;
        const BodyId bullet = rig_add(rig, rig_circle(1), -70, 5);
        if (way < 2) {
            rig_launch(rig, bullet, 9600, 0);
        } else {
            rig_ok(rig, world_move_body(rig->world, bullet, (Vec2){90, 5}, 0, &rig->error));
        }
        if (way > 0) {
            assert_one_crossing(rig, (Vec2){0, 5});
        } else {
            rig_step(rig, 3);
            assert_int_equal(rig->beginnings, 0);
        }
    }
}

static void a_moving_target_is_hit_only_if_it_is_there_in_time(void **state) {
    Rig *rig = *state;
    for (int late = 0; late < 2; late++) {
        listen_without_pushing(rig);
        rig_launch(rig, rig_add(rig, rig_rect(4, 20), 0, late ? -90 : -50), 0, 6000);
        rig->next.settings.precise = true;
        rig_launch(rig, rig_add(rig, rig_circle(1), -83, 0), 9600, 0);
        if (late) {
            rig_step(rig, 3);
            assert_int_equal(rig->beginnings, 0);
        } else {
            assert_one_crossing(rig, (Vec2){-2, 0});
        }
    }
}

static void a_precise_body_born_inside_a_sensor_touches_it_once(void **state) {
    Rig *rig = *state;
    listen_without_pushing(rig);
    rig_add_static(rig, rig_circle(10), 0, 0);
    rig->next.settings.precise = true;
    rig_launch(rig, rig_add(rig, rig_circle(1), 3, 0), 9600, 0);
    rig_step(rig, 4);
    assert_int_equal(rig->beginnings, 1);
    assert_int_equal(rig->endings, 1);
}

enum { CORNERS_MAX = 9, PRISONERS = 6 };

static bool is_inside(const Vec2 *corners, uint32_t count, Vec2 point) {
    bool inside = false;
    for (uint32_t i = 0; i < count; i++) {
        const Vec2 from = vec2_subtract(corners[i], point);
        const Vec2 to = vec2_subtract(corners[(i + 1) % count], point);
        inside ^= (from.y > 0) != (to.y > 0) && (vec2_cross(from, to) > 0) == (to.y > from.y);
    }
    return inside;
}

// A star, with sharp corners and hollow ones, of edges or of thin boxes.
static uint32_t build_cell(Rig *rig, Random *random, Vec2 *corners) {
    const uint32_t count = 3 + random_below(random, CORNERS_MAX - 2);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = rotation_apply(rotation_from_angle(6.2831853f * (float)i / (float)count),
                                    (Vec2){random_between(random, 150, 600), 0});
    }
    if (random_below(random, 3)) {
        rig_add(rig, rig_outline(SHAPE_LOOP, corners, count), 0, 0);
        return count;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Vec2 along = vec2_subtract(corners[(i + 1) % count], corners[i]);
        const Vec2 middle = vec2_add_scaled(corners[i], along, 0.5f);
        rig->next.rotation = (float)atan2((double)along.y, (double)along.x);
        rig_add_static(rig, rig_rect(vec2_length(along) + 1, 1), middle.x, middle.y);
    }
    return count;
}

static BodyId add_prisoner(Rig *rig, Random *random, int place) {
    const float size = random_between(random, 0.5f, 10);
    const Vec2 wedge[] = {{-size, -size / 2}, {2 * size, 0}, {-size, size / 2}};
    const Shape shapes[] = {rig_circle(size), rig_rect(size, size), rig_rect(4 * size, size / 2),
                            rig_outline(SHAPE_POLYGON, wedge, 3)};
    rig->next.settings.restitution = (float)random_below(random, 3) / 2;
    rig->next.settings.friction = (float)random_below(random, 2);
    rig->next.settings.density = random_below(random, 4) ? 1 : 100;
    rig->next.settings.precise = random_below(random, 4) == 0;
    return rig_add(rig, shapes[random_below(random, 4)], 0, 12 * (float)place - 30);
}

static void hurl(Rig *rig, Random *random, BodyId id) {
    const float speed = (float)pow(10, (double)random_between(random, 2, 6));
    const float spin = (float)pow(10, (double)random_between(random, -1, 4));
    rig_launch(rig, id, random_between(random, -speed, speed),
               random_between(random, -speed, speed));
    rig_ok(rig, world_set_spin(rig->world, id, random_between(random, -spin, spin), &rig->error));
}

static void nothing_escapes_a_thin_loop_at_any_speed(void **state) {
    Rig *rig = *state;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        rig_reset(rig);
        Vec2 corners[CORNERS_MAX];
        const uint32_t count = build_cell(rig, &random, corners);
        BodyId ids[PRISONERS];
        for (int i = 0; i < PRISONERS; i++) {
            ids[i] = add_prisoner(rig, &random, i);
        }
        for (int tick = 0; tick < 80; tick++) {
            hurl(rig, &random, ids[random_below(&random, PRISONERS)]);
            rig_step(rig, 1);
            for (int i = 0; i < PRISONERS; i++) {
                if (!is_inside(corners, count, rig_state(rig, ids[i]).position)) {
                    fail_msg("seed %d: body %d is out at tick %d", (int)seed, i, tick);
                }
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(no_bullet_passes_an_edge_or_a_dynamic_box),
        RIG_TEST(a_body_kicked_within_a_step_stops_at_a_wall_and_reports_it),
        RIG_TEST(a_precise_body_kicked_within_a_step_stops_at_a_moving_one),
        RIG_TEST(a_kicked_body_passes_a_one_way_wall_from_behind_only),
        RIG_TEST(a_whirling_rod_does_not_pass_a_peg),
        RIG_TEST(a_fast_box_slides_over_tiles_unhindered),
        RIG_TEST(a_precise_body_touches_the_sensors_that_it_crosses),
        RIG_TEST(a_moving_target_is_hit_only_if_it_is_there_in_time),
        RIG_TEST(a_precise_body_born_inside_a_sensor_touches_it_once),
        RIG_TEST(nothing_escapes_a_thin_loop_at_any_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
