// Buttons, sliders and text fields under each kind of hand.
#include "client/input/controls.h"
#include "tests/client/ui/desk.h"

#define PAD(name) SDL_CONTROLLER_BUTTON_##name
#define assert_focus(desk, node) assert_int_equal(ui_focus((desk)->ui), WORD(node, ID))

static Widget button(void) {
    Widget widget = widget_default(WIDGET_BUTTON);
    widget.color = 0x0000C8;
    return widget;
}

// In a node at x = 50, its knob runs from x = 36 to 64.
static Widget slider(double step) {
    Widget widget = widget_default(WIDGET_SLIDER);
    widget.max = 28;
    widget.step = step;
    return widget;
}

static Widget field(uint32_t max_length) {
    Widget widget = widget_default(WIDGET_TEXT_FIELD);
    widget.max_length = max_length;
    widget.takes_focus = true;
    return widget;
}

static const char *reported_text(Desk *desk) {
    desk_frame(desk, 0.2);
    return desk->last.text;
}

static void a_button_shows_its_state_and_fires_on_release_inside(void **state) {
    Desk *desk = *state;
    PictureNode *node = desk_add(desk, button(), 50, 40);
    rig_add_box(desk->rig, node, RED, 12, 0, 6);
    desk_frame(desk, 0.01);
    assert_pixel(desk->rig, 40, 40, 0x0000C8);
    desk_mouse(desk, SDL_MOUSEMOTION, 40, 40);
    desk_frame(desk, 0.01);
    assert_pixel(desk->rig, 40, 40, 0x3333D3);
    assert_true(desk_mouse(desk, SDL_MOUSEBUTTONDOWN, 40, 40));
    desk_frame(desk, 0.01);
    assert_pixel(desk->rig, 40, 40, 0x000096);
    desk_mouse(desk, SDL_MOUSEBUTTONUP, 5, 5);
    assert_int_equal(desk->count, 0);
    assert_true(desk_click(desk, 62, 40));
    assert_true(desk->count == 1 && desk->last.node == WORD(node, ID) && !ui_focus(desk->ui));

    Widget off = button();
    off.disabled = true;
    off.textures[WIDGET_DISABLED] = GREEN_TILE;
    desk_declare(node, off);
    desk_frame(desk, 0.01);
    assert_pixel(desk->rig, 40, 40, GREEN);
    assert_true(desk_click(desk, 40, 40));
    assert_false(desk_key(desk, SDLK_TAB, 0));
    assert_int_equal(desk->count, 1);
}

static void a_drag_is_shown_at_once_and_reported_at_a_bounded_rate(void **state) {
    Desk *desk = *state;
    desk_add(desk, slider(0), 50, 40);
    desk_frame(desk, 0.01);
    desk_mouse(desk, SDL_MOUSEBUTTONDOWN, 36, 40);
    for (int i = 1; i <= 100; i++) {
        desk_mouse(desk, SDL_MOUSEMOTION, (float)(36 + i % 20), 70);
        desk_frame(desk, 0.01);
    }
    assert_in_range(desk->count, 10, UI_REPORTS_PER_SECOND + 1);
    desk_mouse(desk, SDL_MOUSEMOTION, 99, 40);
    desk_mouse(desk, SDL_MOUSEBUTTONUP, 99, 40);
    desk_frame(desk, 0.1);
    assert_pixel(desk->rig, 64, 40, WHITE);
    assert_near(desk->last.number, 28, 0);

    desk_frame(desk, 2.1); // The server never answered.
    desk_frame(desk, 0.01);
    assert_pixel(desk->rig, 36, 40, WHITE);
}

static void two_fingers_work_two_widgets(void **state) {
    Desk *desk = *state;
    const PictureNode *bar = desk_add(desk, slider(7), 50, 60);
    const PictureNode *ok = desk_add(desk, button(), 50, 20);
    desk_frame(desk, 0.01);
    assert_true(desk_finger(desk, SDL_FINGERDOWN, 1, 36, 60));
    assert_true(desk_finger(desk, SDL_FINGERDOWN, 2, 50, 20));
    desk_finger(desk, SDL_FINGERMOTION, 1, 55, 20);
    desk_finger(desk, SDL_FINGERUP, 2, 50, 20);
    assert_int_equal(desk->count, 2);
    assert_true(desk->before_last.node == WORD(bar, ID) && desk->before_last.number == 21);
    assert_int_equal(desk->last.node, WORD(ok, ID));
}

