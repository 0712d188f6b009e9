// What F3 and F4 draw over a game: figures about the client, and the outlines of bodies.
#pragma once

#include "client/draw/text.h"
#include "client/program/report.h"

enum { OVERLAY_STATS = 1, OVERLAY_BODIES = 2 };

// All zero shows nothing.
typedef struct {
    uint32_t shown; // OVERLAY_ bits.
    const BodyWatch *bodies;
    Report earlier; // Rates are measured from this.
    char rates[256];
} Overlay;

// Reads a list such as "stats,bodies". False if it has any other word.
bool overlay_parse(const char *list, uint32_t *shown);

void overlay_handle(Overlay *overlay, const SDL_Event *event);
void overlay_update(Overlay *overlay, Connection *connection, const Report *report); // Each frame.

// A StageOverlay, whose context is an Overlay.
void overlay_draw(void *context, const StageParts *parts);
