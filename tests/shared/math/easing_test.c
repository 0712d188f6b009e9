#include "shared/math/easing.h"

#include "tests/support/testing.h"

static void every_curve_runs_from_0_to_1_without_a_jump(void **state) {
    (void)state;
    for (int i = 0; i < EASING_COUNT; i++) {
        Easing easing = EASING_COUNT;
        assert_true(easing_from_name(EASING_NAMES[i], &easing));
        assert_int_equal(easing, i);
        assert_true(easing_apply(easing, 0) == 0 && easing_apply(easing, -1) == 0);
        assert_true(easing_apply(easing, 1) == 1 && easing_apply(easing, 2) == 1);
        for (int step = 0; step < 5000; step++) {
            assert_near(easing_apply(easing, step / 5000.0),
                        easing_apply(easing, (step + 1) / 5000.0), 0.005);
        }
    }
    Easing unused;
    assert_false(easing_from_name("sine", &unused));
}

static void curves_have_their_usual_values(void **state) {
    (void)state;
    static const struct {
        Easing easing;
        double t;
        double value;
    } POINTS[] = {
        {EASING_LINEAR, 0.3, 0.3},
        {EASING_IN, 0.5, 0.125},
        {EASING_OUT, 0.5, 0.875},
        {EASING_IN_OUT, 0.25, 0.0625},
        {EASING_IN_OUT, 0.75, 0.9375},
        {EASING_OUT_IN, 0.25, 0.4375},
        {EASING_OUT_IN, 0.75, 0.5625},
        {EASING_IN_BACK, 0.5, -0.0876975},
        {EASING_OUT_BACK, 0.5, 1.0876975},
        {EASING_OUT_ELASTIC, 0.5, 1.015625},
        {EASING_IN_ELASTIC, 0.7, 0.125},
        {EASING_OUT_BOUNCE, 0.2, 0.3025},
        {EASING_OUT_BOUNCE, 0.5, 0.765625},
        {EASING_OUT_BOUNCE, 0.8, 0.94},
        {EASING_OUT_BOUNCE, 0.95, 0.98453125},
        {EASING_IN_BOUNCE, 0.5, 0.234375},
    };
    for (size_t i = 0; i < COUNT_OF(POINTS); i++) {
        assert_near(easing_apply(POINTS[i].easing, POINTS[i].t), POINTS[i].value, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_curve_runs_from_0_to_1_without_a_jump),
        cmocka_unit_test(curves_have_their_usual_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
