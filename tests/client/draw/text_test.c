#include "shared/node/text_style.h"
#include "tests/client/draw/rig.h"

// In DejaVu Sans, with 2048 units to the em, "H" is 1540 wide with ink from 201 to 1339, and 1493
// high. A line is 2384 high, with its baseline 1901 from the top.

static void letter_has_the_size_and_place_that_the_font_gives_it(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50.3F, 40.3F);
    rig_text(node, "H", 40, "center");
    rig_color(node, YELLOW);
    const double unit = 40.0 / 2048;
    for (int density = 1; density <= 3; density += 2) {
        rig_resize(rig, RIG_WIDTH * density, RIG_HEIGHT * density);
        rig_draw(rig, 0);
        const SDL_Rect lit = rig_lit_bounds(rig);
        assert_near(lit.x, density * (50.3 + (201 - 770) * unit), 1.5);
        assert_near(lit.w, density * (1339 - 201) * unit, 2);
        assert_near(lit.y, density * (40.3 + (1192 - 1901) * unit), 1);
        assert_near(lit.h, density * 1493 * unit, 1.5);
        // Crisp: a stem has at most one grey pixel at each side.
        int grey = 0;
        for (int x = 0; x < rig->shot->w; x++) {
            const uint32_t level = rig_pixel(rig, x, lit.y + 3) >> 16;
            grey += level > 3 && level < 252;
        }
        assert_in_range(grey, 0, 4);
        assert_pixel(rig, lit.x + 2, lit.y, YELLOW);
    }
}

static void alignment_puts_an_edge_at_the_node(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    rig_text(node, "HH\nH", 20, "left");
    rig_draw(rig, 0);
    assert_near(rig_lit_bounds(rig).x, 52, 1);
    assert_near(rig_lit_bounds(rig).h, 20.0 * (2384 + 1493) / 2048, 1.5);
    rig_text(node, "HH\nH", 20, "right");
    rig_draw(rig, 0);
    const SDL_Rect lit = rig_lit_bounds(rig);
    assert_near(lit.x + lit.w, 48, 1);
    assert_pixel(rig, lit.x + 1, lit.y + 2, BLACK);
}

static void width_wraps_at_spaces_and_then_within_words(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    rig_text(node, "H H\nHHH\nHH", 20, "center");
    rig_draw(rig, 0);
    uint32_t by_hand[RIG_WIDTH * RIG_HEIGHT];
    memcpy(by_hand, rig->shot->pixels, sizeof by_hand);
    assert_int_equal(stage_stats(rig->stage).quads, 7);

    rig_text(node, "H H   HHHHH", 20, "center");
    NUMBER(node, WIDTH) = 50;
    rig_draw(rig, 0);
    assert_memory_equal(by_hand, rig->shot->pixels, sizeof by_hand);
}

static void accents_and_other_scripts_are_single_letters(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    rig_text(node, "E", 30, "left");
    rig_draw(rig, 0);
    const SDL_Rect bare = rig_lit_bounds(rig);
    rig_text(node, "É", 30, "left");
    rig_draw(rig, 0);
    assert_int_equal(rig_lit_bounds(rig).y, bare.y);
    assert_true(rig_lit_bounds(rig).h > bare.h + 3);
    rig_text(node, "Жλ★", 12, "center");
    rig_draw(rig, 0);
    assert_int_equal(stage_stats(rig->stage).quads, 3);
    assert_int_equal(stage_stats(rig->stage).draw_calls, 1);
}

static void text_survives_the_glyph_page_filling_up(void **state) {
    Rig *rig = *state;
    rig_text(rig_add(rig, NULL, 0, 50, 40), "Still here", 14, "center");
    rig_draw(rig, 0);
    uint32_t before[RIG_WIDTH * RIG_HEIGHT];
    memcpy(before, rig->shot->pixels, sizeof before);
    for (int size = 494; size <= 512; size++) {
        rig_text(rig_add(rig, NULL, 0, 200, 40), "ABCDEFG", (float)size, "left");
    }
    for (int frame = 0; frame < 2; frame++) {
        rig_draw(rig, frame);
        assert_memory_equal(before, rig->shot->pixels, sizeof before);
    }
}

static void restyle(PictureNode *node, TextStyle style) {
    Blob **blob = &node->appearance.declared[DECLARED_TEXT_STYLE];
    blob_release(*blob);
    assert_int_equal(text_style_encode(&style, blob, &(Error){0}), STATUS_OK);
}

static void vertical_alignment_and_spacing_place_the_lines(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 70);
    rig_text(node, "H\nH", 20, "center");
    const double unit = 20.0 / 2048;
    restyle(node, (TextStyle){.font_size = 20, .vertical_align = VERTICAL_TOP, .line_spacing = 2});
    rig_draw(rig, 0);
    assert_near(rig_lit_bounds(rig).y, 70 - (1901 + 2 * 2384) * unit, 1.5);
    restyle(node,
            (TextStyle){.font_size = 20, .vertical_align = VERTICAL_BOTTOM, .line_spacing = 1});
    NUMBER(node, HEIGHT) = 120;
    rig_draw(rig, 0);
    assert_near(rig_lit_bounds(rig).y, 10 + (2384 - 1901) * unit, 1);
}

static void outline_surrounds_a_letter_by_its_width(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    rig_text(node, "H", 40, "center");
    rig_draw(rig, 0);
    const SDL_Rect bare = rig_lit_bounds(rig);
    restyle(node,
            (TextStyle){.font_size = 40, .line_spacing = 1, .outline = 3, .outline_color = RED});
    rig_draw(rig, 0);
    assert_int_equal(rig_lit_bounds(rig).w, bare.w + 6);
    assert_int_equal(rig_lit_bounds(rig).y, bare.y - 3);
    assert_pixel(rig, bare.x - 2, bare.y + 5, RED);
    assert_pixel(rig, bare.x + 2, bare.y + 5, WHITE);
}

static void what_is_lacking_is_replaced(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    rig_text(node, "\uFFFD", 24, "center");
    rig_draw(rig, 0);
    assert_true(rig_count(rig, WHITE) > 50);
    uint32_t replacement[RIG_WIDTH * RIG_HEIGHT];
    memcpy(replacement, rig->shot->pixels, sizeof replacement);
    rig_text(node, "\u6F22", 24, "center");
    restyle(node, (TextStyle){.font_size = 24, .line_spacing = 1, .font = "absent"});
    rig_draw(rig, 0);
    rig_draw(rig, 1);
    assert_memory_equal(replacement, rig->shot->pixels, sizeof replacement);
    assert_int_equal(rig->warning_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(letter_has_the_size_and_place_that_the_font_gives_it),
        rig_test(alignment_puts_an_edge_at_the_node),
        rig_test(width_wraps_at_spaces_and_then_within_words),
        rig_test(accents_and_other_scripts_are_single_letters),
        rig_test(vertical_alignment_and_spacing_place_the_lines),
        rig_test(outline_surrounds_a_letter_by_its_width),
        rig_test(what_is_lacking_is_replaced),
        rig_test(text_survives_the_glyph_page_filling_up),
    };
    return rig_run(tests, COUNT_OF(tests));
}
