#include "client/input/controls.h"

#include "shared/content/control.h"
#include "tests/support/testing.h"

enum { BOOST = 1 << 0, FIRE = 1 << 1, FULL = INPUT_STICK_FULL };

static const GameInfo ONE_STICK = {
    .stick_count = 1,
    .sticks = {{"move", STICK_LEFT}},
    .button_count = 2,
    .buttons = {{"boost", 2, {SDL_SCANCODE_SPACE, CONTROL_PAD_A}},
                {"fire", 2, {CONTROL_MOUSE_RIGHT, CONTROL_PAD_RIGHT_TRIGGER}}},
};

static const GameInfo TWO_STICKS = {
    .stick_count = 2,
    .sticks = {{"aim", STICK_RIGHT}, {"move", STICK_LEFT}},
};

#define assert_stick(frame, stick, x, y)               \
    do {                                               \
        const InputFrame checked = (frame);            \
        assert_int_equal(checked.sticks[stick][0], x); \
        assert_int_equal(checked.sticks[stick][1], y); \
    } while (0)

static int set_up(void **state) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
    *state = controls_create(&ONE_STICK);
    return *state == NULL;
}

static int tear_down(void **state) {
    controls_destroy(*state);
    SDL_Quit();
    return 0;
}

static Controls *change_game(void **state, const GameInfo *game) {
    controls_destroy(*state);
    *state = controls_create(game);
    return *state;
}

static void key(Controls *controls, SDL_Scancode code, bool down) {
    const SDL_Event event = {
        .key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym = {.scancode = code}}};
    controls_handle(controls, &event);
}

static void pump(Controls *controls) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        controls_handle(controls, &event);
    }
}

static InputFrame next_frame(Controls *controls) {
    pump(controls);
    return controls_take(controls);
}

static SDL_Joystick *plug_in(Controls *controls) {
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    assert_non_null(pad);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    next_frame(controls);
    return pad;
}

static void unplug(SDL_Joystick *pad) {
    const SDL_JoystickID id = SDL_JoystickInstanceID(pad);
    SDL_JoystickClose(pad);
    for (int index = 0; index < SDL_NumJoysticks(); index++) {
        if (SDL_JoystickGetDeviceInstanceID(index) == id) {
            SDL_JoystickDetachVirtual(index);
        }
    }
}

static void tilt(SDL_Joystick *pad, int first_axis, double right, double up) {
    SDL_JoystickSetVirtualAxis(pad, first_axis, (Sint16)(right * 32767));
    SDL_JoystickSetVirtualAxis(pad, first_axis + 1, (Sint16)(-up * 32767));
}

static void letters_and_arrows_both_work_a_lone_stick(void **state) {
    Controls *controls = *state;
    key(controls, SDL_SCANCODE_D, true);
    key(controls, SDL_SCANCODE_UP, true);
    assert_stick(controls_take(controls), 0, FULL, FULL);
    key(controls, SDL_SCANCODE_RIGHT, true);
    key(controls, SDL_SCANCODE_S, true);
    assert_stick(controls_take(controls), 0, FULL, 0);
}

static void a_right_stick_takes_the_arrows(void **state) {
    Controls *controls = change_game(state, &TWO_STICKS);
    key(controls, SDL_SCANCODE_A, true);
    key(controls, SDL_SCANCODE_DOWN, true);
    assert_stick(controls_take(controls), 0, 0, -FULL);
    assert_stick(controls_take(controls), 1, -FULL, 0);
}

static void a_press_shorter_than_a_frame_counts_once(void **state) {
    Controls *controls = *state;
    key(controls, SDL_SCANCODE_SPACE, true);
    key(controls, SDL_SCANCODE_SPACE, false);
    key(controls, SDL_SCANCODE_A, true);
    key(controls, SDL_SCANCODE_A, false);

    const InputFrame first = controls_take(controls), second = controls_take(controls);

    assert_int_equal(first.buttons, BOOST);
    assert_stick(first, 0, -FULL, 0);
    assert_int_equal(second.buttons, 0);
    assert_stick(second, 0, 0, 0);
}

static void a_release_is_not_delayed(void **state) {
    Controls *controls = *state;
    key(controls, SDL_SCANCODE_SPACE, true);
    key(controls, SDL_SCANCODE_W, true);
    controls_take(controls);
    key(controls, SDL_SCANCODE_W, true); // The keyboard repeats.
    key(controls, SDL_SCANCODE_W, false);
    key(controls, SDL_SCANCODE_SPACE, false);

    const InputFrame frame = controls_take(controls);

    assert_int_equal(frame.buttons, 0);
    assert_stick(frame, 0, 0, 0);
}

