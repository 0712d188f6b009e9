// What a lobby does for a game that is being made, on that lobby's thread: it swaps new files in
// under running matches, and tells their clients of errors. `game` is a place in the directory's
// list of games.
#pragma once

#include "server/host/edition.h"
#include "server/host/lobby.h"

#define WORKSHOP_PAUSED_TEXT "Paused while the host mends the game."

// Every match of that game goes on with `edition`, and new ones start with it. A match that cannot
// keeps what it has, and its clients are told why. It holds the edition for as long as it needs.
MUST_USE Status workshop_reload(Lobby *lobby, uint32_t game, Edition *edition, double now,
                                Error *error);

// The game's files cannot be loaded. Clients are told so until the next reload. With
// `is_stand_in`, they never could be: its matches wait, and start afresh on that reload.
MUST_USE Status workshop_report(Lobby *lobby, uint32_t game, const Error *failure, bool is_stand_in,
                                Error *error);
