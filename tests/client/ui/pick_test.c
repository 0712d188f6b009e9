// What a click hits.
#include "shared/node/figure.h"
#include "shared/node/filter.h"
#include "tests/client/draw/filming.h"
#include "tests/client/ui/desk.h"
#include "tests/support/description.h"

static uint32_t hit(Desk *desk, float x, float y) {
    desk_frame(desk, 0.01);
    desk->last.node = 0;
    assert_false(desk_click(desk, x, y));
    return desk->last.node;
}

static Desk *listening(void **state) {
    Desk *desk = *state;
    WORD(&desk->rig->nodes[0], FLAGS) |= FLAG_TAPPABLE;
    return desk;
}

static void the_topmost_that_is_drawn_is_hit(void **state) {
    Desk *desk = listening(state);
    PictureNode *first = rig_add_box(desk->rig, NULL, RED, 50, 40, 20);
    PictureNode *group = rig_add(desk->rig, NULL, 0, 50, 40);
    PictureNode *second = rig_add(desk->rig, group, QUARTERS, 0, 0);
    assert_int_equal(hit(desk, 55, 45), WORD(second, ID));
    assert_int_equal(hit(desk, 62, 45), 1);
    NUMBER(group, Z) = -1;
    assert_int_equal(hit(desk, 55, 45), WORD(first, ID));
    NUMBER(group, Z) = 1;
    const uint32_t flags[] = {FLAG_HIDDEN, FLAG_TAP_THROUGH};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        WORD(group, FLAGS) = flags[i];
        assert_int_equal(hit(desk, 55, 45), WORD(first, ID));
    }
    WORD(group, FLAGS) = 0;
    NUMBER(group, ALPHA) = 0;
    assert_int_equal(hit(desk, 55, 45), WORD(first, ID));
}

static void turning_scaling_and_bars_are_undone(void **state) {
    Desk *desk = listening(state);
    rig_resize(desk->rig, 400, 160);
    PictureNode *group = rig_add(desk->rig, NULL, 0, 50, 40);
    NUMBER(group, ROTATION) = 0.7853982F;
    NUMBER(group, SCALE_X) = 3;
    const PictureNode *bar = rig_add_box(desk->rig, group, RED, 0, 0, 10);
    assert_int_equal(hit(desk, 59, 49), WORD(bar, ID));
    assert_near(desk->last.scene_point.x, 59, 0.5);
    assert_near(desk->last.scene_point.y, 49, 0.5);
    assert_int_equal(hit(desk, 55, 35), 1);
    assert_int_equal(hit(desk, -10, 40), 0);
}

static void the_camera_moves_the_scene_and_not_the_hud(void **state) {
    Desk *desk = listening(state);
    const PictureNode *far = rig_add_box(desk->rig, NULL, RED, 510, 300, 10);
    PictureNode *hud = filming_add_hud(desk->rig);
    filming_look_at(hud, 500, 300, 2);
    const PictureNode *icon = rig_add_box(desk->rig, hud, GREEN, 76, 40, 4);
    assert_int_equal(hit(desk, 62, 40), WORD(far, ID));
    assert_near(desk->last.scene_point.x, 506.25, 0.01);
    assert_near(desk->last.screen_point.x, 62.5, 0.01);
    assert_int_equal(hit(desk, 76, 40), WORD(icon, ID));
}

static void a_filtered_subtree_is_hit_where_it_is_drawn(void **state) {
    Desk *desk = listening(state);
    PictureNode *group = rig_add(desk->rig, NULL, 0, 50, 40);
    PictureNode *inner = rig_add_box(desk->rig, group, RED, 0, 0, 20);
    const PictureNode *outer = rig_add_box(desk->rig, NULL, GREEN, 50, 40, 20);
    NUMBER(inner, Z) = 5;
    assert_int_equal(hit(desk, 50, 40), WORD(inner, ID));
    const Description grey =
        description_from_json("{'kind': 'grey'}", NULL, &(DescriptionBuffer){0});
    Error error;
    assert_ok(filter_declare(&grey, NULL, &group->appearance.declared[DECLARED_FILTER], &error),
              &error);
    assert_int_equal(hit(desk, 50, 40), WORD(outer, ID));
    assert_pixel(desk->rig, 50, 40, GREEN);
}

