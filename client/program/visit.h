// One visit to a match, from knocking at the server to saying goodbye: the client's main loop.
#pragma once

#include <stdint.h>

#include "client/program/display.h"
#include "client/program/local_server.h"
#include "client/program/report.h"
#include "client/program/settings.h"
#include "shared/base/address.h"
#include "shared/base/log.h"
#include "shared/content/folder.h"

typedef struct {
    const Settings *settings;
    const Log *log;
    ConnectionOptions wish; // Without its transport.
    const Error *objection; // What the wish's `check_server` has against a key. May be NULL.
    const Folder *folder;   // Files that need not be downloaded. May be NULL.
    Display *display;       // NULL opens one for the game, once that is known.
    LocalServer *local;     // Watched on each frame. May be NULL.
} VisitOptions;

// Returns when the player quits, the screenshot is saved or the match ends; anything else is a
// failure, which it leaves to the caller to log. Call display_start_system first.
MUST_USE Status visit_run(const VisitOptions *options, Report *report, Error *error);
