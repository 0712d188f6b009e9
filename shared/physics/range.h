// Checks on the numbers that come from rules. NaN is outside every range.
#pragma once

#include "shared/base/error.h"
#include "shared/math/vec2.h"

MUST_USE static inline Status range_check(const char *name, float value, float low, float high,
                                          Error *error) {
    if (value >= low && value <= high) {
        return STATUS_OK;
    }
    if (isnan(value)) {
        return error_set(error, STATUS_INVALID,
                         "%s is not a number (NaN); look for a division of zero by zero", name);
    }
    return error_set(error, STATUS_INVALID, "%s is %g; use %g to %g", name, (double)value,
                     (double)low, (double)high);
}

MUST_USE static inline Status range_check_vector(const char *name, Vec2 value, float limit,
                                                 Error *error) {
    const Status status = range_check(name, value.x, -limit, limit, error);
    return status != STATUS_OK ? status : range_check(name, value.y, -limit, limit, error);
}
