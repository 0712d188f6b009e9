// Has bots play a game for round after round, and weighs the match as each round ends.
//
// A round ends when `state.round` changes or, in a game that has none, after SOAK_ROUND_SECONDS.
// Then one bot gives its seat to a new one. Each is sent snapshots, as a person would be.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"

enum { SOAK_BOTS = 4, SOAK_ROUND_SECONDS = 10, SOAK_LONGEST_ROUND_SECONDS = 1200, SOAK_FEW = 5 };

typedef enum {
    WEIGHT_NODES,
    WEIGHT_LUA, // Bytes, after a full collection.
    WEIGHT_SCENE,
    WEIGHT_REST, // All else on the heap: the replicator, actions, declarations, scratch memory.
    WEIGHT_COUNT,
} Weight;

extern const char *const WEIGHT_NAMES[WEIGHT_COUNT];

typedef struct {
    size_t least, most;
} Span;

typedef struct {
    uint32_t rounds, ticks, players;
    // Over the first and the last SOAK_FEW rounds, or each half if there were too few for that.
    Span first[WEIGHT_COUNT], last[WEIGHT_COUNT];
} Soak;

// Plays `rounds` rounds, at least 2, but begins none after the second once `ticks` have run. Fails
// if the rules do, or finish the match, or never end a round.
MUST_USE Status soak_run(const char *game, uint32_t rounds, uint32_t ticks, Soak *out,
                         Error *error);

// Whether even the lightest of the last rounds outweighs the heaviest of the first, by more than
// rounds differ by chance. With fewer than twice SOAK_FEW rounds, only gross growth counts.
bool soak_has_grown(const Soak *soak, Weight weight);
