#include "shared/math/elementary.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/math/wide.h"

__extension__ typedef unsigned __int128 Bits128;

static const Wide QUARTER_TURN = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

// The binary digits of 2 / pi, after one word for the zeros before the point.
static const uint64_t TWO_OVER_PI[] = {
    0x0000000000000000, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041,
    0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB,
    0xF0CFBC209AF4361D,
};

// atan(0), atan(1/4) ... atan(1).
static const Wide ATAN_OF_QUARTERS[] = {
    {0, 0},
    {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
    {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
    {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
    {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
};

typedef struct {
    unsigned quarters;
    Wide rest; // Within an eighth of a turn of zero.
} Angle;

static uint64_t digits_at(int position) {
    const uint64_t *word = &TWO_OVER_PI[position / 64];
    return (uint64_t)(((Bits128)word[0] << 64 | word[1]) >> (64 - position % 64));
}

// Multiplies by 2 / pi in integers, skipping the digits that could only add whole turns. So 1e300
// is reduced as accurately, and as quickly, as 3.
static Angle reduce(double size) {
    if (size <= ELEMENTARY_PI / 4) {
        return (Angle){0, wide_from(size)};
    }
    int exponent;
    const uint64_t mantissa = (uint64_t)(int64_t)(frexp(size, &exponent) * 0x1p53);
    const int first = exponent + 9;
    const Bits128 lowest = (Bits128)mantissa * digits_at(first + 128);
    const Bits128 turns = ((Bits128)(mantissa * digits_at(first)) << 64) +
                          (Bits128)mantissa * digits_at(first + 64) + (lowest >> 64);

    Bits128 fraction = turns << 2 | (uint64_t)lowest >> 62;
    const bool rounds_up = fraction >> 127;
    fraction = rounds_up ? -fraction : fraction;
    const int64_t mask = (INT64_C(1) << 43) - 1;
    Wide rest = wide_sum((double)(int64_t)(fraction >> 86) * 0x1p-42,
                         (double)((int64_t)(fraction >> 43) & mask) * 0x1p-85);
    rest = wide_add(rest, wide_from((double)((int64_t)fraction & mask) * 0x1p-128));
    rest = wide_multiply(rest, QUARTER_TURN);
    return (Angle){(unsigned)(turns >> 126) + rounds_up, rounds_up ? wide_negate(rest) : rest};
}

static Wide small_sine(Wide x) {
    static const double TERMS[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000,
    };
    const double square = x.high * x.high;
    const double tail = x.high * square * wide_series(TERMS, COUNT_OF(TERMS), square);
    return wide_ordered_sum(x.high, tail + x.low * (1 - square / 2));
}

static Wide small_cosine(Wide x) {
    static const double TERMS[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000,
    };
    const Wide square = wide_product(x.high, x.high);
    const Wide head = wide_ordered_sum(1, -square.high / 2);
    const double tail =
        square.high * square.high * wide_series(TERMS, COUNT_OF(TERMS), square.high);
    return wide_ordered_sum(head.high, tail + (head.low - square.low / 2 - x.high * x.low));
}

static Wide sine_of(unsigned quarters, Wide rest) {
    const Wide value = quarters & 1 ? small_cosine(rest) : small_sine(rest);
    return quarters & 2 ? wide_negate(value) : value;
}

double elementary_sin(double x) {
    if (!isfinite(x)) {
        return NAN;
    }
    const Angle angle = reduce(fabs(x));
    return copysign(1, x) * sine_of(angle.quarters, angle.rest).high;
}

double elementary_cos(double x) {
    if (!isfinite(x)) {
        return NAN;
    }
    const Angle angle = reduce(fabs(x));
    return sine_of(angle.quarters + 1, angle.rest).high;
}

double elementary_tan(double x) {
    if (!isfinite(x)) {
        return NAN;
    }
    const Angle angle = reduce(fabs(x));
    const Wide sine = sine_of(angle.quarters, angle.rest);
    return copysign(1, x) * wide_divide(sine, sine_of(angle.quarters + 1, angle.rest)).high;
}

// atan(rise / run), where 0 <= rise <= run.
static Wide shallow_angle(double rise, double run) {
    static const double TERMS[] = {
        -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19,
    };
    if (rise == 0) {
        return wide_from(0);
    }
    if (rise == run) {
        return ATAN_OF_QUARTERS[4];
    }
    if (rise / run < 0x1p-30) {
        return wide_from(rise / run);
    }
    int exponent;
    const double scaled_run = frexp(run, &exponent);
    const Wide slope = wide_divide(wide_from(ldexp(rise, -exponent)), wide_from(scaled_run));

    const int nearest = (int)floor(slope.high * 4 + 0.5);
    const Wide known = wide_from(nearest / 4.0);
    const Wide rest = wide_divide(wide_add(slope, wide_negate(known)),
                                  wide_add(wide_from(1), wide_multiply(slope, known)));
    const double square = rest.high * rest.high;
    const double tail = rest.high * square * wide_series(TERMS, COUNT_OF(TERMS), square);
    return wide_add(ATAN_OF_QUARTERS[nearest], wide_ordered_sum(rest.high, rest.low + tail));
}

double elementary_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    Wide angle = fabs(y) <= fabs(x)
                     ? shallow_angle(fabs(y), fabs(x))
                     : wide_add(QUARTER_TURN, wide_negate(shallow_angle(fabs(x), fabs(y))));
    if (signbit(x)) {
        angle = wide_add(wide_add(QUARTER_TURN, QUARTER_TURN), wide_negate(angle));
    }
    return copysign(angle.high, y);
}

// The third side of a right triangle whose longest is 1.
static double other_side(double side) {
    return sqrt(wide_add(wide_from(1), wide_negate(wide_product(side, side))).high);
}

double elementary_asin(double x) {
    return fabs(x) <= 1 ? elementary_atan2(x, other_side(x)) : (double)NAN;
}

double elementary_acos(double x) {
    return fabs(x) <= 1 ? elementary_atan2(other_side(x), x) : (double)NAN;
}
