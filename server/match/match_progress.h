// A match's dealings with what outlasts it: players' saved data and tables of high scores. What is
// stored comes in as news, which is an input like any other, and what the rules store goes out as
// posts. With no news, everyone is new and the tables start empty. server/progress carries both.
#pragma once

#include "server/match/match.h"
#include "server/rules/passbook.h"

enum { MATCH_PEOPLE_MAX = 5 * GAME_PLAYERS_MAX };

// Takes one value from a passbook_write_ function, between ticks. The bytes may come from anyone.
// False, changing nothing, if they are no news to this match.
bool match_tell(Match *match, const void *bytes, size_t size);

// To read, and to take posts from. NULL if the game declares neither progress nor scores.
Passbook *match_passbook(Match *match);

// Fills in the people who are in the match or wait to join it, and counts them.
uint32_t match_list_people(const Match *match, uint32_t players[MATCH_PEOPLE_MAX]);

bool match_has_bot(const Match *match, uint32_t player); // In it, or waiting to join, and staying.

// Runs game.engine_migrate(), if there is one. Call it straight after match_restore when the rules
// are not those that the match was saved with. After a failure, destroy the match.
MUST_USE Status match_migrate(Match *match, Error *error);
