// A game that does what a script says, for fuzzing. A script is lines of Lua, each of which is one
// step: see strings.lua. By printing a word, a step asks something of the world outside the match.
#pragma once

#include "server/match/match.h"
#include "tests/support/scratch.h"

enum { PUPPET_SCRIPT_BYTES_MAX = 8192 };

// The folder of the game, named "puppet", is made on first use and removed at exit. NULL if the
// script is not Lua. The caller owns the game.
Game *puppet_load(const char *script, size_t size);
Game *puppet_load_tour(void); // With tour.txt, which touches a little of everything.

// Each is a bit of `requests`. The first three are left to the caller.
typedef enum {
    PUPPET_DONE, // The script has run out, and starts again.
    PUPPET_RESTORE,
    PUPPET_RELOAD,
    PUPPET_JOIN,
    PUPPET_BOT,
    PUPPET_LEAVE,
    PUPPET_ABSENT,
    PUPPET_TAP,
    PUPPET_INSPECT,
    PUPPET_REQUEST_COUNT,
} PuppetRequest;

typedef struct {
    Match *match;
    uint32_t requests; // Of the last tick.
} Puppet;

MatchOptions puppet_options(Puppet *puppet);         // For a match that is to be this puppet's.
void puppet_start(Puppet *puppet, const Game *game); // With a person and a bot about to join.

// Gives input, runs a tick, and then does as it asked. False if the match has failed.
bool puppet_tick(Puppet *puppet);

static inline bool puppet_asks(const Puppet *puppet, PuppetRequest request) {
    return puppet->requests >> request & 1;
}
