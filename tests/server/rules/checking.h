// Rules that check themselves, with `is(a, b)`, `near(a, b, margin)` and `fails(text, f, ...)`.
#pragma once

#include "tests/server/match/playing.h"

// Starts the rules with those helpers, the categories "ship" and "coin", and the stick "move".
Playing *checking_start(const char *rules);

// Also joins a bot and plays until they print "done", which they must within 20 seconds.
void checking_play(const char *rules);
