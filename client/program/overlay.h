// What the client draws over a game: F3's figures, F4's outlines of bodies, and Escape's question.
#pragma once

#include "client/draw/text.h"
#include "client/program/report.h"

enum { OVERLAY_STATS = 1, OVERLAY_BODIES = 2, OVERLAY_INSPECTOR = 4 }; // The last only opens it.

// All zero shows nothing.
typedef struct {
    uint32_t shown; // OVERLAY_ bits.
    const BodyWatch *bodies;
    Report earlier; // Rates are measured from this.
    char rates[256];
    uint64_t asks_until_ms; // Whether to quit, by SDL_GetTicks64.
} Overlay;

// Reads a list such as "stats,bodies". False if it has any other word.
bool overlay_parse(const char *list, uint32_t *shown);

void overlay_handle(Overlay *overlay, const SDL_Event *event);

// One Escape only asks, since it is also the key that leaves a widget. True for a second in a row.
bool overlay_confirms_quit(Overlay *overlay, const SDL_Event *event);

void overlay_update(Overlay *overlay, Connection *connection, const Report *report); // Each frame.

// A StageOverlay, whose context is an Overlay.
void overlay_draw(void *context, const StageParts *parts);
