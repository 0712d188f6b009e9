// The engine against closed forms, in metres.
#include "shared/math/rotation.h"
#include "tests/shared/physics/rig.h"

#define assert_share(actual, expected, share) \
    assert_near(actual, expected, fabs((expected) * (share)))

static BodyId add_unit_box(Rig *rig, float x, float y) {
    const BodyId box = rig_add(rig, rig_rect(METRE, METRE), x, y);
    rig_ok(rig, world_set_mass(rig->world, box, 1, &rig->error));
    return box;
}

static void a_body_falls_freely(void **state) {
    Rig *rig = *state;
    rig_add_floor(rig);
    const BodyId ball = rig_add(rig, rig_circle(8), 0, 10 * METRE);
    rig_step(rig, 60);
    assert_near(rig_state(rig, ball).velocity.y / METRE, -10, 0.001);
    assert_near(rig_state(rig, ball).position.y / METRE, 5, 0.001);
}

static void mass_and_inertia_have_their_closed_forms(void **state) {
    Rig *rig = *state;
    rig->next.settings.density = 2;
    const BodyMass disc = world_body_mass(rig->world, rig_add(rig, rig_circle(10), 0, 0));
    assert_share(disc.mass, 200 * M_PI, 1e-5);
    assert_share(disc.inertia, 200 * M_PI * 50, 1e-5);

    const Vec2 clockwise[] = {{10, 10}, {10, 14}, {16, 14}, {16, 10}, {10, 10}};
    const Shape boxes[] = {rig_rect(6, 4), rig_outline(SHAPE_POLYGON, clockwise, 5)};
    for (int i = 0; i < 2; i++) {
        const BodyMass box = world_body_mass(rig->world, rig_add(rig, boxes[i], 0, 0));
        assert_share(box.mass, 48, 1e-5);
        assert_share(box.inertia, 48 * (36 + 16) / 12.0, 1e-5);
        assert_near(box.center.x, 13 * i, 1e-5);
    }
}

static void several_shapes_make_one_mass(void **state) {
    Rig *rig = *state;
    const BodyId body = rig_add(rig, rig_circle(1), 0, 0);
    const Shape halves[] = {{.kind = SHAPE_RECT, .size = {2, 4}, .center = {1, 0}},
                            {.kind = SHAPE_RECT, .size = {4, 4}, .center = {4, 0}}};
    rig_ok(rig, world_set_shapes(rig->world, body, halves, 2, &rig->error));
    assert_share(world_body_mass(rig->world, body).inertia, 24 * (36 + 16) / 12.0, 1e-5);

    // Half a turn about the centre of mass, at x = 3, swings the origin to the other side.
    rig_ok(rig, world_set_spin(rig->world, body, (float)M_PI, &rig->error));
    rig_step(rig, 60);
    assert_near(rig_state(rig, body).position.x, 6, 1e-3);
    assert_near(rig_state(rig, body).position.y, 0, 1e-3);
}

static void an_impulse_off_centre_also_spins(void **state) {
    Rig *rig = *state;
    const BodyId box = add_unit_box(rig, 0, 0);
    rig_ok(rig, world_apply_impulse(rig->world, box, (Vec2){2 * METRE, 0}, &(Vec2){0, METRE / 2},
                                    &rig->error));
    assert_near(rig_state(rig, box).velocity.x / METRE, 2, 1e-5);
    assert_near(rig_state(rig, box).spin, -6, 1e-5);
}

static void a_force_and_a_torque_last_one_tick(void **state) {
    Rig *rig = *state;
    const BodyId box = add_unit_box(rig, 0, 0);
    for (int tick = 0; tick < 60; tick++) {
        rig_ok(rig, world_apply_force(rig->world, box, (Vec2){3 * METRE, 0}, NULL, &rig->error));
        rig_ok(rig, world_apply_torque(rig->world, box, 0.5f * METRE * METRE, &rig->error));
        rig_step(rig, 1);
    }
    rig_step(rig, 10);
    assert_near(rig_state(rig, box).velocity.x / METRE, 3, 0.001);
    assert_near(rig_state(rig, box).spin, 3, 0.001);
}

static void damping_is_exponential(void **state) {
    Rig *rig = *state;
    rig->next.settings.linear_damping = 1;
    rig->next.settings.angular_damping = 2;
    rig->next.spin = 10;
    const BodyId box = add_unit_box(rig, 0, 0);
    rig_launch(rig, box, 10 * METRE, 0);
    rig_step(rig, 60);
    assert_share(rig_state(rig, box).velocity.x / METRE, 3.679, 0.005);
    assert_share(rig_state(rig, box).spin, 1.353, 0.005);
}

