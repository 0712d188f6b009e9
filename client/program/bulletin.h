// What a server has to say while its game is being made, over the picture: a panel for an error in
// the game, and a toast for news.
#pragma once

#include <SDL.h>

#include "client/draw/stage.h"
#include "client/mirror/connection.h"

// All zero shows nothing.
typedef struct {
    Notice error;
    uint32_t notices; // The connection's count, when last looked at.
    bool is_folded;   // To its heading, so that the scene can be seen.
    bool is_paused;
    char toast[256];
    double toast_until;
    double now;
} Bulletin;

void bulletin_update(Bulletin *bulletin, const Connection *connection, double now); // Each frame.
void bulletin_toast(Bulletin *bulletin, RebriefCause cause);

// Escape folds an open panel. True if it did, and the event is then nobody else's.
bool bulletin_handle(Bulletin *bulletin, const SDL_Event *event);

void bulletin_draw(const Bulletin *bulletin, const StageParts *parts); // Within a StageOverlay.
