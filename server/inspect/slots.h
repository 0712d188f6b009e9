// The inspector's saves: FOLDER/saves/GAME/slot-N.save, where a NULL folder is the user's state
// folder. They are ordinary saves, which `juggler-server run` can load too.
#pragma once

#include "server/match/match.h"

uint32_t slots_in_use(const char *folder, const Game *game); // Bit n stands for slot n.

// Both refuse a slot that is not from 1 to INSPECT_SLOTS. A failure leaves the old save as it was.
MUST_USE Status slots_save(const char *folder, uint32_t slot, Match *match, Error *error);
// The caller owns `*out`, which is NULL on failure.
MUST_USE Status slots_load(const char *folder, uint32_t slot, const Game *game,
                           const MatchOptions *options, Match **out, Error *error);
