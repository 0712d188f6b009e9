// Numbers of about 106 bits, each the unrounded sum of two doubles. Private to this folder.
// Products need operands below 2^996, and a compiler that does not fuse multiplies with adds.
#pragma once

#include <stddef.h>

typedef struct {
    double high;
    double low;
} Wide;

static inline Wide wide_from(double a) {
    return (Wide){a, 0};
}

static inline Wide wide_negate(Wide a) {
    return (Wide){-a.high, -a.low};
}

// Exactly a + b.
static inline Wide wide_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return (Wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

// Exactly larger + smaller, in half the steps.
static inline Wide wide_ordered_sum(double larger, double smaller) {
    const double sum = larger + smaller;
    return (Wide){sum, smaller - (sum - larger)};
}

// Two halves of 26 bits, whose products need no rounding.
static inline Wide wide_halves(double a) {
    const double spread = a * (0x1p27 + 1);
    const double high = spread - (spread - a);
    return (Wide){high, a - high};
}

// Exactly a * b.
static inline Wide wide_product(double a, double b) {
    const Wide x = wide_halves(a);
    const Wide y = wide_halves(b);
    const double product = a * b;
    return (Wide){product,
                  x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline Wide wide_add(Wide a, Wide b) {
    const Wide sum = wide_sum(a.high, b.high);
    return wide_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline Wide wide_multiply(Wide a, Wide b) {
    const Wide product = wide_product(a.high, b.high);
    return wide_ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline Wide wide_divide(Wide a, Wide b) {
    const double guess = a.high / b.high;
    const Wide back = wide_product(guess, b.high);
    const double rest = a.high - back.high - back.low + a.low - guess * b.low;
    return wide_ordered_sum(guess, rest / b.high);
}

// terms[0] + terms[1] x + terms[2] x^2 ..., in plain doubles.
static inline double wide_series(const double *terms, size_t count, double x) {
    double sum = terms[count - 1];
    for (size_t i = count - 1; i-- > 0;) {
        sum = sum * x + terms[i];
    }
    return sum;
}
