// A joint's life: its refusals, its end, and what is done to its bodies meanwhile.
#include <stdlib.h>

#include "shared/base/random.h"
#include "tests/shared/physics/joint_rig.h"

static void refused(Rig *rig, JointOptions options, const char *message) {
    const uint64_t before = world_hash(rig->world);
    JointId id;
    assert_int_not_equal(world_add_joint(rig->world, &options, &id, &rig->error), STATUS_OK);
    assert_contains(rig->error.message, message);
    assert_int_equal(world_hash(rig->world), before);
}

static void nonsense_is_refused_and_changes_nothing(void **state) {
    Rig *rig = *state;
    const BodyId a = rig_add(rig, rig_circle(4), 0, 0);
    refused(rig, rig_joint_at(rig, JOINT_PIN, a, a, 0, 0), "a and b are the same");
    refused(rig, rig_joint_at(rig, JOINT_PIN, a, 0, NAN, 0), "anchor is not a number");
    JointOptions options = rig_joint_at(rig, JOINT_LIMIT, a, 0, 0, 0);
    options.settings.min = 3;
    refused(rig, options, "min is 3, above max, which is 0");
    options.settings.min = -3;
    refused(rig, options, "min is -3; use 0 to");
    options.axis = (Vec2){0, 0};
    refused(rig, options, "axis has no direction");
}

static void counts_have_limits(void **state) {
    Rig *rig = *state;
    BodyId body = 0;
    for (int i = 0; i < WORLD_JOINTS_MAX; i++) {
        if (i == BODY_JOINTS_MAX) {
            refused(rig, rig_joint_at(rig, JOINT_PIN, body, 0, 0, 0), "a already has 1024 joints");
        }
        body = i % BODY_JOINTS_MAX ? body : rig_add(rig, rig_circle(1), (float)i, 0);
        rig_pin(rig, body, 0, 0, 0);
    }
    body = rig_add(rig, rig_circle(1), 0, 9);
    refused(rig, rig_joint_at(rig, JOINT_PIN, body, 0, 0, 0), "already has 65536 joints");
}

static void a_joint_ends_with_either_body_and_its_id_stays_dead(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    const BodyId hook = rig_add_static(rig, rig_circle(4), 0, 0);
    const BodyId ball = rig_add(rig, rig_circle(4), 0, -50);
    const JointId pin = rig_pin(rig, ball, hook, 0, 0);
    rig_step(rig, 200);
    world_remove_body(rig->world, hook);
    const BodyId heir = rig_add(rig, rig_circle(4), 100, 0);
    assert_int_not_equal(rig_pin(rig, heir, 0, 0, 0), pin);
    assert_false(world_has_joint(rig->world, pin));
    world_remove_joint(rig->world, pin);
    assert_int_equal(world_joint_count(rig->world), 1);
    rig_step(rig, 30);
    assert_near(rig_state(rig, ball).velocity.y, -5 * METRE, 0.1);
}

static void joined_bodies_collide_only_when_asked(void **state) {
    Rig *rig = *state;
    const BodyId a = rig_add(rig, rig_circle(10), 0, 0);
    const BodyId b = rig_add(rig, rig_circle(10), 5, 0);
    JointOptions options = rig_joint_at(rig, JOINT_SLIDE, a, b, 0, 0);
    const JointId slide = rig_join(rig, options);
    rig_step(rig, 100);
    assert_near(world_joint_state(rig->world, slide).position, 0, 1e-4);
    options.settings.collide = true;
    rig_ok(rig, world_set_joint(rig->world, slide, &options.settings, &rig->error));
    rig_step(rig, 100);
    assert_true(world_joint_state(rig->world, slide).position < -14);
}

static void a_body_that_is_carried_placed_or_stopped_takes_its_partner_along(void **state) {
    Rig *rig = *state;
    rig_fall(rig);
    const BodyId hand = rig_add_static(rig, rig_circle(4), 0, 0);
    const BodyId load = rig_add(rig, rig_rect(20, 20), 30, 0);
    const JointId weld = rig_join(rig, rig_joint_at(rig, JOINT_FIXED, load, hand, 15, 0));
    rig_step(rig, 200);
    for (int tick = 1; tick <= 60; tick++) {
        rig_ok(rig, world_move_body(rig->world, hand, (Vec2){2 * (float)tick, 0}, 0, &rig->error));
        rig_step(rig, 1);
        assert_near(rig_state(rig, load).position.x, 30 + 2 * tick, 0.05);
    }
    rig_step(rig, 200);
    rig_ok(rig, world_place_body(rig->world, hand, (Vec2){0, 500}, 3, &rig->error));
    rig_step(rig, 60);
    assert_near(rig_stretch(rig, weld), 0, 0.05);
    assert_near(rig_state(rig, load).rotation, 3, 0.01);
    assert_near(vec2_length(rig_state(rig, load).velocity), 0, 0.1);

    BodySettings settings = world_body_settings(rig->world, load);
    settings.dynamic = false;
    rig_ok(rig, world_set_settings(rig->world, load, &settings, &rig->error));
    rig_ok(rig, world_place_body(rig->world, hand, (Vec2){0, 400}, 3, &rig->error));
    rig_step(rig, 60);
    assert_near(rig_stretch(rig, weld), 100, 0.1);
    assert_near(world_joint_state(rig->world, weld).force.y, 0, 0);
    settings.dynamic = true;
    rig_ok(rig, world_set_settings(rig->world, load, &settings, &rig->error));
    rig_step(rig, 60);
    assert_near(rig_stretch(rig, weld), 0, 0.05);
}

static float extreme(Random *random) {
    static const float values[] = {0, 1e-6f, 0.5f, 3, 40, 1000};
    return values[random_below(random, COUNT_OF(values))];
}

static void any_tangle_of_joints_stays_finite(void **state) {
    Rig *rig = *state;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        Random random = {seed};
        rig_reset(rig);
        rig_fall(rig);
        BodyId bodies[7] = {0};
        for (int i = 1; i < 7; i++) {
            rig->next.settings.density = 2e-9f + extreme(&random) * extreme(&random);
            rig->next.settings.allows_rotation = i != 3;
            bodies[i] = rig_add(rig, rig_rect(1 + extreme(&random), 1), extreme(&random), (float)i);
        }
        for (int i = 0; i < 10; i++) {
            const uint32_t a = 1 + (uint32_t)random_below(&random, 6);
            const uint32_t b = (uint32_t)random_below(&random, a);
            const float x = extreme(&random);
            JointOptions options = rig_joint(rig, (JointKind)(i % JOINT_KIND_COUNT), bodies[a],
                                             bodies[b], (Vec2){x, 0}, (Vec2){0, extreme(&random)});
            options.settings.has_motor = i > 4;
            options.settings.motor_speed = extreme(&random);
            options.settings.motor_strength = 1e24f;
            options.settings.frequency = extreme(&random);
            rig_join(rig, options);
        }
        rig_step(rig, 100);
        for (int i = 1; i < 7; i++) {
            const BodyState body = rig_state(rig, bodies[i]);
            if (!isfinite(body.position.x + body.position.y + body.rotation + body.velocity.x)) {
                fail_msg("seed %d", (int)seed);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(nonsense_is_refused_and_changes_nothing),
        RIG_TEST(counts_have_limits),
        RIG_TEST(a_joint_ends_with_either_body_and_its_id_stays_dead),
        RIG_TEST(joined_bodies_collide_only_when_asked),
        RIG_TEST(a_body_that_is_carried_placed_or_stopped_takes_its_partner_along),
        RIG_TEST(any_tangle_of_joints_stays_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
