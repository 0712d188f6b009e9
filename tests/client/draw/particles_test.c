#include "tests/client/draw/rig.h"

static void assert_square(const Rig *rig, int x, int y, int side) {
    const SDL_Rect lit = rig_lit_bounds(rig);
    assert_int_equal(lit.w, side);
    assert_int_equal(lit.h, side);
    assert_int_equal(lit.x + side / 2, x);
    assert_int_equal(lit.y + side / 2, y);
}

static void particle_flies_a_parabola_fades_and_dies(void **state) {
    Rig *rig = *state;
    rig_emitter(rig_add(rig, NULL, 0, 10, 70), 60,
                "{'total': 1, 'lifetime': 2, 'speed': 30, 'acceleration': [0, -40],"
                " 'scale_speed': 1, 'alpha_speed': -0.5, 'color': '#ff0000'}");
    rig_draw(rig, 59);
    assert_int_equal(stage_stats(rig->stage).particles, 0);
    rig_draw(rig, 120);
    assert_square(rig, 40, 50, 8);
    assert_pixel(rig, 40, 50, 0x800000);
    rig_draw(rig, 180);
    assert_int_equal(stage_stats(rig->stage).particles, 0);
}

static void particle_spins_counter_clockwise_from_the_angle_of_its_node(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    NUMBER(node, ROTATION) = M_PI / 2;
    rig_emitter(node, 0,
                "{'total': 1, 'lifetime': 9, 'texture': 'quarters', 'rotation_speed': 1.5708}");
    const uint32_t top_left[] = {GREEN, YELLOW, BLUE, RED, GREEN};
    for (int second = 0; second < 5; second++) {
        rig_draw(rig, second * RIG_TICK_RATE);
        assert_square(rig, 50, 40, 20);
        assert_pixel(rig, 45, 45, top_left[second]);
    }
}

static void damping_slows_it_exponentially(void **state) {
    Rig *rig = *state;
    rig_emitter(rig_add(rig, NULL, 0, 10, 10), 0,
                "{'total': 1, 'lifetime': 9, 'speed': 100, 'angle': 1.5707963, 'damping': 2}");
    rig_draw(rig, 60);
    assert_square(rig, 10, 10 + 43, 4); // 100 / 2 * (1 - e^-2) is 43.2.
}

static void sequences_and_flip_books_go_by_the_part_of_a_life(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    rig_emitter(node, 0,
                "{'total': 1, 'lifetime': 4, 'size': [40, 40],"
                " 'scale_sequence': [[0, 0.2], [0.25, 0.7], [0.75, 0.1]],"
                " 'color_sequence': [[0, '#ff0000'], [1, '#0000ff']]}");
    const int sides[] = {8, 28, 16, 4};
    for (int second = 0; second < 4; second++) {
        rig_draw(rig, second * RIG_TICK_RATE);
        assert_square(rig, 50, 40, sides[second]);
        assert_pixel(rig, 50, 40, (255 - 255 * second / 4) << 16 | 255 * second / 4);
    }
    rig_emitter(node, 300, "{'total': 1, 'textures': ['green', 'magenta']}");
    rig_draw(rig, 329);
    assert_int_equal(rig_count(rig, GREEN), 256);
    rig_draw(rig, 331);
    assert_int_equal(rig_count(rig, MAGENTA), 256);
}

static void late_joiner_sees_what_everyone_sees(void **state) {
    Rig *rig = *state;
    rig_emitter(rig_add(rig, NULL, 0, 50, 40), 0,
                "{'birth_rate': 50, 'lifetime': 0.5, 'speed': 60, 'speed_range': 40,"
                " 'angle_range': 6.3, 'color_range': [1, 1, 1]}");
    const double late = 86400.0 * RIG_TICK_RATE + 0.5;
    rig_draw(rig, late);
    assert_int_equal(stage_stats(rig->stage).particles, 25);
    assert_true(rig_lit_bounds(rig).w > 30);
    uint32_t joined[RIG_WIDTH * RIG_HEIGHT];
    memcpy(joined, rig->shot->pixels, sizeof joined);

    for (int before = 91; before >= 0; before -= 7) {
        rig_draw(rig, late - before);
    }
    assert_memory_equal(joined, rig->shot->pixels, sizeof joined);
}

