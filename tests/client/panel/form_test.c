#include "shared/base/utf8.h"
#include "tests/client/panel/hands.h"
#include "tests/support/testing.h"

enum { DO_FIELD = FORM_OWN, DO_FIRST, DO_SECOND, DO_NEVER };

typedef struct {
    Hands hands;
    Stage *stage;
    Form form;
    double now;
    char text[40];
    bool is_secret;
    uint32_t chosen;
} Fixture;

static void declare(void *context, const StageParts *parts) {
    Fixture *fixture = context;
    Form *form = &fixture->form;
    form_begin(form, sketch_begin(parts, (Vec2){600, 400}), fixture->now);
    form_field(form, (FormKey){DO_FIELD, 0}, (Area){20, 20, 120, 40},
               (FormField){fixture->text, sizeof fixture->text, "Field", fixture->is_secret});
    form_button(form, (FormKey){DO_FIRST, 0}, (Area){20, 80, 120, 40}, "First", LOOK_PLAIN);
    form_button(form, (FormKey){DO_NEVER, 0}, (Area){20, 140, 120, 40}, "Never", LOOK_DISABLED);
    form_button(form, (FormKey){DO_SECOND, 0}, (Area){20, 200, 120, 40}, "Second", LOOK_PLAIN);
    form_suggest(form, (FormKey){DO_FIELD, 0});
    form_end(form);
}

static void draw(void *context) {
    stage_draw(((Fixture *)context)->stage, &(Picture){0});
}

static bool handle(void *context, const SDL_Event *event) {
    Fixture *fixture = context;
    const uint32_t action = form_handle(&fixture->form, event).action;
    fixture->chosen = action ? action : fixture->chosen;
    return false;
}

static int set_up(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    Hands *hands = &fixture->hands;
    *hands = hands_open();
    hands->form = &fixture->form;
    hands->handle = handle;
    hands->draw = draw;
    hands->context = fixture;
    // A small square game, between bars.
    const StageOptions stage = {.renderer = hands->renderer,
                                .width = 64,
                                .height = 64,
                                .overlay = declare,
                                .overlay_context = fixture};
    Error error;
    assert_ok(stage_create(&stage, &fixture->stage, &error), &error);
    draw(fixture);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    stage_destroy(fixture->stage);
    hands_close(&fixture->hands);
    test_free(fixture);
    return 0;
}

static void a_click_counts_only_if_it_ends_where_it_began(void **state) {
    Fixture *fixture = *state;
    hands_mouse(&fixture->hands, SDL_MOUSEBUTTONDOWN, (Vec2){50, 100});
    hands_mouse(&fixture->hands, SDL_MOUSEBUTTONUP, (Vec2){50, 220});
    hands_mouse(&fixture->hands, SDL_MOUSEBUTTONDOWN, (Vec2){50, 160});
    hands_mouse(&fixture->hands, SDL_MOUSEBUTTONUP, (Vec2){50, 160});
    assert_int_equal(fixture->chosen, FORM_NOTHING);
    hands_click(&fixture->hands, "Second");
    assert_int_equal(fixture->chosen, DO_SECOND);
}

static void a_held_stick_steps_once_and_then_repeats(void **state) {
    Fixture *fixture = *state;
    for (Sint16 value = 25000; value < 30000; value += 1000) {
        handle(fixture, &(SDL_Event){.caxis = {.type = SDL_CONTROLLERAXISMOTION,
                                               .axis = SDL_CONTROLLER_AXIS_LEFTY,
                                               .value = value}});
    }
    draw(fixture);
    assert_string_equal(hands_focus(&fixture->hands), "First");
    fixture->now += 0.5;
    draw(fixture);
    assert_string_equal(hands_focus(&fixture->hands), "Second");
}

static void a_full_field_takes_no_part_of_a_character(void **state) {
    Fixture *fixture = *state;
    hands_type(&fixture->hands, "0123456789012345678901234567890123456€é");
    assert_string_equal(fixture->text, "0123456789012345678901234567890123456é");
    HANDS_KEY(&fixture->hands, HOME);
    hands_type(&fixture->hands, "x");
    HANDS_KEY(&fixture->hands, DELETE);
    assert_string_equal(fixture->text, "123456789012345678901234567890123456é");
}

static void a_secret_looks_the_same_whatever_it_is(void **state) {
    Fixture *fixture = *state;
    uint32_t blank[2][2];
    for (int i = 0; i < 4; i++) {
        fixture->is_secret = i / 2;
        utf8_copy(fixture->text, sizeof fixture->text, i % 2 ? "WWWW" : "i.é.");
        blank[i / 2][i % 2] = hands_count_pixels(&fixture->hands, INK_WELL);
    }
    assert_int_not_equal(blank[0][0], blank[0][1]);
    assert_int_equal(blank[1][0], blank[1][1]);
}

static void the_keypad_types_erases_and_submits(void **state) {
    Fixture *fixture = *state;
    Hands *hands = &fixture->hands;
    HANDS_BUTTON(hands, A);
    HANDS_BUTTON(hands, A);
    HANDS_BUTTON(hands, Y);
    HANDS_BUTTON(hands, DPAD_UP);
    HANDS_BUTTON(hands, DPAD_LEFT);
    HANDS_BUTTON(hands, A);
    HANDS_BUTTON(hands, A);
    HANDS_BUTTON(hands, X);
    assert_int_equal(fixture->chosen, FORM_NOTHING);
    HANDS_BUTTON(hands, START);
    assert_string_equal(fixture->text, "q 0");
    assert_int_equal(fixture->chosen, DO_FIELD);
}

static void any_editing_leaves_whole_text(void **state) {
    static const SDL_Keycode keys[] = {SDLK_LEFT, SDLK_RIGHT,     SDLK_HOME,
                                       SDLK_END,  SDLK_BACKSPACE, SDLK_DELETE};
    Fixture *fixture = *state;
    uint32_t seed = 7;
    for (int step = 0; step < 150; step++) {
        seed = seed * 1664525 + 1013904223;
        const uint32_t roll = seed >> 16;
        const SDL_Keysym key = {.sym = keys[roll % COUNT_OF(keys)],
                                .mod = roll & 64 ? KMOD_SHIFT : 0};
        handle(fixture, &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = key}});
        if (step % 5 == 0) {
            hands_mouse(&fixture->hands, SDL_MOUSEBUTTONDOWN,
                        (Vec2){25.0F + (float)(roll % 110), 40});
        }
        fixture->is_secret = roll & 128;
        hands_type(&fixture->hands, roll & 256 ? "é€ 😀w" : "");
        assert_true(utf8_is_valid(fixture->text, strlen(fixture->text)));
    }
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(a_click_counts_only_if_it_ends_where_it_began),
        TEST(a_held_stick_steps_once_and_then_repeats),
        TEST(a_full_field_takes_no_part_of_a_character),
        TEST(a_secret_looks_the_same_whatever_it_is),
        TEST(the_keypad_types_erases_and_submits),
        TEST(any_editing_leaves_whole_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
