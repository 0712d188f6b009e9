#include "tests/shared/physics/rig.h"

// Its top is at y = 0, from x = -50 to 50. Gravity is 1,000.
static BodyId begin(Rig *rig, bool edge) {
    static const Vec2 ends[] = {{-50, 0}, {50, 0}};
    rig_reset(rig);
    rig_ok(rig, world_set_gravity(rig->world, (Vec2){0, -1000}, &rig->error));
    rig->next.settings.one_way = (Vec2){0, 1};
    const BodyId id = edge ? rig_add_static(rig, rig_outline(SHAPE_EDGE, ends, 2), 0, 0)
                           : rig_add_static(rig, rig_rect(100, 10), 0, -5);
    rig->next.settings.one_way = (Vec2){0, 0};
    return id;
}

static Shape visitor(int variant) {
    return variant & 2 ? rig_circle(10) : rig_rect(20, 20);
}

static void assert_flies_freely(Rig *rig, Shape shape, Vec2 from, Vec2 velocity, int ticks) {
    const BodyId id = rig_add(rig, shape, from.x, from.y);
    const float time = (float)ticks * TICK;
    rig_launch(rig, id, velocity.x, velocity.y);
    rig_step(rig, ticks);
    assert_near(rig_state(rig, id).position.x, from.x + velocity.x * time, 0.05);
    assert_near(rig_state(rig, id).position.y, from.y + (velocity.y - 500 * time) * time, 0.05);
}

static void a_jump_from_below_passes_through_and_lands_on_top(void **state) {
    Rig *rig = *state;
    for (int variant = 0; variant < 4; variant++) {
        begin(rig, variant & 1);
        assert_flies_freely(rig, visitor(variant), (Vec2){0, -40}, (Vec2){0, 400}, 24);
        rig_step(rig, 60);
        assert_near(rig_state(rig, 2).position.y, 10, 0.1);
    }
}

static void a_jump_that_falls_short_is_not_lifted(void **state) {
    for (int variant = 0; variant < 4; variant++) {
        begin(*state, variant & 1); // It peaks 45 higher, with its feet 2 below the top.
        assert_flies_freely(*state, visitor(variant), (Vec2){0, -37}, (Vec2){0, 300}, 50);
    }
}

static void nothing_snags_from_the_side(void **state) {
    for (int variant = 0; variant < 4; variant++) {
        for (int y = -14; y < 9; y += 2) {
            begin(*state, variant & 1);
            assert_flies_freely(*state, visitor(variant), (Vec2){-70, (float)y}, (Vec2){600, 0},
                                20);
        }
    }
}

static void speed_makes_no_difference(void **state) {
    Rig *rig = *state;
    for (int variant = 0; variant < 8; variant++) {
        begin(rig, variant & 1);
        rig->next.settings.precise = variant & 4;
        rig->next.settings.allows_rotation = false;
        assert_flies_freely(rig, visitor(variant), (Vec2){-20, -200}, (Vec2){0, 9000}, 4);
        const BodyId faller = rig_add(rig, visitor(variant), 20, 200);
        rig_launch(rig, faller, 0, -9000);
        rig_step(rig, 30);
        assert_near(rig_state(rig, faller).position.y, 10, 0.2);
    }
}

static void a_figure_is_not_caught_by_its_head(void **state) {
    Rig *rig = *state;
    begin(rig, true);
    Shape parts[] = {rig_circle(5), rig_circle(5)};
    parts[1].center.y = -20;
    const BodyId id = rig_add(rig, parts[0], 0, 8);
    rig_ok(rig, world_set_shapes(rig->world, id, parts, 2, &rig->error));
    rig_step(rig, 30);
    assert_near(rig_state(rig, id).position.y, 8 - 125, 0.05);
}

static void a_rising_platform_picks_up_and_a_falling_one_passes_over(void **state) {
    Rig *rig = *state;
    const BodyId platform = begin(rig, false);
    const BodyId rider = rig_add(rig, visitor(0), 0, 40);
    rig_launch(rig, platform, 0, 200);
    rig_step(rig, 60);
    assert_near(rig_state(rig, rider).position.y, 210, 0.2);
    rig->next.settings.affected_by_gravity = false;
    const BodyId below = rig_add(rig, visitor(0), 30, 100);
    rig_launch(rig, platform, 0, -200);
    rig_step(rig, 60);
    assert_near(rig_state(rig, below).position.y, 100, 0);
}

static void the_direction_turns_with_the_body(void **state) {
    Rig *rig = *state;
    const BodyId platform = begin(rig, false);
    rig_ok(rig, world_place_body(rig->world, platform, (Vec2){0, 0}, 3.14159265f, &rig->error));
    assert_flies_freely(rig, visitor(0), (Vec2){0, 30}, (Vec2){0, 0}, 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_jump_from_below_passes_through_and_lands_on_top),
        RIG_TEST(a_jump_that_falls_short_is_not_lifted),
        RIG_TEST(nothing_snags_from_the_side),
        RIG_TEST(speed_makes_no_difference),
        RIG_TEST(a_figure_is_not_caught_by_its_head),
        RIG_TEST(a_rising_platform_picks_up_and_a_falling_one_passes_over),
        RIG_TEST(the_direction_turns_with_the_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
