#include <math.h>

#include "shared/node/filter.h"
#include "tests/client/draw/rig.h"
#include "tests/support/description.h"

static PictureNode *filtered(PictureNode *node, const char *json) {
    DescriptionBuffer buffer;
    const Description description = description_from_json(json, NULL, &buffer);
    Blob **held = &node->appearance.declared[DECLARED_FILTER];
    Error error;
    blob_release(*held);
    assert_ok(filter_declare(&description, NULL, held, &error), &error);
    return node;
}

// How much of a Gaussian around `at` lies between `from` and `to`.
static double share(double at, double from, double to, double sigma) {
    return (erf((to - at) / (sigma * sqrt(2))) - erf((from - at) / (sigma * sqrt(2)))) / 2;
}

// A white square of 20 points in the middle of the game, after a blur.
static void assert_blurred_square(const Rig *rig, double sigma, double zoom) {
    const double x0 = rig->shot->w / 2.0, y0 = rig->shot->h / 2.0, half = 10 * zoom;
    for (int y = 0; y < rig->shot->h; y++) {
        for (int x = 0; x < rig->shot->w; x++) {
            const long level = lround(255 * share(x + 0.5 - x0, -half, half, sigma * zoom) *
                                      share(y + 0.5 - y0, -half, half, sigma * zoom));
            const long drawn = rig_pixel(rig, x, y) & 0xFF;
            if (labs(drawn - level) > 4) {
                fail_msg("at %d, %d a blur of %g gave %ld, not %ld", x, y, sigma, drawn, level);
            }
        }
    }
}

static void a_blur_is_a_gaussian(void **state) {
    Rig *rig = *state;
    PictureNode *square = rig_add_box(rig, NULL, WHITE, 50, 40, 20);
    static const double sigmas[] = {1.5, 3, 4, 7, 12};
    for (size_t i = 0; i < COUNT_OF(sigmas); i++) {
        char json[64];
        snprintf(json, sizeof json, "{'kind': 'blur', 'radius': %g}", sigmas[i]);
        filtered(square, json);
        rig_draw(rig, 0);
        assert_blurred_square(rig, sigmas[i], 1);
    }
}

static void a_radius_is_in_points_at_any_zoom_and_density(void **state) {
    Rig *rig = *state;
    PictureNode *square =
        filtered(rig_add_box(rig, NULL, WHITE, 50, 40, 20), "{'kind': 'blur', 'radius': 3}");
    rig_draw(rig, 0);
    rig_resize(rig, 200, 160);
    rig_draw(rig, 1);
    assert_blurred_square(rig, 3, 2);

    NUMBER(square, SCALE_X) = NUMBER(square, SCALE_Y) = 1.1F;
    rig_draw(rig, 2);
    assert_int_equal(stage_stats(rig->stage).filtered, 0);
    rig_draw(rig, 3);
    assert_int_equal(stage_stats(rig->stage).filtered, 1);
    assert_blurred_square(rig, 3, 2.2);
}

static void nested_blurs_add_their_variances(void **state) {
    Rig *rig = *state;
    PictureNode *outer = filtered(rig_add(rig, NULL, 0, 40, 40), "{'kind': 'blur', 'radius': 3}");
    PictureNode *inner = filtered(rig_add_box(rig, outer, WHITE, 10, 0, 20), "'blur'");
    rig_draw(rig, 0);
    assert_blurred_square(rig, 5, 1);
    rig_draw(rig, 1);
    assert_int_equal(stage_stats(rig->stage).filtered, 0);

    rig_color(inner, RED);
    rig_draw(rig, 2);
    assert_int_equal(rig_pixel(rig, 50, 40) & 0xFFFF, 0);
}

static void edges_have_no_dark_fringe(void **state) {
    Rig *rig = *state;
    rig_add_box(rig, NULL, WHITE, 50, 40, 100);
    filtered(rig_add_box(rig, NULL, WHITE, 25, 40, 20), "'blur'");
    PictureNode *sharp = filtered(rig_add(rig, NULL, DOT, 70.5F, 40.5F), "'grey'");
    NUMBER(sharp, ROTATION) = 0.4F;
    rig_draw(rig, 0);
    for (int i = 0; i < RIG_WIDTH * RIG_HEIGHT; i++) {
        assert_pixel(rig, i % RIG_WIDTH, i / RIG_WIDTH, WHITE);
    }
}

