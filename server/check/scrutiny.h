// A match that ends on the very tick in which its rules do what a save would lose, with the line
// that did it. It is saved before each tick and audited after, so this is for a game being made.
#pragma once

#include "server/match/match.h"
#include "server/rules/rules.h"

// It must not move while its match lasts, and holds nothing to free.
typedef struct {
    const Game *game;
    uint64_t seed;
    RulesObserver observer;
} Scrutiny;

// In place of match_create and match_tick. After a failure the match is fit only to be destroyed.
MUST_USE Status scrutiny_start(Scrutiny *scrutiny, const Game *game, const MatchOptions *options,
                               Match **out, Error *error);
MUST_USE Status scrutiny_tick(Scrutiny *scrutiny, Match *match, Error *error);