static void trail_is_even_and_stays_behind_unless_it_is_carried(void **state) {
    Rig *rig = *state;
    PictureNode *trailing = rig_add(rig, NULL, 0, 10, 20);
    PictureNode *carrying = rig_add(rig, NULL, 0, 10, 60);
    rig_emitter(trailing, 0, "{'birth_rate': 4, 'lifetime': 9}");
    rig_emitter(carrying, 0, "{'birth_rate': 4, 'lifetime': 9, 'target': 'self'}");
    rig_draw(rig, 0);
    NUMBER(trailing, X) = NUMBER(carrying, X) = 90;
    rig_draw(rig, 60);
    for (int x = 10; x <= 90; x += 10) {
        assert_pixel(rig, x, 20, x % 20 == 10 ? WHITE : BLACK);
        assert_pixel(rig, x, 60, x == 90 ? WHITE : BLACK);
    }
}

static void particles_move_with_a_target_node_and_skip_a_teleport(void **state) {
    Rig *rig = *state;
    PictureNode *target = rig_add(rig, NULL, 0, 5, 5);
    PictureNode *parent = rig_add(rig, NULL, 0, 10, 20);
    rig_emitter(rig_add(rig, parent, 0, 0, 0), 0, "{'birth_rate': 4, 'lifetime': 9, 'target': 2}");
    rig_draw(rig, 0);
    NUMBER(target, Y) = 35;
    NUMBER(parent, X) = 90;
    WORD(parent, TELEPORTS) = 1;
    rig_draw(rig, 60);
    assert_pixel(rig, 10, 50, WHITE);
    assert_pixel(rig, 90, 20, WHITE);
    assert_int_equal(rig_count(rig, WHITE), 2 * 16);
}

static void particles_outlive_their_node_and_its_fading(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 20, 40);
    rig_emitter(node, 0, "{'birth_rate': 2, 'speed': 40}");
    rig_draw(rig, 0);
    NUMBER(node, ALPHA) = 0;
    rig_draw(rig, 10);
    rig_remove_last(rig);
    rig_draw(rig, 45);
    assert_square(rig, 50, 40, 4);
    assert_pixel(rig, 50, 40, WHITE);
    rig_draw(rig, 61);
    assert_int_equal(stage_stats(rig->stage).particles, 0);
}

static void emitter_changed_on_every_tick_keeps_its_rate(void **state) {
    Rig *rig = *state;
    PictureNode *node = rig_add(rig, NULL, 0, 50, 40);
    for (uint32_t tick = 0; tick < 120; tick++) {
        rig_emitter(node, tick, tick % 2 ? "{'birth_rate': 10}" : "{'birth_rate': 10, 'speed': 1}");
        rig_draw(rig, tick + 0.99);
    }
    assert_in_range(stage_stats(rig->stage).particles, 9, 11);
}

static void emitter_has_its_own_z_and_blend(void **state) {
    Rig *rig = *state;
    rig_emitter(rig_add(rig, NULL, 0, 20, 40), 0,
                "{'total': 1, 'z': 1, 'blend': 'add', 'color': '#00ff00'}");
    rig_emitter(rig_add(rig, NULL, 0, 30, 40), 0, "{'total': 1}");
    rig_add_box(rig, NULL, RED, 50, 40, 100);
    rig_draw(rig, 1);
    assert_pixel(rig, 20, 40, YELLOW);
    assert_pixel(rig, 30, 40, RED);
}

static void particles_come_into_sight_from_an_emitter_outside_it(void **state) {
    Rig *rig = *state;
    rig_emitter(rig_add(rig, NULL, 0, -450, 40), 0, "{'total': 1, 'lifetime': 1.1, 'speed': 500}");
    rig_emitter(rig_add(rig, NULL, 0, 50, 540), 0,
                "{'total': 1, 'lifetime': 1.1, 'acceleration': [0, -1000]}");
    rig_draw(rig, 60);
    assert_square(rig, 50, 40, 4);
    assert_int_equal(stage_stats(rig->stage).quads, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(particle_flies_a_parabola_fades_and_dies),
        rig_test(particle_spins_counter_clockwise_from_the_angle_of_its_node),
        rig_test(damping_slows_it_exponentially),
        rig_test(sequences_and_flip_books_go_by_the_part_of_a_life),
        rig_test(late_joiner_sees_what_everyone_sees),
        rig_test(trail_is_even_and_stays_behind_unless_it_is_carried),
        rig_test(particles_move_with_a_target_node_and_skip_a_teleport),
        rig_test(particles_outlive_their_node_and_its_fading),
        rig_test(emitter_changed_on_every_tick_keeps_its_rate),
        rig_test(emitter_has_its_own_z_and_blend),
        rig_test(particles_come_into_sight_from_an_emitter_outside_it),
    };
    return rig_run(tests, COUNT_OF(tests));
}
