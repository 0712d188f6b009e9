#include "shared/motion/track.h"

double track_tween_value(const Track *track, double elapsed_ticks) {
    const double progress = (elapsed_ticks * TRACK_TICK_PARTS - track->start) / track->length;
    if (progress <= 0 || progress >= 1) {
        return progress <= 0 ? track->value : track->target;
    }
    const double distance = (double)track->target - track->value;
    return track->value + distance * easing_apply((Easing)track->easing, progress);
}

Track track_continued(const Track *track, uint32_t elapsed_ticks) {
    const double gain =
        (double)track->acceleration * elapsed_ticks * TRACK_SPEED_PARTS / TRACK_ACCELERATION_PARTS;
    return (Track){.value = track_round(track_value(track, elapsed_ticks)),
                   .speed = track_round(track->speed + gain),
                   .acceleration = track->acceleration};
}
