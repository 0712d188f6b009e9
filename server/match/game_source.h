// What a match needs of its game, beyond game.h. Private to this folder.
#pragma once

#include "server/match/game.h"
#include "server/rules/rules.h"

const RulesSource *game_source(const Game *game);