static void the_focus_moves_by_order_and_by_place(void **state) {
    Desk *desk = *state;
    const PictureNode *low = desk_add(desk, button(), 25, 15);
    const PictureNode *right = desk_add(desk, button(), 75, 65);
    const PictureNode *left = desk_add(desk, button(), 25, 65);
    const PictureNode *bar = desk_add(desk, slider(7), 75, 15);
    desk_add(desk, button(), 25, 40);
    rig_add_box(desk->rig, NULL, RED, 25, 40, 10); // Covers that one.
    desk_frame(desk, 0.01);
    const struct {
        SDL_Keycode key;
        Uint16 modifiers;
        const PictureNode *node;
    } steps[] = {{SDLK_TAB, 0, left},   {SDLK_TAB, 0, right}, {SDLK_TAB, 0, low},
                 {SDLK_UP, 0, left},    {SDLK_UP, 0, left},   {SDLK_RIGHT, 0, right},
                 {SDLK_DOWN, 0, bar},   {SDLK_TAB, 0, left},  {SDLK_TAB, KMOD_LSHIFT, bar},
                 {SDLK_RIGHT, 0, bar},  {SDLK_RIGHT, 0, bar}, {SDLK_UP, 0, right},
                 {SDLK_SPACE, 0, right}};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_true(desk_key(desk, steps[i].key, steps[i].modifiers));
        assert_focus(desk, steps[i].node);
    }
    assert_true(desk->before_last.number == 14 && desk->last.node == WORD(right, ID));
    desk_frame(desk, 0.01);
    assert_pixel(desk->rig, 75, 75, WHITE);
}

static void the_game_keeps_its_controls_until_something_has_the_focus(void **state) {
    Desk *desk = *state;
    desk_give_stick(desk);
    PictureNode *node = desk_add(desk, button(), 50, 40);
    desk_frame(desk, 0.01);
    assert_false(desk_key(desk, SDLK_DOWN, 0) || desk_key(desk, SDLK_SPACE, 0) ||
                 desk_key(desk, SDLK_ESCAPE, 0) || desk_pad(desk, PAD(DPAD_DOWN)) ||
                 desk_pad(desk, PAD(A)));
    assert_true(desk_pad(desk, PAD(BACK)) && desk_pad(desk, PAD(A)) && desk->count == 1);
    assert_false(desk_key(desk, SDLK_w, 0));
    assert_true(desk_key(desk, SDLK_ESCAPE, 0) && !ui_focus(desk->ui));
    assert_true(desk_key(desk, SDLK_TAB, 0));
    WORD(node, FLAGS) |= FLAG_HIDDEN;
    desk_frame(desk, 0.01);
    assert_false(ui_focus(desk->ui) || desk_key(desk, SDLK_SPACE, 0));
}

static void a_field_edits_whole_characters_within_its_limit(void **state) {
    Desk *desk = *state;
    desk_add(desk, field(8), 50, 40);
    desk_frame(desk, 0.01);
    assert_true(ui_is_typing(desk->ui) && desk_type(desk, "añ 日😀"));
    assert_true(desk_key(desk, SDLK_SPACE, 0) && desk_key(desk, SDLK_w, 0));
    assert_false(desk_key(desk, SDLK_F3, 0));
    desk_key(desk, SDLK_LEFT, 0);
    desk_key(desk, SDLK_BACKSPACE, 0);
    assert_string_equal(reported_text(desk), "añ 😀");
    SDL_SetClipboardText("1\n\xff"
                         "23456");
    desk_key(desk, SDLK_v, KMOD_LCTRL);
    assert_string_equal(reported_text(desk), "añ 1 23😀");
    desk_key(desk, SDLK_BACKSPACE, KMOD_LCTRL);
    desk_key(desk, SDLK_HOME, KMOD_LSHIFT);
    desk_key(desk, SDLK_x, KMOD_LCTRL);
    desk_key(desk, SDLK_END, 0);
    desk_key(desk, SDLK_v, KMOD_LCTRL);
    assert_string_equal(reported_text(desk), "😀añ 1 ");
    desk_key(desk, SDLK_a, KMOD_LCTRL);
    desk_type(desk, "ok");
    desk_frame(desk, 0.01);
    desk_click(desk, 33, 40);
    desk_type(desk, "¡");
    desk_key(desk, SDLK_RETURN, 0);
    assert_int_equal(desk->last.kind, GESTURE_SUBMIT);
    assert_string_equal(desk->last.text, "¡ok");
    assert_false(ui_is_typing(desk->ui) || desk_key(desk, SDLK_SPACE, 0));
}

