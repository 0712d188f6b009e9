// Carrying a match over to its game's changed files, and past an error in its rules.
//
// In each function `options` are as for match_create, `game` must outlive the new match, the caller
// owns `*out`, which is NULL on failure, and `old` stays as it was. Players keep their ids, and
// joins, departures and input that wait are carried over. The new match has a scene of its own.
#pragma once

#include "server/match/match.h"

// Goes on from `old` with another load of its game, keeping the tick, the state and the nodes' ids.
// What was made from a changed file follows it (docs/reloading.md); game.engine_reloaded() runs.
//
// If `old` is `recoverable` and has failed, this goes on from just before the tick that failed, or
// starts afresh if it was game.start() that failed.
//
// `*must_restart` tells two kinds of failure apart. True: this state cannot go on with these files,
// as when it holds a function or the tick rate has changed, but match_restart may work. False: the
// new rules are at fault, or memory ran out.
MUST_USE Status match_reload(Match *old, const Game *game, const MatchOptions *options, Match **out,
                             bool *must_restart, Error *error);

// A new match at tick 0, which the players of `old`, failed or not, join on its first tick.
// STATUS_FULL if `game` has too few seats for them. With `recoverable`, the new match may
// have failed in game.start(), here as in match_reload: ask match_failure.
MUST_USE Status match_restart(Match *old, const Game *game, const MatchOptions *options,
                              Match **out, Error *error);

// The error that stopped the match, or NULL.
const Error *match_failure(const Match *match);

// The match itself, or if it has failed, the match as it was just before the failing tick: to read,
// edit or save, but not to tick. `match` owns it. NULL if there is none.
Match *match_last_sound(Match *match);

// Call this after changing a match other than through match.h, as an inspector does, so that going
// back from a later error does not lose the change.
void match_note_edit(Match *match);
