#include "shared/base/suggest.h"

#include "tests/support/testing.h"

static const char *const NAMES[] = {"scale_y", "scale_x", NULL, "rotation", "color", "x"};

static const char *nearest(const char *typed) {
    return suggest_nearest(typed, NAMES, COUNT_OF(NAMES));
}

static void slips_and_other_case_find_their_name(void **state) {
    (void)state;
    assert_string_equal(nearest("roation"), "rotation");
    assert_string_equal(nearest("colour"), "color");
    assert_string_equal(nearest("oclor"), "color");
    assert_string_equal(nearest("X"), "x");
    assert_string_equal(nearest("scale_z"), "scale_x");
    assert_string_equal(suggest_hint(nearest("COLOR")).text, "; did you mean 'color'?");
}

static void unrelated_names_find_nothing(void **state) {
    (void)state;
    assert_null(nearest("velocity"));
    assert_null(nearest("q"));
    assert_null(nearest(""));
    assert_null(nearest("rotation_rotation_rotation_rotation_rotation_rotation_rotation_rotation"));
    assert_string_equal(suggest_hint(NULL).text, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_and_other_case_find_their_name),
        cmocka_unit_test(unrelated_names_find_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
