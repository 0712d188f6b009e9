#include "shared/node/parallax.h"
#include "tests/server/sim/fixture.h"

static void a_removed_id_stays_dead_when_its_slot_is_reused(void **state) {
    Fixture *f = *state;
    const NodeId first = add(f, SCENE_ROOT, 0, 0);
    const uint32_t slot = slot_of(f, first);
    node_remove(f->scene, first);
    const NodeId second = add(f, SCENE_ROOT, 0, 0);
    node_remove(f->scene, first);
    node_remove(f->scene, SCENE_ROOT);

    assert_int_equal(slot_of(f, second), slot);
    assert_false(node_exists(f->scene, first));
    assert_true(second > first && node_exists(f->scene, second));
}

static void removal_takes_the_children_first_and_keeps_the_siblings_in_order(void **state) {
    Fixture *f = *state;
    const NodeId a = add(f, SCENE_ROOT, 0, 0);
    const NodeId b = add(f, SCENE_ROOT, 0, 0);
    const NodeId c = add(f, SCENE_ROOT, 0, 0);
    const NodeId child = add(f, b, 0, 0);
    node_remove(f->scene, b);
    assert_int_equal(f->removed_count, 2);
    assert_int_equal(f->removed[0], child);
    assert_int_equal(node_next_sibling(f->scene, a), c);

    node_remove(f->scene, c);
    const NodeId d = add(f, SCENE_ROOT, 0, 0);
    assert_int_equal(node_next_sibling(f->scene, a), d);
    node_remove(f->scene, a);
    assert_int_equal(node_first_child(f->scene, SCENE_ROOT), d);
    assert_int_equal(scene_node_count(f->scene), 3);
}

static void a_moved_node_keeps_its_fields_and_sorts_last(void **state) {
    Fixture *f = *state;
    const NodeId moved = add(f, SCENE_ROOT, 5, 0);
    const NodeId parent = add(f, SCENE_ROOT, 100, 0);
    const NodeId elder = add(f, parent, 0, 0);
    OK(node_set_parent(f->scene, moved, parent, &f->error));
    const NodeId younger = add(f, parent, 0, 0);

    const uint32_t *words = node_appearance(f->scene, moved)->words;
    assert_near(get(f, moved, NUMBER_X), 5, 0);
    assert_int_equal(words[WORD_PARENT], parent);
    assert_true(elder < words[WORD_ORDER] && words[WORD_ORDER] < younger);
    assert_int_equal(node_next_sibling(f->scene, elder), moved);
}

static void cycles_and_too_deep_a_tree_are_refused(void **state) {
    Fixture *f = *state;
    const NodeId top = add(f, SCENE_ROOT, 0, 0);
    NodeId bottom = top;
    for (int depth = 1; depth < NODE_DEPTH_MAX; depth++) {
        bottom = add(f, bottom, 0, 0);
    }
    const NodeId other = add(f, SCENE_ROOT, 0, 0);
    const uint64_t before = hash_of(f);
    NodeId made;
    REFUSED(node_create(f->scene, bottom, &made, &f->error), "64 deep");
    REFUSED(node_set_parent(f->scene, top, other, &f->error), "64 deep");
    REFUSED(node_set_parent(f->scene, top, bottom, &f->error), "own ancestor");
    REFUSED(node_set_parent(f->scene, top, top, &f->error), "own ancestor");
    REFUSED(node_set_parent(f->scene, SCENE_HUD, other, &f->error), "cannot have a parent");
    assert_true(hash_of(f) == before);
}

static void the_node_limit_counts_the_living(void **state) {
    Fixture *f = *state;
    SceneOptions options = scene_default_options();
    options.node_limit = 3;
    fixture_restart(f, options);
    const NodeId only = add(f, SCENE_ROOT, 0, 0);
    NodeId made;
    REFUSED(node_create(f->scene, SCENE_ROOT, &made, &f->error), "limit of 3 nodes");
    node_remove(f->scene, only);
    OK(node_create(f->scene, SCENE_ROOT, &made, &f->error));
}

static void bad_numbers_are_refused_and_change_nothing(void **state) {
    Fixture *f = *state;
    const NodeId node = add(f, SCENE_ROOT, 1, 2);
    const uint64_t before = hash_of(f);
    REFUSED(node_set_number(f->scene, node, NUMBER_X, NAN, &f->error), "x is not a number");
    REFUSED(node_set_number(f->scene, node, NUMBER_WIDTH, -1, &f->error), "width is -1");
    REFUSED(node_teleport(f->scene, node, 5, INFINITY, &f->error), "y is inf");
    REFUSED(node_set_time_scale(f->scene, node, -1, &f->error), "time_scale");
    assert_true(hash_of(f) == before);

    OK(node_teleport(f->scene, node, 5, 6, &f->error));
    assert_int_equal(node_appearance(f->scene, node)->words[WORD_TELEPORTS], 1);
    assert_near(get(f, node, NUMBER_Y), 6, 0);
}

