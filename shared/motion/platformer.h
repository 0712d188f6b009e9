// The part of drive.h that runs and jumps.
#pragma once

#include "shared/motion/drive.h"

DriveResult platformer_step(const Drive *drive, DriveState state, const InputFrame *input,
                            const DrivePlace *place, float seconds);

// `value`, moved towards `wanted` at `rate` a second, or at once if that is zero.
static inline float drive_approach(float value, float wanted, float rate, float seconds) {
    const float reach = rate * seconds;
    return rate == 0 || fabsf(wanted - value) <= reach ? wanted
                                                       : value + copysignf(reach, wanted - value);
}
