// One visit to a match, from knocking at the server to saying goodbye: the client's main loop.
#pragma once

#include <stdint.h>

#include "client/program/local_server.h"
#include "client/program/report.h"
#include "client/program/settings.h"
#include "shared/base/address.h"
#include "shared/base/log.h"
#include "shared/content/folder.h"

typedef struct {
    const Settings *settings;
    const Log *log;
    Address server;
    const char *game;     // Its name, or NULL for whatever is played there.
    uint32_t match_id;    // Zero for any.
    const Folder *folder; // The game's art, or NULL to look among the bundled games.
    LocalServer *local;   // Watched on each frame. May be NULL.
} VisitOptions;

// Returns when the player quits, the screenshot is saved or the match ends; anything else is a
// failure, which it leaves to the caller to log. Call display_start_system first.
MUST_USE Status visit_run(const VisitOptions *options, Report *report, Error *error);
