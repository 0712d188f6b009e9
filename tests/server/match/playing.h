// A match made from a string of Lua, for the tests of any folder: link the target match_helpers.
// The game has the textures "ship" (64 x 32), "sky" (960 x 540) and "coin1" to "coin3" (28 x 28),
// which are the atlas "coins". Rules that load a map also get those of the folder "maps". Any
// failure fails the test, but for the one that playing_failure looks for.
#pragma once

#include "server/match/match.h"
#include "tests/support/scratch.h"

typedef struct {
    ScratchPath folder;
    Game *game;
    Match *match;
    char printed[16384]; // Each line that the rules have printed, with its newline.
} Playing;

ScratchPath playing_write_game(const char *rules); // The folder alone; scratch_destroy removes it.

Playing *playing_start(const char *rules); // With seed 1.
Playing *playing_start_seeded(const char *rules, uint64_t seed);
void playing_end(Playing *playing);

uint32_t playing_join(Playing *playing, const char *name, bool is_bot);
void playing_advance(Playing *playing, uint32_t ticks);
uint64_t playing_hash(Playing *playing);

// Loads the rules, joins a person and a bot, runs `ticks` and takes the hash. One of those steps
// must fail, and this gives its error.
Error playing_failure(const char *rules, uint32_t ticks);
