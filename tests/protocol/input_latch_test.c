#include "protocol/input_latch.h"

#include "tests/support/testing.h"

// In `script`, 0 and 1 are readings of a button, and a dot takes a frame.
static void expect_frames(const char *script, const char *expected) {
    InputLatch latch = {0};
    char frames[64] = "";
    for (size_t count = 0; *script; script++) {
        if (*script == '.') {
            frames[count++] = input_latch_take(&latch).buttons >> 31 ? '1' : '0';
        } else {
            input_latch_note(&latch, &(InputFrame){.buttons = *script == '1' ? 1U << 31 : 0});
        }
    }
    assert_string_equal(frames, expected);
}

static void one_reading_a_tick_passes_unchanged(void **state) {
    (void)state;
    expect_frames("0.1.1.0.1.0..", "0110100");
}

static void each_press_shows_once_however_short(void **state) {
    (void)state;
    expect_frames("10...", "100");
    expect_frames("1010.....", "10100");
    expect_frames("1.01...", "1011"); // Let go and pressed again within a tick.
}

static void presses_past_the_limit_are_forgotten(void **state) {
    (void)state;
    InputLatch latch = {0};
    for (uint32_t i = 0; i < 1000; i++) {
        input_latch_note(&latch, &(InputFrame){.buttons = 1 - i % 2});
    }
    uint32_t down = 0;
    for (int i = 0; i < 100; i++) {
        down += input_latch_take(&latch).buttons;
    }
    assert_int_equal(down, INPUT_LATCH_PRESSES_MAX);
}

static void flick_shows_for_a_tick_but_letting_go_is_not_delayed(void **state) {
    (void)state;
    InputLatch latch = {0};
    const InputFrame left = {.sticks[1] = {-127, 0}}, centre = {0};
    input_latch_note(&latch, &left);
    input_latch_note(&latch, &centre);
    assert_int_equal(input_latch_take(&latch).sticks[1][0], -127);
    assert_int_equal(input_latch_take(&latch).sticks[1][0], 0);

    input_latch_note(&latch, &left);
    assert_int_equal(input_latch_take(&latch).sticks[1][0], -127);
    input_latch_note(&latch, &left);
    input_latch_note(&latch, &centre);
    assert_int_equal(input_latch_take(&latch).sticks[1][0], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_reading_a_tick_passes_unchanged),
        cmocka_unit_test(each_press_shows_once_however_short),
        cmocka_unit_test(presses_past_the_limit_are_forgotten),
        cmocka_unit_test(flick_shows_for_a_tick_but_letting_go_is_not_delayed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
