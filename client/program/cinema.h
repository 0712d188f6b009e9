// Shows a recording: in a window with its controls and sound, or as one screenshot.
#pragma once

#include "client/program/settings.h"
#include "client/watch/screening.h"
#include "shared/base/log.h"

typedef struct {
    Recording *recording;
    Screening *screening;
    const Settings *settings; // For the screenshot, full screen and sound.
    const Log *log;
    double from_seconds;
    double speed;
    bool is_paused;
    bool has_player; // Otherwise it shows the first who is there.
    uint32_t player; // Zero for a spectator's view.
} CinemaOptions;

// Returns when the window is closed or the screenshot saved. SDL must have been started.
MUST_USE Status cinema_run(const CinemaOptions *options, Error *error);
