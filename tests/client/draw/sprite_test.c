#include <SDL_image.h>

#include "tests/client/draw/rig.h"

// The colours around (50, 40), in reading order.
#define assert_quarters(rig, top_left, top_right, bottom_left, bottom_right) \
    do {                                                                     \
        assert_pixel(rig, 45, 45, top_left);                                 \
        assert_pixel(rig, 55, 45, top_right);                                \
        assert_pixel(rig, 45, 35, bottom_left);                              \
        assert_pixel(rig, 55, 35, bottom_right);                             \
    } while (0)

static void assert_lit(const Rig *rig, int x, int y, int width, int height) {
    const SDL_Rect lit = rig_lit_bounds(rig);
    assert_int_equal(lit.x, x);
    assert_int_equal(lit.y, y);
    assert_int_equal(lit.w, width);
    assert_int_equal(lit.h, height);
}

static void sprite_is_upright_and_placed_by_its_anchor(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, QUARTERS, 50, 40);
    rig_draw(rig, 0);
    assert_quarters(rig, RED, GREEN, BLUE, YELLOW);
    assert_lit(rig, 40, 30, 20, 20);
    assert_int_equal(rig_count(rig, RED), 100);

    NUMBER(node, ANCHOR_X) = 0;
    NUMBER(node, ANCHOR_Y) = 1;
    node->natural_size = false;
    NUMBER(node, WIDTH) = 40;
    NUMBER(node, HEIGHT) = 10;
    rig_draw(rig, 0);
    assert_lit(rig, 50, 30, 40, 10);
}

static void sprite_turns_counter_clockwise_and_flips(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, QUARTERS, 50, 40);
    NUMBER(node, ROTATION) = M_PI / 2;
    rig_draw(rig, 0);
    assert_quarters(rig, GREEN, YELLOW, RED, BLUE);
    NUMBER(node, ROTATION) = M_PI;
    rig_draw(rig, 0);
    assert_quarters(rig, YELLOW, BLUE, GREEN, RED);
    NUMBER(node, ROTATION) = M_PI / 4;
    rig_draw(rig, 0);
    assert_pixel(rig, 50, 47, GREEN);
    assert_pixel(rig, 43, 40, RED);
    assert_pixel(rig, 59, 49, BLACK);

    NUMBER(node, ROTATION) = 0;
    NUMBER(node, SCALE_X) = -1;
    rig_draw(rig, 0);
    assert_quarters(rig, GREEN, RED, YELLOW, BLUE);
    NUMBER(node, SCALE_X) = 1;
    NUMBER(node, SCALE_Y) = -1;
    rig_draw(rig, 0);
    assert_quarters(rig, BLUE, YELLOW, RED, GREEN);
}

static void trimmed_frame_stays_where_its_source_had_it(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, DOT, 50, 40);
    rig_draw(rig, 0);
    assert_lit(rig, 52, 32, 4, 4);
    assert_int_equal(rig_count(rig, WHITE), 16);
    NUMBER(node, SCALE_X) = -1;
    rig_draw(rig, 0);
    assert_lit(rig, 44, 32, 4, 4);
}

static void child_inherits_place_alpha_and_hiding(void **state) {
    Rig *rig = *state;
    PictureNode *parent = rig_add(rig, NULL, 0, 30, 20);
    NUMBER(parent, ROTATION) = M_PI / 2;
    NUMBER(parent, SCALE_X) = NUMBER(parent, SCALE_Y) = 2;
    NUMBER(parent, ALPHA) = 0.5F;
    NUMBER(rig_add_box(rig, parent, WHITE, 10, -5, 4), ALPHA) = 0.5F;
    rig_draw(rig, 0);
    assert_lit(rig, 36, 36, 8, 8);
    assert_pixel(rig, 38, 41, 0x404040);

    WORD(parent, FLAGS) = FLAG_HIDDEN;
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, BLACK), RIG_WIDTH * RIG_HEIGHT);
}

static void color_tints_as_far_as_color_blend_says(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, QUARTERS, 50, 40);
    rig_color(node, RED);
    rig_draw(rig, 0);
    assert_pixel(rig, 55, 35, YELLOW);
    NUMBER(node, COLOR_BLEND) = 0.5F;
    rig_draw(rig, 0);
    assert_pixel(rig, 55, 35, 0xFF8000);
}

