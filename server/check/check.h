// Looks for every problem in a game: in each of its files, and in matches that bots play.
#pragma once

#include "server/check/findings.h"
#include "server/match/game.h"

enum { CHECK_SECONDS = 60 };

typedef struct {
    uint32_t ticks; // Over all matches. Zero for CHECK_SECONDS of the game's time.
    uint32_t bots;  // The most at once. Zero, or too many, for every seat.
    uint64_t seed;
} CheckOptions;

// All zero is empty. findings_free frees its two lists.
typedef struct {
    Findings findings;
    Findings warnings; // Of what the engine leaves out. They do not fail a check.
    uint32_t files;    // Lua files, maps and images.
    uint32_t ticks;
    uint32_t restores;
} CheckResult;

// Whatever goes wrong is a finding, even that there is no such game.
void check_game(const char *folder_or_name, const CheckOptions *options, CheckResult *result);

// Its second half, in rehearsal.c.
void check_play(const Game *game, const CheckOptions *options, CheckResult *result);