static void equal_masses_trade_speeds(void **state) {
    Rig *rig = *state;
    rig->next.settings.restitution = 1;
    const Shape shapes[] = {rig_circle(16), rig_rect(32, 32)};
    for (int i = 0; i < 2; i++) {
        const BodyId first = rig_add(rig, shapes[i], 0, 100.0f * i);
        const BodyId second = rig_add(rig, shapes[i], 101, 100.0f * i);
        rig_launch(rig, first, 5 * METRE, 0);
        rig_step(rig, 60);
        assert_near(rig_state(rig, first).velocity.x / METRE, 0, 0.001);
        assert_near(rig_state(rig, first).position.x, 69, 0.01);
        assert_near(rig_state(rig, second).velocity.x / METRE, 5, 0.001);
        assert_near(rig_state(rig, second).spin, 0, 0.001);
    }
}

static void bodies_that_do_not_bounce_share_their_momentum(void **state) {
    Rig *rig = *state;
    const BodyId light = rig_add(rig, rig_circle(16), 0, 0);
    rig->next.settings.density = 3;
    const BodyId heavy = rig_add(rig, rig_circle(16), 100, 0);
    rig_launch(rig, light, 4 * METRE, 0);
    rig_step(rig, 60);
    assert_near(rig_state(rig, light).velocity.x / METRE, 1, 0.001);
    assert_near(rig_state(rig, heavy).velocity.x / METRE, 1, 0.001);
}

static void a_dropped_ball_rebounds_and_comes_to_rest(void **state) {
    Rig *rig = *state;
    const float restitutions[] = {0.5f, 0.8f};
    for (int i = 0; i < 2; i++) {
        rig_reset(rig);
        rig_add_floor(rig);
        rig->next.settings.restitution = restitutions[i];
        const BodyId ball = rig_add(rig, rig_circle(16), 0, 16 + 5 * METRE);
        rig_step(rig, 62);
        float peak = 0;
        for (int tick = 0; tick < 120; tick++) {
            rig_step(rig, 1);
            peak = fmaxf(peak, rig_state(rig, ball).position.y - 16);
        }
        assert_share(peak / METRE, 5 * restitutions[i] * restitutions[i], 0.003);
        rig_step(rig, 600);
        assert_near(rig_state(rig, ball).position.y, 16, 0.05);
        assert_near(rig_state(rig, ball).velocity.y, 0, 0.01);
    }
}

static void friction_stops_a_sliding_box(void **state) {
    Rig *rig = *state;
    rig->next.settings.friction = 0.5f;
    rig_add_floor(rig);
    const BodyId box = add_unit_box(rig, 0, METRE / 2);
    rig_launch(rig, box, 5 * METRE, 0);
    rig_step(rig, 120);
    assert_share(rig_state(rig, box).position.x / METRE, 2.5, 0.01);
}

static BodyState after_two_seconds_on_a_slope(Rig *rig, float degrees) {
    rig_reset(rig);
    rig->next.settings.friction = 0.5f;
    rig->next.rotation = degrees * (float)M_PI / 180;
    rig_add_floor(rig);
    const Rotation slope = rotation_from_angle(rig->next.rotation);
    const Vec2 start = rotation_apply(slope, (Vec2){0, METRE / 2});
    const BodyId box = add_unit_box(rig, start.x, start.y);
    rig_step(rig, 120);
    BodyState end = rig_state(rig, box);
    end.position = rotation_unapply(slope, end.position);
    return end;
}

static void a_box_holds_on_a_gentle_slope_and_slides_on_a_steep_one(void **state) {
    assert_near(after_two_seconds_on_a_slope(*state, 20).position.x / METRE, 0, 0.001);
    assert_share(vec2_length(after_two_seconds_on_a_slope(*state, 35).velocity) / METRE, 3.28,
                 0.01);
}

static void a_skidding_disc_ends_up_rolling(void **state) {
    Rig *rig = *state;
    rig->next.settings.friction = 0.5f;
    rig_add_floor(rig);
    const BodyId disc = rig_add(rig, rig_circle(16), 0, 16);
    rig_launch(rig, disc, 6 * METRE, 0);
    rig_step(rig, 120);
    assert_share(rig_state(rig, disc).velocity.x / METRE, 4, 0.005);
    assert_share(rig_state(rig, disc).spin, -8, 0.005);
}

static void a_stack_of_ten_stands(void **state) {
    Rig *rig = *state;
    const Vec2 square[] = {{-16, -16}, {16, -16}, {16, 16}, {-16, 16}};
    const Shape shapes[] = {rig_rect(32, 32), rig_outline(SHAPE_POLYGON, square, 4)};
    rig_add_floor(rig);
    BodyId tops[2];
    for (int i = 0; i < 20; i++) {
        const int level = i / 2;
        tops[i % 2] = rig_add(rig, shapes[i % 2], 100.0f * (i % 2), 16 + 32.0f * level);
    }
    rig_step(rig, 600);
    for (int i = 0; i < 2; i++) {
        assert_near((rig_state(rig, tops[i]).position.x - 100 * i) / METRE, 0, 0.02);
        assert_near(rig_state(rig, tops[i]).position.y / METRE, 9.5, 0.05);
    }
}

static void a_light_box_bears_one_a_hundred_times_heavier(void **state) {
    Rig *rig = *state;
    rig_add_floor(rig);
    rig_add(rig, rig_rect(32, 32), 0, 16);
    rig->next.settings.density = 100;
    const BodyId heavy = rig_add(rig, rig_rect(32, 32), 0, 48);
    rig_step(rig, 600);
    assert_near(rig_state(rig, heavy).position.y / METRE, 1.5, 0.06);
}

