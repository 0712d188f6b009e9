#include "shared/math/elementary.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "shared/base/random.h"
#include "tests/support/testing.h"

enum { TRIALS = 30000 };

// Of either sign, with a size from 2^low to 2^high.
static double any_number(Random *random, int low, int high) {
    const double mantissa = 1 + random_unit(random);
    const double size = ldexp(mantissa, low + (int)random_below(random, high - low));
    return random_below(random, 2) ? size : -size;
}

static void expect_close(const char *name, double x, double actual, long double truth,
                         double units) {
    const double rounded = (double)truth;
    const double unit = nextafter(fabs(rounded), INFINITY) - fabs(rounded);
    const bool is_special = !isfinite(rounded) || truth == 0;
    const bool close =
        is_special ? (isnan(rounded) ? isnan(actual)
                                     : actual == rounded && !signbit(actual) == !signbit(rounded))
                   : fabsl(actual - truth) <= (long double)units * unit;
    if (!close) {
        fail_msg("%s at %a gave %a, not %La", name, x, actual, truth);
    }
}

static void expect_all_close(double x, double y) {
    expect_close("sin", x, elementary_sin(x), sinl(x), 1);
    expect_close("cos", x, elementary_cos(x), cosl(x), 1);
    expect_close("tan", x, elementary_tan(x), tanl(x), 1);
    expect_close("asin", x, elementary_asin(x), asinl(x), 2);
    expect_close("acos", x, elementary_acos(x), acosl(x), 2);
    expect_close("atan2", x, elementary_atan2(y, x), atan2l(y, x), 1);
    expect_close("exp", x, elementary_exp(x), expl(x), 1);
    expect_close("log", x, elementary_log(x), logl(x), 1);
    expect_close("pow", x, elementary_pow(x, y), powl(x, y), 1);
}

static void results_are_within_the_stated_error(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < TRIALS; i++) {
        const double y = any_number(&random, -4, 11);
        expect_all_close(any_number(&random, -4, 4), y);
        expect_all_close(any_number(&random, -1074, 1023), y / 512);
        expect_all_close(i * (ELEMENTARY_PI / 2), round(y));
    }
    expect_all_close(0x1.6ac5b262ca1ffp+849, 1); // The double nearest to a whole quarter turn.
}

static void special_values_behave_as_in_c(void **state) {
    (void)state;
    static const double VALUES[] = {0,       0.5,          1,        2,  3, 709.7, 745, 1e300,
                                    DBL_MAX, DBL_TRUE_MIN, INFINITY, NAN};
    for (size_t i = 0; i < 2 * COUNT_OF(VALUES); i++) {
        for (size_t j = 0; j < 2 * COUNT_OF(VALUES); j++) {
            expect_all_close(VALUES[i / 2] * (i % 2 ? -1 : 1), VALUES[j / 2] * (j % 2 ? -1 : 1));
        }
    }
}

static void exact_powers_and_logarithms_are_exact(void **state) {
    (void)state;
    for (int base = 2; base < 300; base++) {
        int64_t power = 1;
        for (int exponent = 0; power < INT64_C(1) << 53; exponent++, power *= base) {
            assert_true(elementary_pow(base, exponent) == (double)power);
            assert_true(elementary_log_base((double)power, base) == exponent);
        }
        assert_true(elementary_pow(base * base, 0.5) == base);
        assert_true(elementary_pow(base * base, 1.5) == base * base * base);
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        assert_true(elementary_pow(2, exponent) == ldexp(1, exponent));
    }
    assert_true(elementary_pow(10, -2) == 0.01);
    assert_true(elementary_acos(-1) == ELEMENTARY_PI);
}

// Saved matches and replays depend on these very bits.
static void every_machine_gets_the_same_bits(void **state) {
    (void)state;
    Random random = {2};
    Random digest = {0};
    for (int i = 0; i < 2000; i++) {
        const double x = any_number(&random, -6, 8);
        const double unit = random_unit(&random);
        const double results[] = {
            elementary_sin(x),     elementary_cos(x),     elementary_tan(x),
            elementary_asin(unit), elementary_acos(unit), elementary_atan2(unit, x),
            elementary_exp(x),     elementary_log(unit),  elementary_pow(unit, x)};
        for (size_t j = 0; j < COUNT_OF(results); j++) {
            uint64_t bits;
            memcpy(&bits, &results[j], sizeof bits);
            digest.state = random_next(&digest) ^ bits;
        }
    }
    assert_int_equal(digest.state, 0x24A71DB08A5EE184);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_within_the_stated_error),
        cmocka_unit_test(special_values_behave_as_in_c),
        cmocka_unit_test(exact_powers_and_logarithms_are_exact),
        cmocka_unit_test(every_machine_gets_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
