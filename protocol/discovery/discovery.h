// The two datagrams by which a client finds servers: docs/discovery.md. They travel outside any
// connection, so a reply is a stranger's claim; only joining proves a server's key.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/transport.h"
#include "shared/base/error.h"
#include "shared/content/game_info.h"

enum {
    DISCOVERY_QUERY_BYTES = 1000, // Padded, since no reply may be larger than its query.
    DISCOVERY_NAME_BYTES = 64,    // Counts the terminating zero.
    DISCOVERY_GAMES_MAX = 16,
};

typedef struct {
    char name[GAME_NAME_BYTES];
    char title[DISCOVERY_NAME_BYTES];
    uint32_t players, matches;
} AdvertGame;

// What a server says of itself.
typedef struct {
    uint32_t version; // Of the protocol.
    char name[DISCOVERY_NAME_BYTES];
    PublicKey key;
    uint16_t port;             // Its first worker's. Servers that share a key differ in this.
    uint32_t players, matches; // Over all its games. Players are people.
    bool takes_password, takes_pass;
    uint32_t game_total; // How many it hosts...
    uint32_t game_count; // ...and how many are listed here.
    AdvertGame games[DISCOVERY_GAMES_MAX];
} Advert;

// The reply carries `token` back.
void discovery_encode_query(uint64_t token, uint8_t out[DISCOVERY_QUERY_BYTES]);

// For LinkOptions.answer_query. Writes at most `size` bytes, leaving out the games that do not fit,
// and returns how many. Zero if `query` is not one, or is too short for any answer.
size_t discovery_answer(const Advert *advert, const uint8_t *query, size_t size, uint8_t *reply);

// Names and titles come out clean.
MUST_USE bool discovery_decode_reply(const uint8_t *reply, size_t size, uint64_t *token,
                                     Advert *out);
