// Makes a recording's calls again, on a match restored from its checkpoint, and compares hashes.
#pragma once

#include "server/match/match.h"
#include "shared/recording/recording.h"

typedef struct {
    uint32_t takes;         // Replayed...
    uint32_t skipped;       // ...and not, for want of their rules or of a checkpoint.
    uint32_t without_rules; // Those of the skipped whose rules were not given.
    uint64_t ticks;
    uint64_t hashes;  // That were compared, and agreed.
    uint32_t tick;    // Where the last take stopped.
    uint64_t hash;    // The last that was compared.
    bool has_failure; // An error in the rules was recorded, and happened again at the same place.
    Error failure;
} ReplayReport;

// Replays each take with whichever of `games` has its rules. It is an error if none has any take's,
// if the simulation's version differs, or if the replay strays from the recording.
MUST_USE Status replay_verify(const Recording *recording, const Game *const *games,
                              uint32_t game_count, ReplayReport *out, Error *error);