static void blend_modes_follow_their_formulas(void **state) {
    Rig *rig = *state;
    rig_add_box(rig, NULL, 0x804020, 50, 40, 200);
    PictureNode *node = rig_add(rig, NULL, DOT, 50, 40);
    rig_color(node, 0x4080FF);
    NUMBER(node, COLOR_BLEND) = 1;
    NUMBER(node, ALPHA) = 0.5F;
    const uint32_t expected[BLEND_COUNT] = {0x606090, 0xA080A0, 0x503020, 0x4080FF};
    for (uint32_t blend = 0; blend < BLEND_COUNT; blend++) {
        WORD(node, FLAGS) = blend << FLAG_BLEND_SHIFT;
        rig_draw(rig, 0);
        assert_pixel(rig, 53, 33, expected[blend]);
        if (blend != BLEND_REPLACE) {
            assert_pixel(rig, 51, 33, 0x804020);
        }
    }
}

static void z_adds_up_ties_go_by_tree_order_and_the_screen_is_on_top(void **state) {
    Rig *rig = *state;
    PictureNode *hud = rig_add(rig, NULL, 0, 0, 0);
    hud->parent = PICTURE_NO_PARENT;
    WORD(hud, FLAGS) = FLAG_SCREEN;
    NUMBER(rig_add_box(rig, hud, WHITE, 50, 40, 4), Z) = -1000;
    PictureNode *parent = rig_add(rig, NULL, 0, 50, 40);
    NUMBER(parent, Z) = 3;
    NUMBER(rig_add_box(rig, parent, RED, 0, 0, 20), Z) = -1;
    NUMBER(rig_add_box(rig, NULL, GREEN, 50, 40, 10), Z) = 2;
    NUMBER(rig_add_box(rig, NULL, BLUE, 50, 40, 30), Z) = 1.5F;
    NUMBER(rig_add_box(rig, NULL, CYAN, 50, 40, 40), Z) = -1;
    NUMBER(rig_add_box(rig, NULL, YELLOW, 50, 40, 50), Z) = -2;
    rig_draw(rig, 0);
    const uint32_t outwards[] = {GREEN, RED, BLUE, CYAN, YELLOW};
    assert_pixel(rig, 50, 40, WHITE);
    for (int i = 0; i < 5; i++) {
        assert_pixel(rig, 53 + 5 * i, 40, outwards[i]);
    }
}

static void five_thousand_sprites_take_one_call_and_unseen_ones_none(void **state) {
    Rig *rig = *state;
    for (int i = 0; i < 2500; i++) {
        rig_add(rig, NULL, i % 2 ? DOT : GREEN_TILE, (float)(i % 90), 40);
        rig_add_box(rig, NULL, RED, 50, (float)(i % 80), 2);
        rig_add(rig, NULL, QUARTERS, -11, 40);
    }
    rig_draw(rig, 0);
    assert_int_equal(stage_stats(rig->stage).quads, 5000);
    assert_int_equal(stage_stats(rig->stage).draw_calls, 1);
}

static void output_of_another_shape_gets_bars_and_sharp_vectors(void **state) {
    Rig *rig = *state;
    rig_resize(rig, 400, 240);
    assert_near(stage_density(rig->stage), 3, 1e-6);
    rig_load_art(rig);
    rig_add_box(rig, NULL, BLUE, 50, 40, 1e7F);
    rig_add(rig, NULL, SHAPE, 15, 10);
    rig_draw(rig, 0);
    assert_lit(rig, 50, 0, 300, 240);
    assert_int_equal(rig_count(rig, RED), 30 * 60);
    assert_int_equal(rig_count(rig, CYAN), 60 * 60);
    assert_int_equal(rig_count(rig, BLUE), 300 * 240 - 90 * 60);
    assert_pixel(rig, 79, 0, RED);
    const Vec2 point = stage_point_at(rig->stage, (Vec2){80, 30});
    assert_near(point.x, 10, 1e-3);
    assert_near(point.y, 70, 1e-3);
}

static void density_chooses_the_file_and_not_the_size(void **state) {
    Rig *rig = *state;
    rig_add(rig, NULL, PHOTO, 50, 40);
    for (int density = 1; density <= 3; density++) {
        rig_resize(rig, RIG_WIDTH * density, RIG_HEIGHT * density);
        rig_load_art(rig);
        rig_draw(rig, 0);
        assert_int_equal(rig_count(rig, density == 1 ? RED : BLUE), 100 * density * density);
    }
}