static void a_late_answer_loses_no_letters_and_the_last_answer_wins(void **state) {
    Desk *desk = *state;
    Widget answer = field(8);
    PictureNode *node = desk_add(desk, answer, 50, 40);
    desk_frame(desk, 0.01);
    desk_type(desk, "a");
    SDL_strlcpy(answer.text, reported_text(desk), sizeof answer.text);
    answer.stamp = desk->last.stamp;
    desk_type(desk, "b");
    desk_declare(node, answer);
    desk_frame(desk, 0.2);
    desk_type(desk, "c");
    assert_string_equal(reported_text(desk), "abc");
    SDL_strlcpy(answer.text, "ABC", sizeof answer.text);
    answer.stamp = desk->last.stamp;
    desk_declare(node, answer);
    desk_frame(desk, 0.01);
    desk_type(desk, "d");
    assert_string_equal(reported_text(desk), "ABCd");
}

static void long_text_stays_inside_its_field(void **state) {
    Desk *desk = *state;
    Widget widget = field(200);
    memset(widget.text, 'W', 200);
    desk_add(desk, widget, 50, 40);
    desk_frame(desk, 0.01);
    desk_frame(desk, 0.01);
    const SDL_Rect lit = rig_lit_bounds(desk->rig);
    assert_true(lit.x >= 25 && lit.x + lit.w <= 75);
}

static void a_controller_alone_fills_in_a_field(void **state) {
    Desk *desk = *state;
    desk_add(desk, field(8), 50, 65);
    desk_frame(desk, 0.01);
    // From "q": q, w, delete, space; up and round to the page key; down twice to "Q".
    const int presses[] = {PAD(A), PAD(A),         PAD(DPAD_RIGHT), PAD(A),
                           PAD(X), PAD(Y),         PAD(DPAD_UP),    PAD(DPAD_UP),
                           PAD(A), PAD(DPAD_DOWN), PAD(DPAD_DOWN),  PAD(A)};
    for (size_t i = 0; i < COUNT_OF(presses); i++) {
        assert_true(desk_pad(desk, presses[i]));
    }
    desk_pad_button(desk, SDL_CONTROLLERBUTTONDOWN, PAD(DPAD_RIGHT));
    desk_frame(desk, 0.3);
    desk_frame(desk, 0.11); // Held, it repeats.
    desk_pad_button(desk, SDL_CONTROLLERBUTTONUP, PAD(DPAD_RIGHT));
    desk_frame(desk, 1);
    assert_int_not_equal(rig_pixel(desk->rig, 50, 15), BLACK);
    desk_pad(desk, PAD(A));
    desk_pad(desk, PAD(START));
    assert_int_equal(desk->last.kind, GESTURE_SUBMIT);
    assert_string_equal(desk->last.text, "q WR");
    desk_frame(desk, 0.01);
    assert_pixel(desk->rig, 50, 15, BLACK);
}

static void pump(Desk *desk, Controls *controls) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (!ui_handle(desk->ui, &event)) {
            controls_handle(controls, &event);
        }
    }
}

static void a_controller_plugged_in_while_playing_works_a_menu(void **state) {
    Desk *desk = *state;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
    Controls *controls =
        controls_create(&(GameInfo){.stick_count = 1, .sticks = {{"move", STICK_LEFT}}});
    Widget first = button();
    first.takes_focus = true;
    desk_add(desk, first, 50, 60);
    const PictureNode *second = desk_add(desk, button(), 50, 20);
    desk_frame(desk, 0.01);
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    pump(desk, controls);
    pump(desk, controls);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MAX);
    pump(desk, controls);
    SDL_JoystickSetVirtualButton(pad, PAD(A), 1);
    pump(desk, controls);
    assert_int_equal(desk->last.node, WORD(second, ID));
    assert_int_equal(controls_take(controls).sticks[0][1], 0);
    SDL_JoystickClose(pad);
    controls_destroy(controls);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        desk_test(a_button_shows_its_state_and_fires_on_release_inside),
        desk_test(a_drag_is_shown_at_once_and_reported_at_a_bounded_rate),
        desk_test(two_fingers_work_two_widgets),
        desk_test(the_focus_moves_by_order_and_by_place),
        desk_test(the_game_keeps_its_controls_until_something_has_the_focus),
        desk_test(a_field_edits_whole_characters_within_its_limit),
        desk_test(a_late_answer_loses_no_letters_and_the_last_answer_wins),
        desk_test(long_text_stays_inside_its_field),
        desk_test(a_controller_alone_fills_in_a_field),
        desk_test(a_controller_plugged_in_while_playing_works_a_menu),
    };
    return rig_run(tests, COUNT_OF(tests));
}