static void find_goes_in_tree_order_and_stays_below(void **state) {
    Fixture *f = *state;
    const NodeId a = add(f, SCENE_ROOT, 0, 0);
    const NodeId b = add(f, SCENE_ROOT, 0, 0);
    const NodeId inner = add(f, a, 0, 0);
    OK(node_set_name(f->scene, b, "coin", &f->error));
    OK(node_set_name(f->scene, inner, "coin", &f->error));

    assert_int_equal(node_find(f->scene, SCENE_ROOT, "coin", 0), inner);
    assert_int_equal(node_find(f->scene, SCENE_ROOT, "coin", inner), b);
    assert_int_equal(node_find(f->scene, a, "coin", inner), 0);
    assert_int_equal(node_find(f->scene, b, "coin", 0), 0);
}

static void a_name_outlasts_the_siblings_that_had_it_too(void **state) {
    Fixture *f = *state;
    NodeId coins[3];
    for (size_t i = 0; i < COUNT_OF(coins); i++) {
        coins[i] = add(f, SCENE_ROOT, 0, 0);
        OK(node_set_name(f->scene, coins[i], "coin", &f->error));
    }

    node_remove(f->scene, coins[0]);
    OK(node_set_name(f->scene, coins[1], "coins", &f->error));

    assert_string_equal(node_name(f->scene, coins[1]), "coins");
    assert_string_equal(node_name(f->scene, coins[2]), "coin");
}

static void assert_frame(Frame frame, float x, float y, float width, float height) {
    assert_near(frame.x, x, 1e-3);
    assert_near(frame.y, y, 1e-3);
    assert_near(frame.width, width, 1e-3);
    assert_near(frame.height, height, 1e-3);
}

static void frames_and_points_follow_rotation_scale_and_anchor(void **state) {
    Fixture *f = *state;
    const NodeId parent = add(f, SCENE_ROOT, 100, 50);
    set(f, parent, NUMBER_ROTATION, M_PI / 2);
    set(f, parent, NUMBER_SCALE_X, 2);
    const NodeId child = add(f, parent, 10, 0);
    set(f, child, NUMBER_WIDTH, 8);
    set(f, child, NUMBER_HEIGHT, 4);
    set(f, child, NUMBER_ANCHOR_X, 0);
    const NodeId other = add(f, SCENE_ROOT, 90, 0);

    assert_frame(geometry_frame(f->scene, child), 10, -2, 8, 4);
    assert_frame(geometry_bounds_in(f->scene, child, other), 8, 70, 4, 16);
    assert_frame(geometry_accumulated_frame(f->scene, parent), 98, 70, 4, 16);
    assert_frame(geometry_accumulated_frame(f->scene, other), 90, 0, 0, 0);
    const Vec2 point = geometry_convert(f->scene, SCENE_ROOT, (Vec2){99, 72}, child);
    assert_near(point.x, 1, 1e-4);
    assert_near(point.y, 1, 1e-4);
    assert_true(geometry_contains(f->scene, child, (Vec2){17, 1}));
    assert_false(geometry_contains(f->scene, child, (Vec2){9, 1}));

    set(f, parent, NUMBER_SCALE_X, 0);
    assert_near(geometry_convert(f->scene, other, (Vec2){1, 1}, child).x, 0, 0);
}

static void a_change_of_scroll_makes_no_jump(void **state) {
    Fixture *f = *state;
    const NodeId sky = add(f, SCENE_ROOT, 0, 0);
    OK(node_set_scroll(f->scene, sky, (Vec2){-20, 0}, &f->error));
    ticks(f, 120);
    OK(node_set_scroll(f->scene, sky, (Vec2){-100, 0}, &f->error));

    Scroll scroll;
    const Blob *declared = node_appearance(f->scene, sky)->declared[DECLARED_SCROLL];
    assert_true(parallax_decode_scroll(declared, &scroll));
    assert_near(parallax_offset_at(&scroll, 120, 60).x, -40, 1e-6);
    assert_near(parallax_offset_at(&scroll, 180, 60).x, -140, 1e-6);
    assert_near(node_scroll(f->scene, sky).x, -100, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_removed_id_stays_dead_when_its_slot_is_reused),
        SCENE_TEST(removal_takes_the_children_first_and_keeps_the_siblings_in_order),
        SCENE_TEST(a_moved_node_keeps_its_fields_and_sorts_last),
        SCENE_TEST(cycles_and_too_deep_a_tree_are_refused),
        SCENE_TEST(the_node_limit_counts_the_living),
        SCENE_TEST(bad_numbers_are_refused_and_change_nothing),
        SCENE_TEST(find_goes_in_tree_order_and_stays_below),
        SCENE_TEST(a_name_outlasts_the_siblings_that_had_it_too),
        SCENE_TEST(frames_and_points_follow_rotation_scale_and_anchor),
        SCENE_TEST(a_change_of_scroll_makes_no_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
