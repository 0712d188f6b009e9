#include "shared/node/stack.h"
#include "tests/client/draw/filming.h"

static void declare_stack(PictureNode *node, Stack stack) {
    Error error;
    assert_ok(stack_encode(&stack, &node->appearance.declared[DECLARED_VIEWING], &error), &error);
}

static void children_lean_away_from_the_middle_by_their_number(void **state) {
    Rig *rig = *state;
    PictureNode *tree = rig_add(rig, NULL, 0, 75, 30); // At 0.5 and -0.25.
    declare_stack(tree, (Stack){.offset = {16, 16}, .opaque_distance = 1});
    NUMBER(tree, ROTATION) = (float)M_PI;
    rig_add_box(rig, tree, RED, 0, 0, 2);
    rig_add_box(rig, rig_add(rig, tree, 0, 0, 0), GREEN, 0, 0, 2);
    rig_add_box(rig, tree, BLUE, 0, 0, 2);
    rig_add_box(rig, NULL, WHITE, 80, 40, 2);
    PictureNode *hud = filming_add_hud(rig);
    rig_draw(rig, 0);
    assert_pixel(rig, 75, 30, RED);
    assert_pixel(rig, 83, 26, GREEN);
    assert_pixel(rig, 91, 22, BLUE);
    assert_pixel(rig, 80, 40, WHITE);

    filming_look_at(hud, 81.25F, 30, 2); // The tree is now at -0.25 and 0.
    rig_draw(rig, 1);
    assert_pixel(rig, 37, 40, RED);
    assert_pixel(rig, 29, 40, GREEN);
    assert_pixel(rig, 21, 40, BLUE);
}

static void a_stack_off_the_screen_leans_no_further(void **state) {
    Rig *rig = *state;
    PictureNode *tree = rig_add(rig, NULL, 0, 200, 40);
    declare_stack(tree, (Stack){.offset = {10, 10}, .opaque_distance = 1});
    rig_add(rig, tree, 0, 0, 0);
    rig_add_box(rig, tree, RED, -150, 0, 2);
    rig_draw(rig, 0);
    assert_lit(rig, 59, 39, 2, 2);
}

static void it_fades_with_the_square_of_the_nearest_distance(void **state) {
    Rig *rig = *state;
    const PictureNode *far = rig_add(rig, NULL, 0, 500, 40);
    PictureNode *hero = rig_add(rig, NULL, 0, 0, 0), *tree = rig_add(rig, NULL, 0, 50, 40);
    declare_stack(tree, (Stack){.opaque_distance = 100,
                                .near_count = 3,
                                .near = {999, WORD(hero, ID), WORD(far, ID)}});
    rig_add_box(rig, tree, RED, 0, 0, 10);
    const uint32_t reds[][2] = {{0, 26}, {50, 83}, {80, 172}, {100, 255}, {150, 255}};
    for (size_t i = 0; i < COUNT_OF(reds); i++) {
        NUMBER(hero, X) = 50 + 0.6F * (float)reds[i][0];
        NUMBER(hero, Y) = 40 - 0.8F * (float)reds[i][0];
        rig_draw(rig, 0);
        assert_pixel(rig, 50, 40, reds[i][1] << 16);
    }
    NUMBER(hero, X) = NUMBER(hero, Y) = 45;
    WORD(hero, FLAGS) = FLAG_HIDDEN;
    rig_draw(rig, 0);
    assert_pixel(rig, 50, 40, RED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(children_lean_away_from_the_middle_by_their_number),
        rig_test(a_stack_off_the_screen_leans_no_further),
        rig_test(it_fades_with_the_square_of_the_nearest_distance),
    };
    return rig_run(tests, COUNT_OF(tests));
}
