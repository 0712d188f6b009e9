// Saving and restoring a Playing. Any failure fails the test.
#pragma once

#include "tests/server/match/playing.h"

Writer twins_save(Match *match); // The caller frees its bytes.

// A new match, in a fresh Lua state, from a save of this one. It saves to the very same bytes.
Match *twins_restore(Match *match, const MatchOptions *options);

void twins_swap(Playing *playing); // Goes on in a restored match, which prints to the same place.

// As playing_start, with the text of tests/server/state/random_game.lua.
Playing *twins_start_random_game(uint64_t seed);
