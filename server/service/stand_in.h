// An empty game that takes the place of one that is broken from the start, so that its players have
// a match in which to read the error and wait for the fix.
#pragma once

#include "server/match/game.h"

typedef struct {
    char *folder;  // The broken game's.
    Error failure; // Why it does not load.
} StandIn;

// `game` is as for game_load, and must lead to a game.lua. The caller owns both results, which are
// NULL on failure.
MUST_USE Status stand_in_create(const char *game, const Error *failure, StandIn **out,
                                Game **out_game, Error *error);
void stand_in_destroy(StandIn *stand_in); // Accepts NULL.
