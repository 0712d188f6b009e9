// What one visit to a match sent and received.
#pragma once

#include <stdint.h>

#include "client/mirror/connection.h"
#include "client/program/settings.h"
#include "protocol/link/link.h"

// Traffic is counted over the time in the match, so joining is left out.
typedef struct {
    uint32_t match_id;
    uint32_t player_id; // Zero for a spectator, or if play never began.
    bool has_played;
    uint64_t downloaded_bytes;
    double seconds;
    LinkCounters link_at_start;
    LinkCounters link;
    ConnectionStats connection;
    MirrorStats mirror;
    bool saved_screenshot;
    bool closed_window;
    Error farewell; // Why the match ended, if it did.
} Report;

// To standard output: one object for --json, a few lines after a screenshot, and otherwise nothing.
void report_print(const Report *report, const Settings *settings);
