// Where a fleet's matches are and how full, as one gateway believes: the last census, and what the
// gateway has done since. Being wrong costs a player a trip back, since servers check every ticket.
#pragma once

#include "protocol/listing.h"
#include "server/cluster/census.h"
#include "shared/base/array.h"
#include "shared/base/id_map.h"

enum {
    GAZETTEER_SETTLE_SECONDS = 5, // For a player's arrival to show in a census.
    GAZETTEER_CLAIM_SECONDS = 10, // For the first player to reach a match that was placed.
    GAZETTEER_NO_GAME = UINT16_MAX,
};

typedef struct {
    MatchValue value;
    GameServer server; // Not known while it is being placed.
    uint32_t number;   // Zero for a private match.
    uint32_t game;     // Its place among the games, or GAZETTEER_NO_GAME.
    uint32_t players;  // With those who are on their way.
    uint32_t max_players, spectators;
    uint64_t placement; // The tag of the request that is placing it, or zero.
    bool is_running;    // Its server has reported it.
    bool is_new;        // This gateway made it, and no server has reported it yet.
    bool is_closed, is_retiring;
    bool is_doubted;   // It may have moved, filled or ended.
    double placed_at;  // When this gateway was last told its server, other than by a census.
    double touched_at; // When a player was last sent to it, or it was doubted.
} Venue;

// Start from all zero but for the games, which outlive it. Any call that takes a Gazetteer that is
// not const, but for the finds, ends the life of pointers to its venues.
typedef struct {
    const GameInfo *const *games;
    uint32_t game_count;
    ARRAY(Venue) venues;
    IdMap places;
    ARRAY(uint32_t) open; // Places of public matches that may have a free seat.
    Listing listing;      // As of the last census, as are the rest.
    uint32_t servers, free_slots, matches, players;
} Gazetteer;

void gazetteer_free(Gazetteer *gazetteer);

// The game of that name, in any case, or GAZETTEER_NO_GAME.
uint32_t gazetteer_game(const Gazetteer *gazetteer, const char *name);

// Takes up a census that was asked for at `asked_at`. False, changing nothing, without memory.
MUST_USE bool gazetteer_update(Gazetteer *gazetteer, const Census *census, double asked_at);

Venue *gazetteer_find(const Gazetteer *gazetteer, const char *value); // NULL for none.
Venue *gazetteer_find_number(const Gazetteer *gazetteer, uint32_t number);
Venue *gazetteer_add(Gazetteer *gazetteer, const Venue *venue); // Or replaces. NULL without memory.
void gazetteer_forget(Gazetteer *gazetteer, const char *value);

typedef struct {
    uint32_t game; // GAZETTEER_NO_GAME for any.
    bool spectates;
    const char *failed_server; // Empty, or one that has just failed to seat this player.
    bool shuns_server;         // No match there will do.
} VenueWish;

// The fullest public match that suits, or NULL. A player whose ticket failed gets the emptiest, on
// another server if possible: other gateways are filling the fullest too.
Venue *gazetteer_choose(Gazetteer *gazetteer, const VenueWish *wish);
