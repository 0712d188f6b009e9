// Filters together with the stage's other features. What is pure green, or magenta, has one grey,
// so a grey filter must light exactly the pixels that were lit without it.
#include <stdlib.h>

#include "shared/node/figure.h"
#include "shared/node/filter.h"
#include "tests/client/draw/filming.h"
#include "tests/support/description.h"

enum { GREY_OF_GREEN = 182, GREY_OF_MAGENTA = 73 }; // By Rec. 709.

static void set_filter(PictureNode *node, const char *json) {
    Blob **held = &node->appearance.declared[DECLARED_FILTER];
    blob_release(*held);
    *held = NULL;
    if (json) {
        DescriptionBuffer buffer;
        const Description description = description_from_json(json, NULL, &buffer);
        Error error;
        assert_ok(filter_declare(&description, NULL, held, &error), &error);
    }
}

// The filtered picture is drawn first, so that a result kept from an earlier call is put to use.
static void assert_greyed(Rig *rig, PictureNode *node, double tick) {
    uint8_t greys[RIG_HEIGHT][RIG_WIDTH];
    set_filter(node, "'grey'");
    rig_draw(rig, tick);
    for (int i = 0; i < RIG_WIDTH * RIG_HEIGHT; i++) {
        greys[i / RIG_WIDTH][i % RIG_WIDTH] = (uint8_t)rig_pixel(rig, i % RIG_WIDTH, i / RIG_WIDTH);
    }
    set_filter(node, NULL);
    rig_draw(rig, tick);
    assert_true(rig_count(rig, GREEN) + rig_count(rig, MAGENTA) > 50);
    for (int i = 0; i < RIG_WIDTH * RIG_HEIGHT; i++) {
        const int x = i % RIG_WIDTH, y = i / RIG_WIDTH;
        const int plain = (int)rig_pixel(rig, x, y);
        const int grey =
            ((plain >> 8 & 0xFF) * GREY_OF_GREEN + (plain & 0xFF) * GREY_OF_MAGENTA) / 255;
        if (abs(greys[y][x] - grey) > 6) {
            fail_msg("at %d, %d of tick %g: %d, not %d", x, y, tick, greys[y][x], grey);
        }
    }
}

static void the_camera_moves_and_zooms_over_a_result(void **state) {
    Rig *rig = *state;
    PictureNode *world = rig_add(rig, NULL, 0, 10, 0);
    rig_add_box(rig, world, GREEN, 40, 40, 20);
    rig_add_box(rig, world, MAGENTA, 3000, -500, 20);
    PictureNode *hud = filming_add_hud(rig);
    static const float looks[][3] = {{50, 40, 1}, {70, 30, 1}, {60, 45, 2}, {3000, -490, 2}};
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        filming_look_at(hud, looks[i][0], looks[i][1], looks[i][2]);
        assert_greyed(rig, world, (double)i);
    }
}

static void parallax_layers_scroll_and_follow_the_camera(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 10);
    PictureNode *hud = filming_add_hud(rig);
    rig_scroll(layer, 0, -60, 0);
    static const char *const layers[] = {
        "['green', 'magenta']", "['green', 'green', 'green', '']",
        "{'tiles': ['green', 'magenta'], 'factor': 0.5}",
        "{'tiles': ['green', 'magenta'], 'factor': 0, 'repeats': 'y'}"};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        rig_parallax(layer, layers[i]);
        filming_look_at(hud, 50, 40, 1);
        assert_greyed(rig, layer, 0);
        assert_greyed(rig, layer, 7);
        filming_look_at(hud, 50 + 148 * 20, 30, 1);
        assert_greyed(rig, layer, 7);
    }
}

static void shapes_keep_their_outlines(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    static const char *const shapes[] = {
        "{'circle': 20, 'fill': '#00ff00', 'stroke': '#ff00ff', 'stroke_width': 4}",
        "{'polygon': [-30, -20, 30, -20, 0, 0, 10, 30], 'fill': '#00ff00'}"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        DescriptionBuffer buffer;
        const Description description = description_from_json(shapes[i], NULL, &buffer);
        Blob **held = &node->appearance.declared[DECLARED_SHAPE];
        Error error;
        blob_release(*held);
        assert_ok(figure_declare(&description, held, &error), &error);
        Vec2 points[FIGURE_POINTS_MAX];
        Figure figure;
        assert_true(figure_decode(*held, points, &figure));
        const FigureBox box = figure_box(&figure);
        NUMBER(node, WIDTH) = box.size.x;
        NUMBER(node, HEIGHT) = box.size.y;
        NUMBER(node, ANCHOR_X) = box.anchor.x;
        NUMBER(node, ANCHOR_Y) = box.anchor.y;
        assert_greyed(rig, node, 0);
    }
}

static void results_are_made_again_after_a_reset(void **state) {
    Rig *rig = *state;
    set_filter(rig_add_box(rig, NULL, GREEN, 50, 40, 20), "'grey'");
    rig_draw(rig, 0);
    stage_forget_textures(rig->stage);
    rig_draw(rig, 1);
    assert_int_equal(stage_stats(rig->stage).filtered, 1);
    assert_pixel(rig, 50, 40, GREY_OF_GREEN * 0x010101);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(the_camera_moves_and_zooms_over_a_result),
        rig_test(parallax_layers_scroll_and_follow_the_camera),
        rig_test(shapes_keep_their_outlines),
        rig_test(results_are_made_again_after_a_reset),
    };
    return rig_run(tests, COUNT_OF(tests));
}
