#include "shared/node/transition.h"
#include "tests/client/draw/rig.h"

// A scene of one colour, with a white square in its middle.
static void present(Rig *rig, uint32_t color, Transition transition) {
    while (rig->count > 1) {
        rig_remove_last(rig);
    }
    Appearance *root = &rig->nodes[0].appearance;
    appearance_release(root);
    root->words[WORD_FLAGS] += 1 << FLAG_SCENE_SHIFT;
    Error error;
    if (transition.seconds > 0) {
        assert_ok(transition_encode(&transition, &root->declared[DECLARED_FILTER], &error), &error);
    }
    rig_add_box(rig, NULL, color, 50, 40, 100);
    rig_add_box(rig, NULL, WHITE, 50, 40, 2);
}

// From red to blue, over ticks 100 to 160.
static void begin(Rig *rig, Transition transition) {
    present(rig, RED, (Transition){0});
    rig_draw(rig, 99);
    transition.start_tick = 100;
    transition.seconds = 1;
    present(rig, BLUE, transition);
}

static void a_fade_passes_through_its_colour(void **state) {
    Rig *rig = *state;
    begin(rig, (Transition){.kind = TRANSITION_FADE, .color = GREEN});
    static const uint32_t colors[] = {RED, 0x808000, GREEN, 0x008080, BLUE};
    for (int i = 0; i < 5; i++) {
        rig_draw(rig, 100 + 15 * i);
        assert_pixel(rig, 10, 10, colors[i]);
    }
}

static void a_cross_fade_follows_its_easing(void **state) {
    Rig *rig = *state;
    begin(rig, (Transition){.kind = TRANSITION_CROSS_FADE, .easing = EASING_IN});
    rig_draw(rig, 130);
    assert_pixel(rig, 10, 10, 0xDF0020); // A half, cubed.
    assert_pixel(rig, 50, 40, WHITE);
}

static void pushes_and_reveals_go_each_way(void **state) {
    Rig *rig = *state;
    static const SDL_Point ways[SLIDE_COUNT] = {{-1, 0}, {1, 0}, {0, 1}, {0, -1}};
    for (int i = 0; i < 2 * SLIDE_COUNT; i++) {
        const bool pushes = i < SLIDE_COUNT;
        const SDL_Point way = ways[i % SLIDE_COUNT];
        begin(rig, (Transition){.kind = pushes ? TRANSITION_PUSH : TRANSITION_REVEAL,
                                .direction = (Slide)(i % SLIDE_COUNT)});
        rig_draw(rig, 115);
        assert_int_equal(rig_count(rig, BLUE), 2000);
        assert_pixel(rig, 50 + 25 * way.x, 40 + 20 * way.y, WHITE);
        rig_draw(rig, 145);
        assert_int_equal(rig_count(rig, RED), 2000);
        assert_pixel(rig, 50 + 35 * way.x, 40 + 35 * way.y, RED);
        assert_pixel(rig, 50 - pushes * 25 * way.x, 40 - pushes * 20 * way.y, WHITE);
    }
}

static void a_late_joiner_sees_the_colour_for_the_old_scene(void **state) {
    Rig *rig = *state;
    present(rig, BLUE,
            (Transition){.kind = TRANSITION_PUSH, .start_tick = 100, .seconds = 1, .color = GREEN});
    rig_draw(rig, 145);
    assert_int_equal(rig_count(rig, GREEN), 2000);

    present(rig, RED, (Transition){.kind = TRANSITION_FADE, .start_tick = 150, .seconds = 1});
    rig_draw(rig, 9000);
    assert_int_equal(rig_count(rig, RED), 7996);
}

static void a_resized_window_keeps_both_scenes_and_its_bars(void **state) {
    Rig *rig = *state;
    begin(rig, (Transition){.kind = TRANSITION_PUSH});
    rig_draw(rig, 110);
    rig_resize(rig, 300, 160);
    rig_draw(rig, 115);
    assert_pixel(rig, 49, 20, BLACK);
    assert_pixel(rig, 50, 20, RED);
    assert_pixel(rig, 100, 80, WHITE);
    assert_pixel(rig, 199, 20, RED);
    assert_pixel(rig, 200, 20, BLUE);
    assert_pixel(rig, 250, 20, BLACK);
}

static void a_tiny_output_still_keeps_a_sharp_old_scene(void **state) {
    Rig *rig = *state;
    rig_resize(rig, 10, 8);
    begin(rig, (Transition){.kind = TRANSITION_REVEAL});
    rig_draw(rig, 110);
    rig_resize(rig, RIG_WIDTH, RIG_HEIGHT);
    rig_draw(rig, 115);
    assert_int_equal(rig_count(rig, WHITE), 4);
}

static void a_second_transition_starts_from_the_mixture(void **state) {
    Rig *rig = *state;
    begin(rig, (Transition){.kind = TRANSITION_PUSH});
    rig_draw(rig, 130);
    present(rig, GREEN,
            (Transition){.kind = TRANSITION_CROSS_FADE, .start_tick = 131, .seconds = 1});
    rig_draw(rig, 161);
    assert_pixel(rig, 25, 10, 0x808000);
    assert_pixel(rig, 75, 10, 0x008080);

    present(rig, YELLOW, (Transition){0});
    rig_draw(rig, 162);
    assert_int_equal(rig_count(rig, YELLOW), 7996);
}

static void old_particles_leave_with_their_scene(void **state) {
    Rig *rig = *state;
    rig_emitter(rig_add(rig, NULL, 0, 50, 40), 0,
                "{'texture': 'green', 'birth_rate': 10, 'lifetime': 9}");
    rig_draw(rig, 99);
    present(rig, BLUE, (Transition){.kind = TRANSITION_REVEAL, .start_tick = 100, .seconds = 1});
    rig_draw(rig, 130);
    assert_pixel(rig, 4, 44, GREEN);
    assert_pixel(rig, 54, 44, BLUE);
}

static void after_a_reset_the_old_scene_is_the_transitions_colour(void **state) {
    Rig *rig = *state;
    begin(rig, (Transition){.kind = TRANSITION_PUSH, .color = GREEN});
    rig_draw(rig, 115);
    stage_forget_textures(rig->stage);
    rig_draw(rig, 145);
    assert_int_equal(rig_count(rig, GREEN), 2000);
    assert_pixel(rig, 90, 10, BLUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_fade_passes_through_its_colour),
        rig_test(a_cross_fade_follows_its_easing),
        rig_test(pushes_and_reveals_go_each_way),
        rig_test(a_late_joiner_sees_the_colour_for_the_old_scene),
        rig_test(a_resized_window_keeps_both_scenes_and_its_bars),
        rig_test(a_tiny_output_still_keeps_a_sharp_old_scene),
        rig_test(a_second_transition_starts_from_the_mixture),
        rig_test(old_particles_leave_with_their_scene),
        rig_test(after_a_reset_the_old_scene_is_the_transitions_colour),
    };
    return rig_run(tests, COUNT_OF(tests));
}
