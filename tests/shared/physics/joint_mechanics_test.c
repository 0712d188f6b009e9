// Joints against closed forms, and the machines that games build from them.
#include "tests/shared/physics/joint_rig.h"

#define MILLIMETRE (METRE / 1000)

// Over five swings of x through `middle`. `each_tick` may check anything else.
static double period_of(Rig *rig, BodyId id, float middle, void (*each_tick)(Rig *, BodyId)) {
    double first = 0;
    float before = rig_state(rig, id).position.x - middle;
    for (int tick = 0, swings = 0; tick < 1200; tick++) {
        rig_step(rig, 1);
        if (each_tick) {
            each_tick(rig, id);
        }
        const float now = rig_state(rig, id).position.x - middle;
        if (before > 0 && now <= 0) {
            const double time = (tick + (double)(before / (before - now))) / 60;
            first = swings == 0 ? time : first;
            if (swings++ == 5) {
                return (time - first) / 5;
            }
        }
        before = now;
    }
    return 0;
}

static void check_two_metres(Rig *rig, BodyId id) {
    assert_near(vec2_length(rig_state(rig, id).position), 2 * METRE, MILLIMETRE);
}

static void a_pendulum_keeps_its_period_and_length(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    const BodyId bob =
        rig_add(rig, rig_circle(0.1f * METRE), 2 * METRE * sinf(0.1f), -2 * METRE * cosf(0.1f));
    rig_pin(rig, bob, 0, 0, 0);
    assert_near(period_of(rig, bob, 0, check_two_metres), 2.813, 2.813 * 0.005);
}

static void a_spring_swings_at_its_frequency_until_it_is_damped(void **state) {
    Rig *rig = *state;
    const BodyId ball = rig_add(rig, rig_circle(8), 96, 0);
    JointOptions options = rig_joint(rig, JOINT_SPRING, ball, 0, (Vec2){96, 0}, (Vec2){0, 0});
    options.settings.length = 64;
    options.settings.frequency = 1;
    options.settings.damping = 0;
    const JointId spring = rig_join(rig, options);
    assert_near(period_of(rig, ball, 64, NULL), 1, 0.01);
    assert_near(rig_state(rig, ball).velocity.x, -32 * 2 * M_PI, 10);

    options.settings.damping = 1;
    rig_ok(rig, world_set_joint(rig->world, spring, &options.settings, &rig->error));
    for (int tick = 0; tick < 120; tick++) {
        rig_step(rig, 1);
        assert_true(rig_state(rig, ball).position.x < 64.01f);
    }
    assert_near(world_joint_state(rig->world, spring).position, 64, 0.2);
}

static void a_limit_is_slack_between_its_lengths(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    const BodyId ball = rig_add(rig, rig_circle(4), METRE, 0);
    JointOptions options = rig_joint(rig, JOINT_LIMIT, ball, 0, (Vec2){METRE, 0}, (Vec2){0, 0});
    options.settings.min = METRE / 2;
    options.settings.max = 2 * METRE;
    const JointId rope = rig_join(rig, options);
    rig_step(rig, 20);
    assert_near(rig_state(rig, ball).velocity.y, -10 * METRE / 3, 0.01);
    for (int tick = 0; tick < 600; tick++) {
        rig_step(rig, 1);
        assert_true(rig_stretch(rig, rope) <= 2.005f * METRE);
    }
    assert_near(rig_stretch(rig, rope), 2 * METRE, 5 * MILLIMETRE);

    rig_ok(rig, world_place_body(rig->world, ball, (Vec2){0, METRE}, 0, &rig->error));
    rig_launch(rig, ball, 0, 0);
    rig_step(rig, 60);
    assert_near(rig_state(rig, ball).position.y, METRE / 2, MILLIMETRE);
}

static void a_slider_keeps_to_its_axis_and_its_limit(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    const BodyId box = rig_add(rig, rig_rect(METRE, METRE), 0, 0);
    JointOptions options = rig_joint_at(rig, JOINT_SLIDE, box, 0, 0, 0);
    options.axis = (Vec2){4, -3};
    options.settings.max = 2 * METRE;
    const JointId slide = rig_join(rig, options);
    for (int tick = 0; tick < 180; tick++) {
        rig_step(rig, 1);
        const Vec2 position = rig_state(rig, box).position;
        assert_near(vec2_dot(position, (Vec2){0.6f, 0.8f}), 0, MILLIMETRE);
        assert_true(vec2_length(position) < 2 * METRE + MILLIMETRE);
    }
    assert_near(world_joint_state(rig->world, slide).position, 2 * METRE, MILLIMETRE);
    assert_near(rig_state(rig, box).rotation, 0, 1e-4);
}

static void a_cantilever_holds_and_reports_its_load(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    const BodyId beam = rig_add(rig, rig_rect(METRE, METRE / 10), METRE / 2, 0);
    const JointId weld = rig_join(rig, rig_joint_at(rig, JOINT_FIXED, beam, 0, 0, 0));
    rig_step(rig, 300);
    const BodyState now = rig_state(rig, beam);
    assert_near(now.position.y + sinf(now.rotation) * METRE / 2, 0, 5 * MILLIMETRE);
    const float weight = world_body_mass(rig->world, beam).mass * 10 * METRE;
    assert_near(world_joint_state(rig->world, weld).force.y / weight, 1, 0.001);
    assert_near(world_joint_state(rig->world, weld).torque / weight, METRE / 2, 0.02);
}