static void the_pyramid_stands(void **state) {
    Rig *rig = *state;
    rig_load(rig, scenes_describe(SCENE_PYRAMID, 0, 1));
    const BodyId top = rig->last_owner;
    const Vec2 start = rig_state(rig, top).position;
    rig_step(rig, 1200);
    assert_near(rig_state(rig, top).position.x / METRE, start.x / METRE, 0.01);
    assert_near(rig_state(rig, top).position.y / METRE, start.y / METRE, 0.05);
}

static void a_one_way_push_leaves_the_pusher_its_speed(void **state) {
    Rig *rig = *state;
    rig->next.settings.collides = 0;
    const BodyId pusher = rig_add(rig, rig_rect(32, 32), 0, 0);
    rig->next.settings.collides = BODY_COLLIDES_ALL;
    rig->next.settings.linear_damping = 3;
    const BodyId pushed = rig_add(rig, rig_rect(32, 32), 50, 0);
    rig_launch(rig, pusher, 100, 0);
    rig_step(rig, 60);
    assert_true(rig_state(rig, pusher).velocity.x == 100 && rig_state(rig, pusher).spin == 0);
    assert_near(rig_state(rig, pushed).position.x, 132, 0.2);
}

static double energy_of(const Rig *rig) {
    double energy = 0;
    for (BodyId id = 1; id <= rig->last_owner; id++) {
        const BodyState body = rig_state(rig, id);
        const BodyMass mass = world_body_mass(rig->world, id);
        energy += mass.mass * vec2_dot(body.velocity, body.velocity) +
                  mass.inertia * body.spin * body.spin;
    }
    return energy / 2;
}

static void the_arena_keeps_its_energy(void **state) {
    Rig *rig = *state;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        PhysicsScene *scene = scenes_describe(SCENE_ARENA, seed, 1);
        for (uint32_t i = 0; i < scene->body_count; i++) {
            scene->bodies[i].restitution = 1;
        }
        rig_load(rig, scene);
        const double before = energy_of(rig);
        rig_step(rig, 3600);
        assert_share(energy_of(rig) / before, 1, 0.01);
    }
}

static void a_slow_or_glancing_ball_reflects(void **state) {
    Rig *rig = *state;
    const Vec2 velocities[] = {{0, -0.5f}, {200, -1}, {-30, -3000}};
    for (size_t i = 0; i < COUNT_OF(velocities); i++) {
        rig_reset(rig);
        rig->next.settings.restitution = 1;
        rig->next.settings.friction = 0;
        rig->next.settings.affected_by_gravity = false;
        rig_add_floor(rig);
        const BodyId ball = rig_add(rig, rig_circle(8), 0, 8 - velocities[i].y * 0.99f);
        rig_launch(rig, ball, velocities[i].x, velocities[i].y);
        rig_step(rig, 120);
        assert_near(rig_state(rig, ball).velocity.x, velocities[i].x, 1e-4);
        assert_share(rig_state(rig, ball).velocity.y, -velocities[i].y, 1e-5);
        assert_near(rig_state(rig, ball).position.y, 8 - velocities[i].y * 1.01, 0.01);
    }
}

static void max_speed_holds_against_gravity(void **state) {
    Rig *rig = *state;
    rig_add_floor(rig);
    rig->next.settings.max_speed = 50;
    const BodyId ball = rig_add(rig, rig_circle(8), 0, 1000);
    rig_launch(rig, ball, 0, -400);
    rig_step(rig, 60);
    assert_near(rig_state(rig, ball).velocity.y, -50, 1e-3);
    assert_near(rig_state(rig, ball).position.y, 950, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_body_falls_freely),
        RIG_TEST(mass_and_inertia_have_their_closed_forms),
        RIG_TEST(several_shapes_make_one_mass),
        RIG_TEST(an_impulse_off_centre_also_spins),
        RIG_TEST(a_force_and_a_torque_last_one_tick),
        RIG_TEST(damping_is_exponential),
        RIG_TEST(equal_masses_trade_speeds),
        RIG_TEST(bodies_that_do_not_bounce_share_their_momentum),
        RIG_TEST(a_dropped_ball_rebounds_and_comes_to_rest),
        RIG_TEST(friction_stops_a_sliding_box),
        RIG_TEST(a_box_holds_on_a_gentle_slope_and_slides_on_a_steep_one),
        RIG_TEST(a_skidding_disc_ends_up_rolling),
        RIG_TEST(a_stack_of_ten_stands),
        RIG_TEST(a_light_box_bears_one_a_hundred_times_heavier),
        RIG_TEST(the_pyramid_stands),
        RIG_TEST(a_one_way_push_leaves_the_pusher_its_speed),
        RIG_TEST(the_arena_keeps_its_energy),
        RIG_TEST(a_slow_or_glancing_ball_reflects),
        RIG_TEST(max_speed_holds_against_gravity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
