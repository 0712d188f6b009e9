// Where in a recording the watcher is, and how fast that moves. It reads no clock.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PLAYHEAD_SPEED_MIN 0.125
#define PLAYHEAD_SPEED_MAX 16.0

// Callers read any field, and may set `speed` within its limits.
typedef struct {
    double seconds; // From the recording's start.
    double length;
    double speed;
    bool is_paused;
    uint32_t jumps; // Rises with each move that was not made by playing.
} Playhead;

Playhead playhead_make(double length);

void playhead_advance(Playhead *playhead, double seconds); // It pauses at the end.
void playhead_seek(Playhead *playhead, double seconds);    // To the nearest moment that there is.
void playhead_toggle(Playhead *playhead);                  // From the end, it plays again.
void playhead_shift_speed(Playhead *playhead, bool faster);
bool playhead_is_at_end(const Playhead *playhead);

typedef struct {
    char text[24];
} ClockText;

ClockText playhead_clock(double seconds); // "2:05", or "1:02:05".