static void a_motor_turns_a_door_as_far_as_its_limits(void **state) {
    Rig *rig = *state;
    const BodyId door = rig_add(rig, rig_rect(64, 4), 32, 0);
    JointOptions options = rig_joint_at(rig, JOINT_PIN, door, 0, 0, 0);
    options.settings.min = -0.5f;
    options.settings.max = 4;
    options.settings.has_motor = true;
    options.settings.motor_speed = 2;
    const JointId hinge = rig_join(rig, options);
    rig_step(rig, 60);
    assert_near(world_joint_state(rig->world, hinge).speed, 2, 0.001);
    rig_step(rig, 180);
    assert_near(rig_state(rig, door).rotation, 4, 0.002);

    options.settings.motor_speed = -20;
    options.settings.motor_strength = 1e20f;
    rig_ok(rig, world_set_joint(rig->world, hinge, &options.settings, &rig->error));
    rig_step(rig, 60);
    assert_near(world_joint_state(rig->world, hinge).position, -0.5, 0.002);
    assert_near(rig_stretch(rig, hinge), 0, MILLIMETRE);
}

static void a_motor_uses_no_more_than_its_strength(void **state) {
    Rig *rig = *state;
    const BodyId box = rig_add(rig, rig_rect(10, 10), 0, 0);
    const BodyId base = rig_add(rig, rig_rect(20, 10), 0, 0);
    JointOptions options = rig_joint_at(rig, JOINT_SLIDE, box, base, 0, 0);
    options.settings.has_motor = true;
    options.settings.motor_speed = 500;
    options.settings.motor_strength = 1000;
    const JointId slide = rig_join(rig, options);
    rig_step(rig, 60);
    assert_near(rig_state(rig, box).velocity.x, 10, 0.001);
    assert_near(rig_state(rig, base).velocity.x, -5, 0.001);
    assert_near(world_joint_state(rig->world, slide).force.x, 1000, 0.1);
}

static void a_bridge_carries_a_crate_fifty_times_a_plank(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    rig->next.settings.friction = 0.6f;
    BodyId last = 0;
    JointId pins[21];
    for (int i = 0; i < 20; i++) {
        const BodyId plank = rig_add(rig, rig_rect(32, 8), 32 * (float)i + 16, 0);
        pins[i] = rig_pin(rig, plank, last, 32 * (float)i, 0);
        last = plank;
    }
    pins[20] = rig_pin(rig, last, 0, 640, 0);
    const BodyId crate = rig_add(rig, rig_rect(48, 48), 320, 60);
    rig_ok(rig, world_set_mass(rig->world, crate, 50 * 256, &rig->error));
    rig_step(rig, 1200);
    for (int i = 0; i <= 20; i++) {
        assert_near(rig_stretch(rig, pins[i]), 0, 1);
    }
    assert_near(rig_state(rig, crate).position.x, 320, 16);
    assert_near(rig_state(rig, crate).position.y, -24, 16);
    assert_near(vec2_length(rig_state(rig, crate).velocity), 0, 2);
    float held = 0; // On average, since it still bobs.
    for (int tick = 0; tick < 300; tick++) {
        rig_step(rig, 1);
        held += world_joint_state(rig->world, pins[0]).force.y / 300;
        held += world_joint_state(rig->world, pins[20]).force.y / 300;
    }
    assert_near(held / (70 * 256 * 10 * METRE), 1, 0.03);
}

static void a_car_drives_at_the_speed_of_its_wheels(void **state) {
    Rig *rig = *state;
    rig->next.settings.friction = 0.9f;
    rig_add_floor(rig);
    const BodyId chassis = rig_add(rig, rig_rect(100, 20), 0, 26);
    for (int side = -1; side <= 1; side += 2) {
        const BodyId wheel = rig_add(rig, rig_circle(16), 40 * (float)side, 16);
        JointOptions axle = rig_joint_at(rig, JOINT_PIN, wheel, chassis, 40 * (float)side, 16);
        axle.settings.has_motor = true;
        axle.settings.motor_speed = -10;
        rig_join(rig, axle);
    }
    rig_step(rig, 300);
    assert_near(rig_state(rig, chassis).velocity.x, 160, 1.6);
    assert_near(rig_state(rig, chassis).position.y, 26, 0.5);
    assert_near(rig_state(rig, chassis).rotation, 0, 0.01);
}

static void a_rope_swings_a_weight_and_gains_no_energy(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    BodyId links[31] = {0};
    JointId pins[31];
    for (int i = 1; i <= 30; i++) {
        links[i] = rig_add(rig, rig_rect(12, 4), 12 * (float)i - 6, 0);
        pins[i] = rig_pin(rig, links[i], links[i - 1], 12 * (float)(i - 1), 0);
    }
    rig_ok(rig, world_set_mass(rig->world, links[30], 20 * 48, &rig->error));
    for (int tick = 0; tick < 900; tick++) {
        rig_step(rig, 1);
        float energy = 0;
        for (int i = 1; i <= 30; i++) {
            const BodyState link = rig_state(rig, links[i]);
            energy += world_body_mass(rig->world, links[i]).mass *
                      (vec2_dot(link.velocity, link.velocity) / 2 + 10 * METRE * link.position.y);
            assert_near(rig_stretch(rig, pins[i]), 0, 1.5);
        }
        assert_true(energy <= 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_pendulum_keeps_its_period_and_length),
        RIG_TEST(a_spring_swings_at_its_frequency_until_it_is_damped),
        RIG_TEST(a_limit_is_slack_between_its_lengths),
        RIG_TEST(a_slider_keeps_to_its_axis_and_its_limit),
        RIG_TEST(a_cantilever_holds_and_reports_its_load),
        RIG_TEST(a_motor_turns_a_door_as_far_as_its_limits),
        RIG_TEST(a_motor_uses_no_more_than_its_strength),
        RIG_TEST(a_bridge_carries_a_crate_fifty_times_a_plank),
        RIG_TEST(a_car_drives_at_the_speed_of_its_wheels),
        RIG_TEST(a_rope_swings_a_weight_and_gains_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
