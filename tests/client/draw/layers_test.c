#include "tests/client/draw/filming.h"

static void tiles_repeat_in_order_and_move_at_their_speed(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 10);
    rig_parallax(layer, "['green', 'magenta']");
    rig_scroll(layer, 0, -20, 0);
    const int days[] = {0, 1, 400};
    for (size_t i = 0; i < COUNT_OF(days); i++) {
        // A day is a whole number of turns, and 15 ticks more move it by 5 points.
        rig_draw(rig, days[i] * 86400.0 * RIG_TICK_RATE + 15);
        for (int x = 0; x < RIG_WIDTH; x++) {
            assert_pixel(rig, x, 10, (x + 5) / 16 % 2 ? MAGENTA : GREEN);
        }
        assert_int_equal(rig_count(rig, BLACK), RIG_WIDTH * (RIG_HEIGHT - 16));
    }
}

static void empty_tile_is_a_screen_wide(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 0);
    rig_parallax(layer, "['green', '']");
    rig_scroll(layer, 0, -60, 0);
    rig_draw(rig, 16);
    assert_int_equal(rig_count(rig, GREEN), 0);
    rig_draw(rig, 20);
    assert_int_equal(rig_count(rig, GREEN), 4 * 16);
    assert_pixel(rig, 96, 0, GREEN);
}

static void reversing_makes_no_jump(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 0);
    rig_parallax(layer, "['green', '']");
    rig_scroll(layer, 0, 60, 0);
    rig_scroll(layer, 50, -120, 0);
    rig_draw(rig, 50);
    assert_int_equal(rig_lit_bounds(rig).x, 50);
    rig_draw(rig, 60);
    assert_int_equal(rig_lit_bounds(rig).x, 30);
}

static void column_of_tiles_repeats_upwards_only(void **state) {
    Rig *rig = *state;
    rig_parallax(rig_add(rig, NULL, 0, 10, 0), "{'tiles': ['green', 'magenta'], 'repeats': 'y'}");
    rig_draw(rig, 0);
    for (int y = 0; y < RIG_HEIGHT; y++) {
        assert_pixel(rig, 10, y, y / 16 % 2 ? MAGENTA : GREEN);
    }
    assert_int_equal(rig_count(rig, BLACK), (RIG_WIDTH - 16) * RIG_HEIGHT);
}

static void late_news_of_a_new_speed_makes_no_jump(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 0);
    rig_parallax(layer, "['green', '']");
    rig_scroll(layer, 0, 60, 0);
    rig_draw(rig, 55);
    rig_scroll(layer, 50, -120, 0);
    rig_draw(rig, 55);
    assert_int_equal(rig_lit_bounds(rig).x, 55);
    rig_draw(rig, 60);
    assert_int_equal(rig_lit_bounds(rig).x,
                     40); // Due at 30, with two thirds of 15 still to take up.
    rig_draw(rig, 70);
    assert_int_equal(rig_lit_bounds(rig).x, 10);
}

static void a_layer_shows_its_factor_of_the_cameras_motion_and_zoom(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 50, 40), *hud = filming_add_hud(rig);
    filming_look_at(hud, 70, 60, 1);
    rig_parallax(layer, "{'tiles': ['green', ''], 'factor': [0.5, 1.5]}");
    rig_draw(rig, 0);
    assert_lit(rig, 40, 10, 16, 16);

    filming_look_at(hud, 70, 60, 4);
    rig_parallax(layer, "{'tiles': ['green', ''], 'factor': 0.5}");
    rig_draw(rig, 0);
    assert_lit(rig, 30, 20, 32, 32);
    rig_parallax(layer, "{'tiles': ['green', ''], 'factor': 0}");
    rig_draw(rig, 0);
    assert_lit(rig, 50, 40, 16, 16);
}

static void pan_over_only_green(Rig *rig, PictureNode *hud, Vec2 from, float zoom, double tick) {
    for (int step = 0; step < 10; step++) {
        filming_look_at(hud, from.x + 0.1F * (float)step, from.y + 0.1F * (float)step, zoom);
        rig_draw(rig, tick + step);
        assert_int_equal(rig_count(rig, GREEN), RIG_WIDTH * RIG_HEIGHT);
    }
}

static void a_layer_at_half_depth_has_no_gap_wherever_the_camera_is(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 0), *hud = filming_add_hud(rig);
    rig_parallax(layer, "{'tiles': ['green'], 'repeats': 'both', 'factor': 0.5}");
    rig_scroll(layer, 0, -333.3F, 0);
    const Vec2 places[] = {{100, 100}, {-100, -100}, {100000, 0}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        pan_over_only_green(rig, hud, places[i], 1, 0);
        pan_over_only_green(rig, hud, places[i], 1.94F, 86400.0 * RIG_TICK_RATE);
    }
}

static void a_zoomed_field_of_sprites_shows_no_gap_and_no_neighbour(void **state) {
    Rig *rig = *state;
    for (int row = 0; row < 6; row++) {
        for (int column = 0; column < 6; column++) {
            rig_add(rig, NULL, GREEN_TILE, (float)(1000 + 16 * column), (float)(16 * row));
        }
    }
    PictureNode *hud = filming_add_hud(rig);
    for (int start = 0; start < 4; start++) {
        pan_over_only_green(rig, hud, (Vec2){(float)(1036 + start), (float)(36 + start)}, 1.94F, 0);
    }
}

static void vector_tile_has_no_faint_edge_at_an_odd_density(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 0);
    rig_parallax(layer, "['shape']");
    rig_scroll(layer, 0, 7, 11);
    for (int width = 105; width < 150; width += 10) {
        rig_resize(rig, width, width * 4 / 5);
        rig_load_art(rig);
        rig_draw(rig, width);
        // Red and cyan, however they are mixed, have red and green that add up to 255.
        for (int i = 0; i < width * rig->shot->h; i++) {
            const uint32_t pixel = rig_pixel(rig, i % width, i / width);
            assert_in_range((pixel >> 16) + (pixel >> 8 & 0xFF), 245, 265);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(tiles_repeat_in_order_and_move_at_their_speed),
        rig_test(empty_tile_is_a_screen_wide),
        rig_test(reversing_makes_no_jump),
        rig_test(column_of_tiles_repeats_upwards_only),
        rig_test(late_news_of_a_new_speed_makes_no_jump),
        rig_test(a_layer_shows_its_factor_of_the_cameras_motion_and_zoom),
        rig_test(a_layer_at_half_depth_has_no_gap_wherever_the_camera_is),
        rig_test(a_zoomed_field_of_sprites_shows_no_gap_and_no_neighbour),
        rig_test(vector_tile_has_no_faint_edge_at_an_odd_density),
    };
    return rig_run(tests, COUNT_OF(tests));
}
