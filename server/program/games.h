// The games that a command line names, or all the bundled ones.
#pragma once

#include "server/match/game.h"
#include "server/service/stand_in.h"
#include "shared/base/arguments.h"

// Start from all zero but for `may_be_broken`.
typedef struct {
    Game *games[OPERANDS_MAX];
    StandIn *stand_ins[OPERANDS_MAX];
    uint32_t count;
    bool may_be_broken; // A game that does not load then gets a stand-in.
} Games;

MUST_USE Status games_load(const Arguments *arguments, Games *games, Error *error);
void games_free(Games *games); // After a failure too.
