// What the client shows of the other people in a match: chat, the list of players, a spectator's
// controls, and a banner while the connection is being mended. It reads no clock. Each frame:
//
//     while (SDL_PollEvent(&event))
//         if (!social_handle(social, &event) && !ui_handle(ui, &event) &&
//             !social_handle_spare(social, &event)) controls_handle(controls, &event);
//     social_update(social, now);
//     stage_draw(stage, &picture); // Its StageOverlay calls social_draw.
#pragma once

#include <SDL.h>

#include "client/draw/stage.h"
#include "client/mirror/connection.h"
#include "client/panel/form.h"

typedef struct Social Social;

// The connection knows its game. Both must outlive the result, which is NULL when memory runs out.
Social *social_create(Connection *connection, Stage *stage);
void social_destroy(Social *social); // Accepts NULL.

void social_set_game(Social *social, const GameInfo *game); // When its controls have changed.

// Each takes any event, and is true if it was meant for this and so for nobody else. The release of
// a key or a button never is. The first comes before the game's widgets, the second after them.
bool social_handle(Social *social, const SDL_Event *event);
bool social_handle_spare(Social *social, const SDL_Event *event);

void social_update(Social *social, double now); // In seconds. Aims a roaming spectator's stage.
void social_draw(Social *social, const StageParts *parts);

bool social_is_typing(const Social *social);      // Whether SDL's text input should be on.
bool social_wants_to_leave(const Social *social); // The player chose that in the list.
const Form *social_form(const Social *social);    // What the last picture offered.
