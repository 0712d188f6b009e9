// What shows a server's pictures to a player, on a small surface and with no sound device.
// It is opened once, since fonts and art take far longer than any input.
#pragma once

#include "client/sound/speaker.h"
#include "client/ui/ui.h"

typedef struct {
    Folder *folder; // SCRIPT_GAME's.
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    Stage *stage;
    StageOverlay *overlay; // May be NULL.
    void *overlay_context;
} Screen;

void screen_open(Screen *screen);
void screen_clear(Screen *screen); // Forgets the last scene, as far as it can be seen.

// A press and a release of the mouse, a key or a controller, or some typing.
enum { SCREEN_EVENTS = 3 };
void screen_make_events(uint8_t choice, SDL_Event out[SCREEN_EVENTS]);
