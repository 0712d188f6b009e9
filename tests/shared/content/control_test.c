#include "shared/content/control.h"

#include "tests/support/testing.h"

static void keys_have_their_usb_numbers(void **state) {
    (void)state;
    const struct {
        const char *name;
        uint16_t number;
    } cases[] = {{"z", 29},
                 {"0", 39},
                 {"Space", 44},
                 {"return", 40},
                 {"f12", 69},
                 {"up", 82},
                 {"keypad_0", 98},
                 {"right_alt", 230},
                 {"mouse_right", CONTROL_MOUSE_RIGHT},
                 {"pad_right_trigger", CONTROL_PAD_RIGHT_TRIGGER}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint16_t number = 0;
        Error error;
        assert_ok(control_from_name(cases[i].name, &number, &error), &error);
        assert_int_equal(number, cases[i].number);
    }
}

static void misspelt_name_gets_the_nearest(void **state) {
    (void)state;
    uint16_t number = 0;
    Error error;
    assert_int_equal(control_from_name("spcae", &number, &error), STATUS_NOT_FOUND);
    assert_contains(error.message, "did you mean \"space\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keys_have_their_usb_numbers),
                                       cmocka_unit_test(misspelt_name_gets_the_nearest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
