#include "shared/math/elementary.h"

#include <math.h>
#include <stdbool.h>

#include "shared/base/error.h"
#include "shared/math/wide.h"

static const Wide LOG_OF_TWO = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const Wide THIRD = {0x1.5555555555555p-2, 0x1.5555555555555p-56};
static const Wide FIFTH = {0x1.999999999999ap-3, -0x1.999999999999ap-57};

// e to this power overflows, and to its negative vanishes.
static const double EXPONENT_MAX = 750;

// To about 70 bits, since a power magnifies the error of its logarithm up to 750 times.
static Wide wide_log(double x) {
    static const double TERMS[] = {
        1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17,
        1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27,
    };
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        exponent--;
    }
    // log m = 2 (s + s^3 / 3 + s^5 / 5 ...), where s = (m - 1) / (m + 1).
    const Wide s = wide_divide(wide_from(mantissa - 1), wide_sum(mantissa, 1));
    const Wide square = wide_multiply(s, s);
    Wide sum = wide_from(square.high * wide_series(TERMS, COUNT_OF(TERMS), square.high));
    sum = wide_multiply(square, wide_add(FIFTH, sum));
    sum = wide_multiply(square, wide_add(THIRD, sum));
    sum = wide_multiply((Wide){2 * s.high, 2 * s.low}, wide_add(wide_from(1), sum));
    return wide_add(wide_multiply(LOG_OF_TWO, wide_from(exponent)), sum);
}

// The error before the last rounding is far below half a unit, so exact results come out exact.
static double wide_exp(Wide x) {
    static const double TERMS[] = {
        1.0 / 6,        1.0 / 24,        1.0 / 120,        1.0 / 720,
        1.0 / 5040,     1.0 / 40320,     1.0 / 362880,     1.0 / 3628800,
        1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200,
    };
    const double doublings = floor(x.high / LOG_OF_TWO.high + 0.5);
    const Wide rest = wide_add(x, wide_multiply(LOG_OF_TWO, wide_from(-doublings)));
    const Wide square = wide_multiply(rest, rest);
    const double tail = rest.high * square.high * wide_series(TERMS, COUNT_OF(TERMS), rest.high);
    const Wide curve = wide_ordered_sum(square.high / 2, square.low / 2 + tail);
    return ldexp(wide_add(wide_from(1), wide_add(rest, curve)).high, (int)doublings);
}

double elementary_exp(double x) {
    if (isnan(x)) {
        return NAN;
    }
    if (fabs(x) > EXPONENT_MAX) {
        return x > 0 ? HUGE_VAL : 0;
    }
    return wide_exp(wide_from(x));
}

static bool has_finite_log(double x) {
    return x > 0 && isfinite(x);
}

double elementary_log(double x) {
    if (has_finite_log(x)) {
        return wide_log(x).high;
    }
    return x == 0 ? -HUGE_VAL : x > 0 ? HUGE_VAL : (double)NAN;
}

double elementary_log_base(double x, double base) {
    if (has_finite_log(x) && has_finite_log(base) && base != 1) {
        return wide_divide(wide_log(x), wide_log(base)).high;
    }
    const double ratio = elementary_log(x) / elementary_log(base);
    return isnan(ratio) ? (double)NAN : ratio; // Processors differ on the sign of a computed NaN.
}

static double power_of_size(double size, double exponent) {
    if (size == 1) {
        return 1;
    }
    if (has_finite_log(size)) {
        if (exponent == 0.5) {
            return sqrt(size);
        }
        const Wide logarithm = wide_log(size);
        if (fabs(logarithm.high * exponent) <= EXPONENT_MAX) {
            return wide_exp(wide_multiply(logarithm, wide_from(exponent)));
        }
    }
    return (size > 1) == (exponent > 0) ? HUGE_VAL : 0;
}

double elementary_pow(double base, double exponent) {
    if (exponent == 0 || base == 1) {
        return 1;
    }
    const bool whole = floor(exponent) == exponent;
    if (isnan(base) || isnan(exponent) || (base < 0 && isfinite(base) && !whole)) {
        return NAN;
    }
    const double size = power_of_size(fabs(base), exponent);
    const bool odd = whole && floor(exponent / 2) != exponent / 2;
    return odd ? copysign(size, base) : size;
}
