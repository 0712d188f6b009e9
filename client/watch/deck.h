// The controls of a recording: its keys, and a bar along the bottom of the window that fades while
// it plays. They work a playhead and choose whose view is shown. It reads no clock.
#pragma once

#include <SDL.h>

#include "client/panel/sketch.h"
#include "client/social/spectator.h"
#include "client/watch/playhead.h"

typedef enum { DECK_NOTHING, DECK_PLAY, DECK_TRACK, DECK_SPEED, DECK_VIEW } DeckPart;

// Callers fill in the first group, with the rest zero, and may read the second.
typedef struct {
    Playhead playhead;
    double step_seconds;       // Of one tick.
    bool is_cut;               // The recording ends before its match did.
    const MemberList *members; // Those at the playhead. The caller keeps it up to date.
    bool has_choice;           // Otherwise the view is that of the first player who is there.
    uint32_t choice;           // A player's id, or zero for a spectator's view.

    Spectator camera; // Its shot replaces the player's while it roams.
    bool wants_to_leave;

    Sketch sketch; // As last drawn.
    DeckPart hovered;
    float pointer_x;
    bool is_scrubbing;
    double idle_seconds;
} Deck;

void deck_handle(Deck *deck, const SDL_Event *event, const Viewport *viewport);
void deck_advance(Deck *deck, double seconds, const Viewport *viewport);
uint32_t deck_player(const Deck *deck); // Whose view to show; zero for a spectator's.
bool deck_is_playing(const Deck *deck);

// In deck_bar.c.
void deck_draw(Deck *deck, const StageParts *parts); // Within a StageOverlay.
Area deck_area(const Deck *deck, DeckPart part);     // In the sketch, once it has been drawn.
double deck_seconds_at(const Deck *deck, float x);   // The moment at that place of the track.
