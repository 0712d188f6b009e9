// Each range and rate of change of an emitter, in pixels. The ranges are judged over many seeds.
#include "tests/client/draw/rig.h"

enum { TRIALS = 40 };

typedef float Measure(const Rig *rig);

static float middle_x(const Rig *rig) {
    const SDL_Rect lit = rig_lit_bounds(rig);
    return (float)lit.x + (float)lit.w / 2;
}

static float middle_y(const Rig *rig) {
    const SDL_Rect lit = rig_lit_bounds(rig);
    return (float)lit.y + (float)lit.h / 2;
}

static float height(const Rig *rig) {
    return (float)rig_lit_bounds(rig).h;
}

static float green(const Rig *rig) {
    return (float)(rig_pixel(rig, 50, 40) >> 8 & 0xFF);
}

// One particle from (50, 40), a second after its birth. Its tick is part of its seed.
static void draw_one(Rig *rig, int trial, const char *keys) {
    char json[256];
    snprintf(json, sizeof json, "{'total': 1, 'lifetime': 1.5, %s}", keys);
    rig_emitter(rig->count > 1 ? &rig->nodes[1] : rig_add(rig, NULL, 0, 50, 40),
                (uint32_t)trial * 300, json);
    rig_draw(rig, trial * 300 + RIG_TICK_RATE);
}

static void ranges_spread_evenly_about_their_values(void **state) {
    static const struct {
        const char *keys;
        Measure *measure;
        float lowest, highest;
    } cases[] = {
        {"'position_range': [60, 20]", middle_x, 20, 80},
        {"'position_range': [60, 20]", middle_y, 30, 50},
        {"'speed': 20, 'speed_range': 30", middle_x, 55, 85},
        {"'speed': 30, 'angle_range': 1", middle_y, 25.6F, 54.4F}, // 30 sin 0.5 is 14.4.
        {"'acceleration': [0, 20], 'acceleration_range': [0, 80]", middle_y, 30, 70},
        {"'scale': 8, 'scale_range': 8", height, 16, 48},
        // A bar of 60 x 4 at angle a is 60 sin a + 4 cos a high.
        {"'size': [60, 4], 'rotation': 0.5, 'rotation_range': 0.6", height, 15.8F, 45.8F},
        {"'size': [60, 4], 'rotation_speed': 0.5, 'rotation_speed_range': 0.6", height, 15.8F,
         45.8F},
        {"'alpha': 0.6, 'alpha_range': 0.4", green, 102, 204},
        {"'color': '#008000', 'color_range': [0, 0.4, 0]", green, 77, 179},
        {"'color': '#ff0000', 'color_blend': 0.4, 'color_blend_range': 0.4", green, 102, 204},
    };
    Rig *rig = *state;
    int trial = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float least = INFINITY, most = -INFINITY;
        for (const int end = trial + TRIALS; trial < end; trial++) {
            draw_one(rig, trial, cases[i].keys);
            const float value = cases[i].measure(rig);
            least = fminf(least, value);
            most = fmaxf(most, value);
        }
        const float slack = (cases[i].highest - cases[i].lowest) / 5;
        if (least < cases[i].lowest - 2.5F || least > cases[i].lowest + slack ||
            most > cases[i].highest + 2.5F || most < cases[i].highest - slack) {
            fail_msg("%s gave %g to %g", cases[i].keys, (double)least, (double)most);
        }
    }
}

static void lifetime_range_lets_them_die_one_by_one(void **state) {
    Rig *rig = *state;
    rig_emitter(rig_add(rig, NULL, 0, 50, 40), 0,
                "{'total': 200, 'lifetime': 2, 'lifetime_range': 2, 'color': '#000100',"
                " 'blend': 'add'}");
    const float alive[] = {200, 150, 100, 50, 0}; // Each adds one to the green.
    for (int i = 0; i < 5; i++) {
        rig_draw(rig, 60 + 30 * i);
        assert_near(green(rig), alive[i], i % 4 ? 25 : 0.5);
    }
}

static void colors_change_at_their_rates_and_by_their_keyframes(void **state) {
    static const struct {
        const char *keys;
        uint32_t color;
    } cases[] = {
        {"'color': '#ff0000', 'color_speed': [-0.25, 0.5, 2]", 0xBF80FF},
        {"'color': '#ff0000', 'color_blend_speed': -0.25", 0xFF4040},
        {"'texture': 'magenta', 'color': '#0000ff', 'color_blend': 0.5", 0x8000FF},
        {"'alpha': 0.5, 'alpha_sequence': [[0.5, 1], [1, 0.25]]", 0x606060},
        {"'color_sequence': [[0.5, '#ff0000'], [0.5, '#00ff00']]", GREEN},
        {"'color_sequence': [[0.9, '#0000ff'], [1, '#00ff00']]", BLUE},
        {"'textures': ['green', 'magenta'], 'frame_time': 0.4", GREEN},
        {"'textures': ['green', 'magenta'], 'frame_time': 0.3", MAGENTA},
    };
    for (int i = 0; i < (int)COUNT_OF(cases); i++) {
        draw_one(*state, i, cases[i].keys);
        assert_pixel(*state, 50, 40, cases[i].color);
    }
}

static void trimmed_and_huge_textures_lie_as_sprites_do(void **state) {
    Rig *rig = *state;
    draw_one(rig, 0, "'texture': 'dot'");
    assert_pixel(rig, 40 + 14, 30 + 4, WHITE);
    assert_pixel(rig, 50, 40, BLACK);
    draw_one(rig, 1, "'texture': 'green', 'scale': 1000");
    assert_int_equal(rig_count(rig, GREEN), RIG_WIDTH * RIG_HEIGHT);
}

static void blend_modes_and_a_parent_as_target(void **state) {
    Rig *rig = *state;
    rig_add_box(rig, NULL, YELLOW, 50, 40, 100);
    PictureNode *parent = rig_add(rig, NULL, 0, 10, 20);
    rig_emitter(rig_add(rig, parent, 0, 0, 0), 0,
                "{'total': 1, 'blend': 'multiply', 'color': '#00ffff', 'target': 'parent'}");
    rig_draw(rig, 0);
    NUMBER(parent, X) = 60;
    NUMBER(&rig->nodes[3], Y) = 30;
    rig_draw(rig, 1);
    assert_pixel(rig, 60, 20, GREEN);
    assert_int_equal(rig_count(rig, GREEN), 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(ranges_spread_evenly_about_their_values),
        rig_test(lifetime_range_lets_them_die_one_by_one),
        rig_test(colors_change_at_their_rates_and_by_their_keyframes),
        rig_test(trimmed_and_huge_textures_lie_as_sprites_do),
        rig_test(blend_modes_and_a_parent_as_target),
    };
    return rig_run(tests, COUNT_OF(tests));
}
