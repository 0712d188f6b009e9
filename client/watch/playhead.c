#include "client/watch/playhead.h"

#include <math.h>
#include <stdio.h>

static double within(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

Playhead playhead_make(double length) {
    return (Playhead){.length = length, .speed = 1};
}

bool playhead_is_at_end(const Playhead *playhead) {
    return playhead->seconds >= playhead->length;
}

void playhead_advance(Playhead *playhead, double seconds) {
    if (!playhead->is_paused) {
        playhead->seconds = fmin(playhead->seconds + seconds * playhead->speed, playhead->length);
        playhead->is_paused = playhead_is_at_end(playhead);
    }
}

void playhead_seek(Playhead *playhead, double seconds) {
    const double place = within(seconds, 0, playhead->length);
    playhead->jumps += place != playhead->seconds;
    playhead->seconds = place;
}

void playhead_toggle(Playhead *playhead) {
    if (playhead->is_paused && playhead_is_at_end(playhead)) {
        playhead_seek(playhead, 0);
    }
    playhead->is_paused = !playhead->is_paused;
}

// By powers of two, so that the keys find their way back to 1 from any speed that was asked for.
void playhead_shift_speed(Playhead *playhead, bool faster) {
    const double power = log2(playhead->speed);
    playhead->speed = within(exp2(faster ? floor(power) + 1 : ceil(power) - 1), PLAYHEAD_SPEED_MIN,
                             PLAYHEAD_SPEED_MAX);
}

ClockText playhead_clock(double seconds) {
    const unsigned whole = (unsigned)within(seconds, 0, UINT32_MAX);
    ClockText clock;
    if (whole >= 3600) {
        snprintf(clock.text, sizeof clock.text, "%u:%02u:%02u", whole / 3600, whole / 60 % 60,
                 whole % 60);
    } else {
        snprintf(clock.text, sizeof clock.text, "%u:%02u", whole / 60, whole % 60);
    }
    return clock;
}
