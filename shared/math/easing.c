#include "shared/math/easing.h"

#include <string.h>

#include "shared/math/elementary.h"

typedef enum { FAMILY_CUBIC, FAMILY_BACK, FAMILY_ELASTIC, FAMILY_BOUNCE } Family;
typedef enum { FORM_IN, FORM_OUT, FORM_IN_OUT, FORM_OUT_IN, FORM_COUNT } Form;

static const double OVERSHOOT = 1.70158;
static const double ELASTIC_PERIOD = 0.3;

const char *const EASING_NAMES[EASING_COUNT] = {
    "linear",         "in",         "out",         "in_out",
    "out_in",         "in_back",    "out_back",    "in_out_back",
    "out_in_back",    "in_elastic", "out_elastic", "in_out_elastic",
    "out_in_elastic", "in_bounce",  "out_bounce",  "in_out_bounce",
    "out_in_bounce",
};

bool easing_from_name(const char *name, Easing *out) {
    for (int i = 0; i < EASING_COUNT; i++) {
        if (strcmp(name, EASING_NAMES[i]) == 0) {
            *out = (Easing)i;
            return true;
        }
    }
    return false;
}

// A fall and three rebounds, each a quarter as high as the last. A fall takes one unit of `time`.
static double bounce_out(double t) {
    const double time = t * 2.75;
    if (time < 1) {
        return time * time;
    }
    const double half_length = time < 2 ? 0.5 : time < 2.5 ? 0.25 : 0.125;
    const double from_peak = time - (3 - 3 * half_length);
    return 1 - half_length * half_length + from_peak * from_peak;
}

static double ease_in(Family family, double t) {
    if (t <= 0 || t >= 1) {
        return t <= 0 ? 0 : 1;
    }
    switch (family) {
    case FAMILY_BACK:
        return t * t * ((OVERSHOOT + 1) * t - OVERSHOOT);
    case FAMILY_ELASTIC:
        return elementary_pow(2, 10 * (t - 1)) *
               elementary_cos((t - 1) * (2 * ELEMENTARY_PI / ELASTIC_PERIOD));
    case FAMILY_BOUNCE:
        return 1 - bounce_out(1 - t);
    case FAMILY_CUBIC:
        break;
    }
    return t * t * t;
}

static double ease_out(Family family, double t) {
    return 1 - ease_in(family, 1 - t);
}

double easing_apply(Easing easing, double t) {
    if (!(t > 0 && t < 1)) {
        return t >= 1 ? 1 : 0;
    }
    if (easing == EASING_LINEAR) {
        return t;
    }
    const Family family = (Family)((easing - EASING_IN) / FORM_COUNT);
    const Form form = (Form)((easing - EASING_IN) % FORM_COUNT);
    if (form == FORM_IN || form == FORM_OUT) {
        return form == FORM_IN ? ease_in(family, t) : ease_out(family, t);
    }
    const bool first_half = t < 0.5;
    const double part = first_half ? 2 * t : 2 * t - 1;
    const bool inward = first_half == (form == FORM_IN_OUT);
    return (first_half ? 0 : 0.5) + (inward ? ease_in(family, part) : ease_out(family, part)) / 2;
}
