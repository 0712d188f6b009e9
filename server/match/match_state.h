// What a match is made of, for this folder alone.
#pragma once

#include "server/match/keeper.h"
#include "server/match/match.h"
#include "server/rules/rules.h"
#include "shared/base/array.h"

#define MATCH_TICKS_MAX 4000000000U       // Ticks must never wrap, even with some seconds added.
enum { MATCH_JOINS_MAX = (1 << 30) - 1 }; // Higher ids are spectators' on the wire.

struct MatchWorkspace {
    struct WorldScratch *physics;
    MatchPhaseHook *hook;
    void *hook_context;
};

// A join or a departure that waits for the next tick.
typedef struct {
    PlayerId player;
    bool joins;
    bool is_bot;
    bool connected;
    InputFrame input;
    char name[PLAYER_NAME_BYTES];
} Arrival;

struct Match {
    const Game *game;
    uint64_t seed;
    MatchWorkspace *workspace;
    MatchWorkspace *own_workspace; // The same, or NULL.
    Rules *rules;
    Scene *scene;
    ARRAY(Arrival) arrivals;
    PlayerId last_player;
    uint32_t player_count; // As it will be once the arrivals have happened.
    Keeper *keeper;        // NULL unless it is recoverable.
    Journal journal;
    Status failure;
    Error failure_error;
};

// A match with its rules loaded and an empty scene. The caller owns `*out`, NULL on failure.
MUST_USE Status match_prepare(const Game *game, const MatchOptions *options, Match **out,
                              Error *error);

// Lets in and out those who wait, as a tick begins.
MUST_USE Status match_run_arrivals(Match *match, Error *error);

// Tells the keeper and the journal, if there are any, of a call that has just been made.
void match_note(Match *match, const KeptCall *call);
