// What a match, and server/check, need of a game beyond game.h.
#pragma once

#include "server/match/game.h"
#include "server/rules/rules.h"

const RulesSource *game_source(const Game *game);

uint64_t game_rules_hash(const Game *game); // Of the paths and texts of its Lua files.
