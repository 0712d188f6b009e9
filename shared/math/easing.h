// The curves that shape a tween. Both ends evaluate them, and get the same bits.
#pragma once

#include <stdbool.h>

// These numbers are sent and saved, so their order is fixed. With no suffix, a curve is cubic.
typedef enum {
    EASING_LINEAR,
    EASING_IN,
    EASING_OUT,
    EASING_IN_OUT,
    EASING_OUT_IN,
    EASING_IN_BACK,
    EASING_OUT_BACK,
    EASING_IN_OUT_BACK,
    EASING_OUT_IN_BACK,
    EASING_IN_ELASTIC,
    EASING_OUT_ELASTIC,
    EASING_IN_OUT_ELASTIC,
    EASING_OUT_IN_ELASTIC,
    EASING_IN_BOUNCE,
    EASING_OUT_BOUNCE,
    EASING_IN_OUT_BOUNCE,
    EASING_OUT_IN_BOUNCE,
    EASING_COUNT,
} Easing;

// As rules spell them: "linear", "in", "out_bounce".
extern const char *const EASING_NAMES[EASING_COUNT];

bool easing_from_name(const char *name, Easing *out);

// The share of the distance covered at `t`, the share of the time. Exactly 0 up to t = 0, and
// exactly 1 from t = 1. Between them, back and elastic curves overshoot.
double easing_apply(Easing easing, double t);
