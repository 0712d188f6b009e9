// A spectator and a player who are sent a match without loss, and must find every snapshot sound.
#pragma once

#include "server/match/match.h"
#include "server/replicate/replicator.h"

typedef struct Gazers Gazers;

Gazers *gazers_create(Match *match);
void gazers_destroy(Gazers *gazers); // Before the match.

Replicator *gazers_replicator(const Gazers *gazers);
void gazers_look(Gazers *gazers); // After any tick.
