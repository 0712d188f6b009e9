// Bodies that move on a map.
#include <string.h>

#include "shared/base/random.h"
#include "shared/physics/surfaces.h"
#include "tests/shared/solids/level.h"

#define ROW(text) text text text text text text text text "\n"

static const ShapeKind KINDS[] = {SHAPE_RECT, SHAPE_CIRCLE};

static bool sleeps(const Play *play, NodeId node) {
    return world_body_is_sleeping(body_world(play->scene), body_of(play->scene, node));
}

// The floor crosses chunks, and is of two materials, so of two bodies.
static void nothing_catches_on_a_join_when_sliding_or_landing(void **state) {
    (void)state;
    Level level = level_from_picture(ROW("          ") ROW("#####ii###") ROW("##########"));
    Random random = {5};
    for (int i = 0; i < 120; i++) {
        Play *play = play_create(&level);
        const float speed = (float)(20 + random_below(&random, 1100)) * (i & 2 ? -1.0f : 1.0f);
        const float drop = i & 4 ? (float)random_below(&random, 200) / 10 : 0;
        const float x = (speed > 0 ? 20.0f : 1240.0f) + (float)random_below(&random, 160) / 10;
        const NodeId node = play_add(play, KINDS[i % 2], (Vec2){x, 38 + drop},
                                     (Vec2){speed, -drop * (float)random_below(&random, 60)});
        play_ticks(play, 60);
        assert_near(play_state(play, node).velocity.x, speed, 0.002f * fabsf(speed));
        assert_near(play_state(play, node).position.y, 38, 0.3);
        play_destroy(play);
    }
    level_destroy(&level);
}

static void nothing_catches_on_a_wall_or_a_long_slope(void **state) {
    (void)state;
    Level level =
        level_from_picture("#      /\n#     /#\n#    /##\n#   /###\n#  /####\n# /#####\n");
    for (int i = 0; i < 2; i++) {
        Play *play = play_create(&level);
        const NodeId faller = play_add(play, KINDS[i], (Vec2){22, 90}, (Vec2){-50, 0});
        const float lift = KINDS[i] == SHAPE_RECT ? 12 : 6 * sqrtf(2);
        const NodeId slider = play_add(play, KINDS[i], (Vec2){115, 83 + lift}, (Vec2){0, 0});
        play_ticks(play, 30);
        assert_near(play_state(play, faller).velocity.y, -300, 0.5);
        play_ticks(play, 8);
        assert_near(play_state(play, slider).velocity.x, -190, 2);
        assert_near(play_state(play, slider).velocity.y, -190, 2);
        play_destroy(play);
    }
    level_destroy(&level);
}

static void a_floor_is_one_contact_and_a_sensor_pushes_nothing(void **state) {
    (void)state;
    Level level = level_from_picture("      ~~~~          \n####################\n");
    Play *play = play_create(&level);
    const NodeId node = play_add(play, SHAPE_RECT, (Vec2){10, 22}, (Vec2){120, 0});
    play_ticks(play, 30);
    assert_int_equal(play->contacts, 1);
    assert_string_equal(node_name(play->scene, play->last_touched), "walls");
    Surfaces surfaces;
    surfaces_find(body_world(play->scene), body_of(play->scene, node), 20, 0, &surfaces);
    assert_true(surfaces.count > 0 && surfaces.items[0].owner == play->last_touched);
    play_ticks(play, 110);
    assert_int_equal(play->contacts, 2);
    assert_int_equal(play->separations, 1);
    assert_int_equal(play->last_touched, play_at(play, 120, 28));
    assert_near(play_state(play, node).velocity.x, 120, 0.01);
    play_destroy(play);
    level_destroy(&level);
}

static void a_plank_is_passed_from_below_and_stood_on(void **state) {
    (void)state;
    Level level = level_from_picture("========\n        \n        \n");
    Play *play = play_create(&level);
    const NodeId node = play_add(play, SHAPE_RECT, (Vec2){16, 10}, (Vec2){40, 300});
    play_ticks(play, 120);
    assert_near(play_state(play, node).position.y, 54, 0.3);
    assert_near(play_state(play, node).velocity.x, 40, 0.01);
    play_destroy(play);
    level_destroy(&level);
}

static void a_bullet_stops_at_one_tile(void **state) {
    (void)state;
    Level level = level_from_picture("                              #   \n");
    Play *play = play_create(&level);
    const NodeId node = play_add(play, SHAPE_CIRCLE, (Vec2){-2000, 8}, (Vec2){90000, 0});
    play_ticks(play, 4);
    assert_near(play_state(play, node).position.x, 474, 1);
    play_destroy(play);
    level_destroy(&level);
}

static void setting_a_tile_wakes_only_those_near_it_in_its_own_match(void **state) {
    (void)state;
    Level level = level_from_picture("          \n##########\n");
    Play *play = play_create(&level);
    Play *other = play_create(&level);
    const NodeId near = play_add(play, SHAPE_RECT, (Vec2){24, 22}, (Vec2){0, 0});
    const NodeId far = play_add(play, SHAPE_RECT, (Vec2){120, 22}, (Vec2){0, 0});
    play_ticks(play, 120);
    play_set_tile(play, 7, 0, PLAIN);
    assert_true(sleeps(play, near) && sleeps(play, far));
    play_set_tile(play, 1, 1, 0);
    assert_true(!sleeps(play, near) && sleeps(play, far));
    play_ticks(play, 30);
    assert_true(play_state(play, near).position.y < 0 && sleeps(play, far));
    assert_int_equal(play->separations, 1);
    assert_true(!play_at(play, 24, 8) && play_at(other, 24, 8));

    play_set_tile(play, 7, 0, WATER);
    play_ticks(play, 1);
    assert_int_equal(play->contacts, 3);
    node_remove(play->scene, play->map);
    play_ticks(play, 30);
    assert_true(play_state(play, far).position.y < 0);
    play_destroy(other);
    play_destroy(play);
    level_destroy(&level);
}

static void a_moved_and_turned_map_is_solid_where_it_now_is(void **state) {
    (void)state;
    Level level = level_from_picture("#\n#\n#\n#\n");
    Play *play = play_create(&level);
    assert_ok(node_teleport(play->scene, play->map, 1000, 500, &play->error), &play->error);
    assert_ok(
        node_set_number(play->scene, play->map, NUMBER_ROTATION, ELEMENTARY_PI / 2, &play->error),
        &play->error);
    const NodeId node = play_add(play, SHAPE_CIRCLE, (Vec2){970, 560}, (Vec2){0, 0});
    play_ticks(play, 60);
    assert_near(play_state(play, node).position.y, 522, 0.3);
    assert_near(play_ray(play, (Vec2){900, 508}, (Vec2){1100, 508}).point.x, 936, 0.01);
    assert_false(play_at(play, 8, 8));
    play_destroy(play);
    level_destroy(&level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_catches_on_a_join_when_sliding_or_landing),
        cmocka_unit_test(nothing_catches_on_a_wall_or_a_long_slope),
        cmocka_unit_test(a_floor_is_one_contact_and_a_sensor_pushes_nothing),
        cmocka_unit_test(a_plank_is_passed_from_below_and_stood_on),
        cmocka_unit_test(a_bullet_stops_at_one_tile),
        cmocka_unit_test(setting_a_tile_wakes_only_those_near_it_in_its_own_match),
        cmocka_unit_test(a_moved_and_turned_map_is_solid_where_it_now_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
