// Joined bodies sleep and wake as one.
#include "tests/shared/physics/joint_rig.h"

typedef struct {
    BodyId hook;
    BodyId upper;
    BodyId lower;
    JointId top;
} Chain;

static void expect_sleep(const Rig *rig, const Chain *chain, bool asleep) {
    assert_int_equal(world_body_is_sleeping(rig->world, chain->upper), asleep);
    assert_int_equal(world_body_is_sleeping(rig->world, chain->lower), asleep);
}

// Its links are far apart, so only the joints connect them.
static Chain hang_sleeping_chain(Rig *rig) {
    rig_reset(rig);
    rig_fall(rig);
    Chain chain = {.hook = rig_add_static(rig, rig_circle(4), 0, 0)};
    chain.upper = rig_add(rig, rig_circle(8), 0, -40);
    chain.lower = rig_add(rig, rig_circle(8), 0, -80);
    chain.top = rig_pin(rig, chain.upper, chain.hook, 0, 0);
    rig_pin(rig, chain.lower, chain.upper, 0, -40);
    rig_step(rig, 120);
    expect_sleep(rig, &chain, true);
    return chain;
}

static void whatever_disturbs_one_part_wakes_them_all(void **state) {
    Rig *rig = *state;
    Chain chain = hang_sleeping_chain(rig);
    assert_near(world_joint_state(rig->world, chain.top).force.y / (128 * 10 * METRE), M_PI, 0.01);
    rig_launch(rig, chain.lower, 50, 0);
    rig_step(rig, 1);
    expect_sleep(rig, &chain, false);

    chain = hang_sleeping_chain(rig);
    rig_ok(rig, world_move_body(rig->world, chain.hook, (Vec2){0, 3}, 0, &rig->error));
    rig_step(rig, 1);
    assert_near(rig_state(rig, chain.lower).position.y, -77, 0.2);

    chain = hang_sleeping_chain(rig);
    world_remove_joint(rig->world, chain.top);
    rig_step(rig, 30);
    assert_near(rig_state(rig, chain.lower).velocity.y, -5 * METRE, 0.1);
}

static void a_motor_keeps_them_awake_until_it_arrives(void **state) {
    Rig *rig = *state;
    const Chain chain = hang_sleeping_chain(rig);
    JointSettings settings = world_joint_settings(rig->world, chain.top);
    rig_ok(rig, world_set_joint(rig->world, chain.top, &settings, &rig->error));
    expect_sleep(rig, &chain, true);

    settings.has_motor = true;
    settings.motor_speed = 0.0005f;
    settings.max = 0.006f;
    rig_ok(rig, world_set_joint(rig->world, chain.top, &settings, &rig->error));
    rig_step(rig, 300);
    expect_sleep(rig, &chain, false);
    rig_step(rig, 900);
    expect_sleep(rig, &chain, true);
    assert_near(rig_state(rig, chain.upper).rotation, 0.006, 0.0021);
}

static void a_pendulum_does_not_fall_asleep_at_the_top_of_its_swing(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    const BodyId bob = rig_add(rig, rig_circle(8), 3, -200);
    rig_pin(rig, bob, 0, 0, 0);
    for (int tick = 0; tick < 900; tick++) {
        rig_step(rig, 1);
        assert_false(world_body_is_sleeping(rig->world, bob));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(whatever_disturbs_one_part_wakes_them_all),
        RIG_TEST(a_motor_keeps_them_awake_until_it_arrives),
        RIG_TEST(a_pendulum_does_not_fall_asleep_at_the_top_of_its_swing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