static void colours_change_in_turn(void **state) {
    Rig *rig = *state;
    PictureNode *node = filtered(rig_add(rig, NULL, QUARTERS, 50, 40), "'grey'");
    rig_draw(rig, 0);
    assert_pixel(rig, 40, 49, 0x363636); // 0.2126 x 255
    assert_pixel(rig, 59, 49, 0xB6B6B6); // 0.7152 x 255
    assert_pixel(rig, 40, 30, 0x121212); // 0.0722 x 255
    assert_int_equal(rig_count(rig, BLACK), RIG_WIDTH * RIG_HEIGHT - 400);

    filtered(node, "[{'kind': 'grey', 'amount': 0.5}, 'invert']");
    rig_draw(rig, 1);
    assert_pixel(rig, 45, 45, 0x64E4E4);
    filtered(node, "['invert', 'sepia']");
    rig_draw(rig, 2);
    assert_pixel(rig, 45, 45, 0xC9AB7C); // Cyan's 201, times 1, 0.85 and 0.62.
}

static void halos_lie_behind_their_content(void **state) {
    Rig *rig = *state;
    PictureNode *node =
        filtered(rig_add_box(rig, NULL, RED, 50, 40, 20), "{'kind': 'glow', 'color': '#0000ff'}");
    const double beside = share(13.5, -10, 10, 4) * share(0.5, -10, 10, 4);
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, RED), 400);
    assert_pixel(rig, 63, 40, (uint32_t)lround(2 * 255 * beside));

    filtered(node, "{'kind': 'bloom'}");
    rig_draw(rig, 1);
    assert_pixel(rig, 63, 40, (uint32_t)lround(255 * beside) << 16);

    filtered(node, "{'kind': 'shadow', 'radius': 0, 'color': '#00ff00', 'offset': [6, -3]}");
    rig_draw(rig, 2);
    assert_pixel(rig, 65, 27, 0x008000);
    assert_pixel(rig, 65, 47, BLACK);
    assert_pixel(rig, 45, 28, BLACK);
}

static void a_subtree_is_one_image_at_its_z_and_alpha(void **state) {
    Rig *rig = *state;
    PictureNode *group = filtered(rig_add(rig, NULL, 0, 50, 40), "'invert'");
    NUMBER(group, ALPHA) = 0.5F;
    NUMBER(rig_add_box(rig, group, CYAN, 0, 0, 20), Z) = 9;
    rig_add_box(rig, group, YELLOW, 0, 0, 40);
    rig_add_box(rig, NULL, GREEN, 55, 45, 4);
    rig_draw(rig, 0);
    assert_pixel(rig, 45, 35, 0x800000);
    assert_pixel(rig, 35, 25, 0x000080);
    assert_pixel(rig, 55, 45, GREEN);
}

static void light_stays_light_and_shade_stays_shade(void **state) {
    Rig *rig = *state;
    rig_add_box(rig, NULL, 0x004080, 50, 40, 100);
    WORD(filtered(rig_add_box(rig, NULL, RED, 25, 40, 20), "'grey'"), FLAGS) = BLEND_ADD
                                                                               << FLAG_BLEND_SHIFT;
    WORD(filtered(rig_add_box(rig, NULL, GREEN, 75, 40, 20), "'grey'"), FLAGS) =
        BLEND_MULTIPLY << FLAG_BLEND_SHIFT;
    rig_draw(rig, 0);
    assert_pixel(rig, 25, 40, 0x3676B6);
    assert_pixel(rig, 75, 40, 0x002E5B);
    assert_pixel(rig, 85, 40, 0x004080);
}

static void text_and_particles_are_filtered(void **state) {
    Rig *rig = *state;
    PictureNode *group = filtered(rig_add(rig, NULL, 0, 0, 0), "'grey'");
    rig_emitter(rig_add(rig, group, 0, 20, 20), 0,
                "{'texture': 'green', 'birth_rate': 10, 'lifetime': 1}");
    PictureNode *label = rig_add(rig, group, 0, 60, 50);
    rig_text(label, "H", 50, "center");
    rig_color(label, RED);
    rig_draw(rig, 30);
    assert_pixel(rig, 20, 20, 0xB6B6B6);
    int grey = 0;
    for (int i = 0; i < RIG_WIDTH * RIG_HEIGHT; i++) {
        const uint32_t pixel = rig_pixel(rig, i % RIG_WIDTH, i / RIG_WIDTH);
        assert_int_equal(pixel >> 16, pixel & 0xFF);
        grey += pixel >> 16 > 0x30 && pixel >> 16 < 0x3A;
    }
    assert_true(grey > 100);
}

