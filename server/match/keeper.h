// What lets a `recoverable` match go back to just before a tick that failed, for this folder alone.
// Encoding before every tick would cost several times the tick, so the keeper encodes once a
// second, notes each call since, and makes those calls again on a copy when a tick fails.
#pragma once

#include "server/match/journal.h"

typedef struct Keeper Keeper;

Keeper *keeper_create(void);         // NULL when memory runs out.
void keeper_destroy(Keeper *keeper); // Accepts NULL.

// `match` is the keeper's own.
void keeper_before_tick(Keeper *keeper, Match *match);
void keeper_after_tick(Keeper *keeper, Match *match);
void keeper_note(Keeper *keeper, Match *match, const KeptCall *call); // Once it has been made.
void keeper_note_edit(Keeper *keeper);

// After a failed tick: the match as it was before, with all that was asked of it since. The keeper
// owns it. NULL, with the reason, if there is none.
Match *keeper_survivor(const Keeper *keeper, Error *error);
