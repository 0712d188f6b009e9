// Asking a server for its games and public matches. A client asks in place of a hello, and may then
// ask again or say hello. The answer is a refusal, or the games, the matches and an end.
#pragma once

#include "protocol/message.h"

enum {
    LISTING_GAMES_MAX = 64,
    LISTING_MATCHES_MAX = 128, // Those with a free seat come first.
    LISTING_NAME_BYTES = 64,   // With the terminating zero.
};

typedef struct {
    char name[GAME_NAME_BYTES];
    char title[GAME_TITLE_BYTES];
    uint32_t max_players;
    uint32_t players; // People, in all its matches, private ones included.
    uint32_t matches;
} ListedGame;

typedef struct {
    uint32_t id;
    uint32_t game;    // Its place among the listing's games.
    uint32_t players; // People, without bots.
    uint32_t spectators;
} ListedMatch;

typedef struct {
    char server_name[LISTING_NAME_BYTES];
    uint32_t game_count;
    uint32_t match_count;
    uint32_t matches_left_out; // Public ones past the limit.
    ListedGame games[LISTING_GAMES_MAX];
    ListedMatch matches[LISTING_MATCHES_MAX];
} Listing;

void listing_send_request(Transport *transport, PeerId peer, const Credentials *credentials);
void listing_read_request(Reader *reader, Credentials *out);

void listing_send(Transport *transport, PeerId peer, const Listing *listing);

// Adds a MESSAGE_LISTED_GAME, MESSAGE_LISTED_MATCH or MESSAGE_LIST_END to a listing that began as
// all zero. True once it is whole. Reports through the reader's flag.
bool listing_read(Reader *reader, uint32_t kind, Listing *listing);