static void still_content_is_filtered_once_and_costs_one_quad(void **state) {
    Rig *rig = *state;
    PictureNode *group = filtered(rig_add(rig, NULL, 0, 50, 40), "['glow', 'blur']");
    PictureNode *child = NULL;
    for (int i = 0; i < 50; i++) {
        child = rig_add(rig, group, QUARTERS, (float)i * 0.3F, (float)(i % 7));
    }
    rig_text(rig_add(rig, group, 0, 0, 0), "Still", 14, "center");
    rig_draw(rig, 0);
    assert_int_equal(stage_stats(rig->stage).filtered, 1);
    for (int tick = 1; tick < 40; tick++) {
        NUMBER(&rig->nodes[0], X) -= 100.37F;
        NUMBER(group, X) += 101.1F;
        NUMBER(group, ROTATION) += 0.1F;
        NUMBER(group, ALPHA) -= 0.02F;
        rig_draw(rig, tick);
        const StageStats stats = stage_stats(rig->stage);
        assert_int_equal(stats.filtered, 0);
        assert_int_equal(stats.quads, 1);
        assert_int_equal(stats.draw_calls, 1);
    }
    NUMBER(child, X) += 0.25F;
    rig_draw(rig, 40);
    assert_int_equal(stage_stats(rig->stage).filtered, 1);
}

static void a_world_larger_than_any_result_is_filtered_as_it_comes(void **state) {
    Rig *rig = *state;
    PictureNode *scene = filtered(&rig->nodes[0], "'invert'");
    PictureNode *floor = rig_add_box(rig, NULL, CYAN, 0, 40, 20);
    NUMBER(floor, WIDTH) = 1e5F;
    rig_add_box(rig, NULL, YELLOW, 2050, 40, 10);
    uint32_t times = 0;
    for (int tick = 0; tick <= 40; tick++) {
        NUMBER(scene, X) = (float)tick * -50;
        rig_draw(rig, tick);
        times += stage_stats(rig->stage).filtered;
        assert_pixel(rig, 0, 30, RED);
        assert_pixel(rig, 99, 49, RED);
    }
    assert_int_equal(rig_count(rig, BLUE), 100);
    assert_in_range(times, 2, 8);
}

static void what_is_out_of_sight_blurs_into_it(void **state) {
    Rig *rig = *state;
    PictureNode *node = filtered(rig_add_box(rig, NULL, BLUE, -200, 40, 20), "'blur'");
    rig_draw(rig, 0);
    assert_int_equal(stage_stats(rig->stage).filtered, 0);
    NUMBER(node, X) = -11;
    rig_draw(rig, 1);
    assert_pixel(rig, 0, 40,
                 (uint32_t)lround(255 * share(11.5, -10, 10, 4) * share(0.5, -10, 10, 4)));
}

static void past_a_limit_nodes_are_drawn_unfiltered(void **state) {
    Rig *rig = *state;
    PictureNode *node = NULL;
    for (int depth = 0; depth < 5; depth++) {
        node = filtered(rig_add(rig, node, 0, 0, 0), "'invert'");
    }
    rig_add_box(rig, node, RED, 50, 40, 20);
    rig_draw(rig, 0);
    assert_pixel(rig, 50, 40, RED);
    assert_int_equal(rig->warning_count, 1);
    assert_non_null(strstr(rig->warning, "4 deep"));
}

static void extreme_scales_and_bad_declarations_are_survived(void **state) {
    Rig *rig = *state;
    PictureNode *node =
        filtered(rig_add_box(rig, NULL, WHITE, 50, 40, 20), "{'kind': 'blur', 'radius': 256}");
    static const float scales[][2] = {{0, 1}, {1e-6F, 1e-6F}, {1e8F, 1e8F}, {-1, 1e-7F}};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        NUMBER(node, SCALE_X) = scales[i][0];
        NUMBER(node, SCALE_Y) = scales[i][1];
        rig_draw(rig, 0);
        assert_pixel(rig, 50, 40, BLACK);
    }
    NUMBER(node, SCALE_X) = NUMBER(node, SCALE_Y) = 1;
    blob_release(node->appearance.declared[DECLARED_FILTER]);
    node->appearance.declared[DECLARED_FILTER] = blob_create("\x91\x91\x91\x63", 4);
    rig_draw(rig, 1);
    assert_pixel(rig, 50, 40, WHITE);
    assert_non_null(strstr(rig->warning, "cannot be read"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_blur_is_a_gaussian),
        rig_test(a_radius_is_in_points_at_any_zoom_and_density),
        rig_test(nested_blurs_add_their_variances),
        rig_test(edges_have_no_dark_fringe),
        rig_test(colours_change_in_turn),
        rig_test(halos_lie_behind_their_content),
        rig_test(a_subtree_is_one_image_at_its_z_and_alpha),
        rig_test(light_stays_light_and_shade_stays_shade),
        rig_test(text_and_particles_are_filtered),
        rig_test(still_content_is_filtered_once_and_costs_one_quad),
        rig_test(a_world_larger_than_any_result_is_filtered_as_it_comes),
        rig_test(what_is_out_of_sight_blurs_into_it),
        rig_test(past_a_limit_nodes_are_drawn_unfiltered),
        rig_test(extreme_scales_and_bad_declarations_are_survived),
    };
    return rig_run(tests, COUNT_OF(tests));
}