static void a_media_key_is_not_mistaken_for_a_mouse_button(void **state) {
    Controls *controls = *state;
    key(controls, (SDL_Scancode)CONTROL_MOUSE_RIGHT, true);
    assert_int_equal(controls_take(controls).buttons, 0);
    const SDL_Event click = {.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT}};
    controls_handle(controls, &click);
    assert_int_equal(controls_take(controls).buttons, FIRE);
}

static void losing_the_focus_releases_everything(void **state) {
    Controls *controls = *state;
    tilt(plug_in(controls), SDL_CONTROLLER_AXIS_LEFTX, 1, 0);
    key(controls, SDL_SCANCODE_SPACE, true);
    assert_stick(next_frame(controls), 0, FULL, 0);

    const SDL_Event lost = {
        .window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}};
    controls_handle(controls, &lost);

    const InputFrame frame = controls_take(controls);
    assert_int_equal(frame.buttons, 0);
    assert_stick(frame, 0, 0, 0);
}

static void a_stick_ignores_drift_and_keeps_its_direction(void **state) {
    Controls *controls = *state;
    SDL_Joystick *pad = plug_in(controls);
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTX, 0.13, -0.13);
    assert_stick(next_frame(controls), 0, 0, 0);
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTX, 0.6, -0.8);
    assert_stick(next_frame(controls), 0, 76, -102);
    tilt(pad, SDL_CONTROLLER_AXIS_LEFTX, 0, 0.5); // 0.3 of the 0.75 that is live.
    assert_stick(next_frame(controls), 0, 0, 51);
}

static void buttons_triggers_and_the_cross_work(void **state) {
    Controls *controls = *state;
    SDL_Joystick *pad = plug_in(controls);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, 1);
    assert_int_equal(next_frame(controls).buttons, BOOST);
    assert_stick(next_frame(controls), 0, -FULL, 0);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
    assert_int_equal(next_frame(controls).buttons, BOOST | FIRE);
}

static void unplugging_releases_that_controller_alone(void **state) {
    Controls *controls = *state;
    SDL_Joystick *first = plug_in(controls), *second = plug_in(controls);
    tilt(first, SDL_CONTROLLER_AXIS_LEFTX, 1, 0);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, 1);
    assert_stick(next_frame(controls), 0, FULL, 0);

    unplug(first);

    const InputFrame frame = next_frame(controls);
    assert_stick(frame, 0, 0, 0);
    assert_int_equal(frame.buttons, BOOST);
}

static void a_controller_that_was_there_first_is_found(void **state) {
    SDL_Joystick *pad = plug_in(*state);
    Controls *controls = change_game(state, &TWO_STICKS);
    tilt(pad, SDL_CONTROLLER_AXIS_RIGHTX, -1, 0);
    assert_stick(next_frame(controls), 0, -FULL, 0);
    assert_stick(next_frame(controls), 1, 0, 0);
}

static void a_controller_past_the_limit_waits_for_a_place(void **state) {
    Controls *controls = *state;
    SDL_Joystick *pads[CONTROLS_PADS_MAX + 1];
    for (int i = 0; i <= CONTROLS_PADS_MAX; i++) {
        pads[i] = plug_in(controls);
    }
    SDL_JoystickSetVirtualButton(pads[CONTROLS_PADS_MAX], SDL_CONTROLLER_BUTTON_DPAD_UP, 1);
    assert_stick(next_frame(controls), 0, 0, 0);

    unplug(pads[CONTROLS_PADS_MAX - 1]);
    pump(controls);
    SDL_JoystickSetVirtualButton(pads[CONTROLS_PADS_MAX], SDL_CONTROLLER_BUTTON_A, 1);

    assert_int_equal(next_frame(controls).buttons, BOOST);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(letters_and_arrows_both_work_a_lone_stick),
        TEST(a_right_stick_takes_the_arrows),
        TEST(a_press_shorter_than_a_frame_counts_once),
        TEST(a_release_is_not_delayed),
        TEST(a_media_key_is_not_mistaken_for_a_mouse_button),
        TEST(losing_the_focus_releases_everything),
        TEST(a_stick_ignores_drift_and_keeps_its_direction),
        TEST(buttons_triggers_and_the_cross_work),
        TEST(unplugging_releases_that_controller_alone),
        TEST(a_controller_that_was_there_first_is_found),
        TEST(a_controller_past_the_limit_waits_for_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
