// Where a spectator looks: through a player's camera, or wherever they roam.
#pragma once

#include "client/draw/viewport.h"
#include "protocol/company.h"

// All zero follows the first player.
typedef struct {
    uint32_t followed; // Zero while roaming, or if there is nobody.
    bool roams;
    Shot shot;     // While roaming.
    uint32_t held; // A bit for each key or button that moves the view.
    Vec2 stick;
    bool drags;
} Spectator;

void spectator_follow(Spectator *spectator, uint32_t player);
void spectator_follow_next(Spectator *spectator, const MemberList *members, bool forwards);

// `viewport` is that of the last picture. True if the event was one of a spectator's controls.
bool spectator_handle(Spectator *spectator, const SDL_Event *event, const MemberList *members,
                      const Viewport *viewport, float pixels_per_point);

// Moves on by `seconds`, and gives what to ask the server for.
Watch spectator_advance(Spectator *spectator, const MemberList *members, const Viewport *viewport,
                        float seconds);
