#include "tests/client/draw/rig.h"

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

static void zoomed_field_shows_no_gap_and_no_neighbour(void **state) {
    Rig *rig = *state;
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 0);
    rig_parallax(layer, "{'tiles': ['green'], 'repeats': 'both'}");
    NUMBER(layer, SCALE_X) = NUMBER(layer, SCALE_Y) = 1.94F;
    const Vec2 places[] = {{100, 100}, {-100, -100}, {100000, 0}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (int step = 0; step < 10; step++) {
            NUMBER(layer, X) = places[i].x + 0.1F * (float)step;
            NUMBER(layer, Y) = places[i].y + 0.1F * (float)step;
            rig_draw(rig, 0);
            assert_int_equal(rig_count(rig, GREEN), RIG_WIDTH * RIG_HEIGHT);
        }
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
        rig_test(zoomed_field_shows_no_gap_and_no_neighbour),
        rig_test(vector_tile_has_no_faint_edge_at_an_odd_density),
    };
    return rig_run(tests, COUNT_OF(tests));
}