static void text_is_hit_by_its_drawn_size(void **state) {
    Desk *desk = listening(state);
    PictureNode *label = rig_add(desk->rig, NULL, 0, 20, 40);
    rig_text(label, "MMM", 16, "left");
    desk_frame(desk, 0.01);
    const SDL_Rect lit = rig_lit_bounds(desk->rig);
    assert_int_equal(hit(desk, (float)(lit.x + lit.w - 1), 40), WORD(label, ID));
    assert_int_equal(hit(desk, (float)(lit.x + lit.w + 4), 40), 1);
    assert_int_equal(hit(desk, 17, 40), 1);
    assert_int_equal(hit(desk, 30, 54), 1);
}

static void a_shape_is_hit_by_its_outline(void **state) {
    Desk *desk = listening(state);
    static const Vec2 corners[] = {{-20, -20}, {20, -20}, {-20, 20}};
    const Figure ball = {.kind = FIGURE_ELLIPSE, .size = {40, 40}, .fill = 1};
    const Figure tile = {.kind = FIGURE_RECT, .size = {40, 40}, .corner_radius = 10, .fill = 1};
    const Figure wedge = {.kind = FIGURE_POLYGON, .points = corners, .point_count = 3, .fill = 1};
    const Figure line = {
        .kind = FIGURE_PATH, .points = corners, .point_count = 3, .stroke = 1, .stroke_width = 4};
    assert_true(figure_holds(&ball, (Vec2){14, 14}) && !figure_holds(&ball, (Vec2){15, 15}));
    assert_true(figure_holds(&tile, (Vec2){17, -17}) && !figure_holds(&tile, (Vec2){18, -18}));
    assert_true(figure_holds(&wedge, (Vec2){-1, -1}) && !figure_holds(&wedge, (Vec2){1, 1}));
    assert_true(figure_holds(&line, (Vec2){1, 1}) && !figure_holds(&line, (Vec2){-20, 0}));

    PictureNode *node = rig_add_box(desk->rig, NULL, WHITE, 50, 40, 40);
    const Description circle =
        description_from_json("{'circle': 20}", (const char *[]){NULL}, &(DescriptionBuffer){0});
    Error error;
    assert_ok(figure_declare(&circle, &node->appearance.declared[DECLARED_SHAPE], &error), &error);
    assert_int_equal(hit(desk, 62, 52), WORD(node, ID));
    assert_int_equal(hit(desk, 67, 57), 1);
}

static void nothing_is_sent_that_no_handler_would_hear(void **state) {
    Desk *desk = *state;
    PictureNode *group = rig_add(desk->rig, NULL, 0, 50, 40);
    const PictureNode *box = rig_add_box(desk->rig, group, RED, 0, 0, 10);
    assert_int_equal(hit(desk, 50, 40), 0);
    WORD(group, FLAGS) = FLAG_TAPPABLE;
    assert_int_equal(hit(desk, 50, 40), WORD(box, ID));
    assert_int_equal(hit(desk, 5, 5), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        desk_test(the_topmost_that_is_drawn_is_hit),
        desk_test(turning_scaling_and_bars_are_undone),
        desk_test(the_camera_moves_the_scene_and_not_the_hud),
        desk_test(a_filtered_subtree_is_hit_where_it_is_drawn),
        desk_test(text_is_hit_by_its_drawn_size),
        desk_test(a_shape_is_hit_by_its_outline),
        desk_test(nothing_is_sent_that_no_handler_would_hear),
    };
    return rig_run(tests, COUNT_OF(tests));
}