static void image_wider_than_a_page_is_whole(void **state) {
    Rig *rig = *state;
    NUMBER(rig_add(rig, NULL, WIDE, -2000, 40), ANCHOR_X) = 0;
    rig_draw(rig, 0);
    for (int x = 0; x < RIG_WIDTH; x++) {
        assert_pixel(rig, x, 40, x >= 30 && x < 50 ? RED : WHITE);
    }
}

static void missing_texture_is_a_marker_and_is_reported_once(void **state) {
    Rig *rig = *state;
    rig_add(rig, NULL, ABSENT, 50, 40);
    rig_draw(rig, 0);
    rig_load_art(rig);
    rig_draw(rig, 1);
    assert_int_equal(rig_count(rig, MAGENTA), 32 * 32 / 2);
    assert_int_equal(rig->warning_count, 1);
    assert_contains(rig->warning, "\"absent\"");
}

static void absurd_numbers_leave_the_rest_of_the_picture_alone(void **state) {
    Rig *rig = *state;
    const PictureNode *parent = NULL;
    for (int i = 0; i < 8; i++) {
        PictureNode *node = rig_add(rig, parent, i % 2 ? QUARTERS : 9999, 1, 1);
        NUMBER(node, SCALE_X) = NUMBER(node, SCALE_Y) = NUMBER(node, ROTATION) = NUMBER_LIMIT;
        rig_text(node, "far", 512, "left");
        rig_parallax(node, "['green']");
        rig_emitter(node, 0, "{'birth_rate': 10, 'speed': 1e6}");
        parent = node;
    }
    NUMBER(rig_add_box(rig, NULL, CYAN, 50, 40, 10), Z) = 1;
    rig_draw(rig, 30);
    assert_int_equal(rig_count(rig, CYAN), 100);
}

static void screenshot_has_the_size_of_the_game(void **state) {
    Rig *rig = *state;
    rig_resize(rig, 333, 111);
    rig_add(rig, NULL, QUARTERS, 50, 40);
    const Picture picture = rig_picture(rig, 0);
    const ScratchPath path = scratch_path(&rig->folder, ".shot.png");
    Error error;
    assert_ok(stage_save_png(rig->stage, &picture, path.text, &error), &error);
    SDL_Surface *saved = IMG_Load(path.text);
    assert_that(saved && saved->w == RIG_WIDTH && saved->h == RIG_HEIGHT);
    SDL_FreeSurface(rig->shot);
    rig->shot = SDL_ConvertSurfaceFormat(saved, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_FreeSurface(saved);
    assert_quarters(rig, RED, GREEN, BLUE, YELLOW);

    const ScratchPath nowhere = scratch_path(&rig->folder, "no/such.png");
    assert_int_equal(stage_save_png(rig->stage, &picture, nowhere.text, &error), STATUS_SYSTEM);
    assert_contains(error.message, "no/such.png");
}

static void large_turned_sprite_is_whole(void **state) {
    Rig *rig = *state;
    rig_resize(rig, 1000, 800);
    PictureNode *node = rig_add(rig, NULL, WIDE, 50, 40);
    node->natural_size = false;
    NUMBER(node, WIDTH) = 80;
    NUMBER(node, HEIGHT) = 100;
    NUMBER(node, ROTATION) = M_PI / 2;
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, BLACK), 0);
    for (int x = 50; x < 1000; x += 100) {
        assert_pixel(rig, x, 800 * 2040 / 3000, RED);
        assert_pixel(rig, x, 400, WHITE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(sprite_is_upright_and_placed_by_its_anchor),
        rig_test(sprite_turns_counter_clockwise_and_flips),
        rig_test(trimmed_frame_stays_where_its_source_had_it),
        rig_test(child_inherits_place_alpha_and_hiding),
        rig_test(color_tints_as_far_as_color_blend_says),
        rig_test(blend_modes_follow_their_formulas),
        rig_test(z_adds_up_ties_go_by_tree_order_and_the_screen_is_on_top),
        rig_test(five_thousand_sprites_take_one_call_and_unseen_ones_none),
        rig_test(output_of_another_shape_gets_bars_and_sharp_vectors),
        rig_test(density_chooses_the_file_and_not_the_size),
        rig_test(image_wider_than_a_page_is_whole),
        rig_test(large_turned_sprite_is_whole),
        rig_test(missing_texture_is_a_marker_and_is_reported_once),
        rig_test(absurd_numbers_leave_the_rest_of_the_picture_alone),
        rig_test(screenshot_has_the_size_of_the_game),
    };
    return rig_run(tests, COUNT_OF(tests));
}
