// A match in the form in which it travels: to a checkpoint, another worker or another server. It
// is one msgpack value, which docs/recovery.md lays out.
// server/host/travel.h makes it and takes it in.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/company.h"
#include "protocol/transport.h"
#include "server/directory/match_code.h"
#include "server/match/match.h"
#include "shared/base/writer.h"

enum {
    LUGGAGE_VERSION = 1,
    LUGGAGE_BYTES_MAX = MATCH_ENCODING_BYTES_MAX + (1 << 20),
};

typedef struct {
    PublicKey key;
    uint32_t member; // See protocol/company.h. Zero for one who was still loading.
    bool spectates;
    bool is_connected;
    char name[PLAYER_NAME_BYTES];
} LuggageSeat;

typedef struct {
    uint32_t match_id;
    char game[GAME_NAME_BYTES];
    uint64_t rules; // Of the game that it was playing: see game_rules_hash.
    uint32_t tick;
    MatchCode code;
    bool is_kept; // An operator made it, so it outlasts its last guest.
    bool is_paused;
    uint32_t bots_wanted;
    uint32_t arrivals, spectator_arrivals; // As a Room counts them.
    uint32_t bot_count;
    uint32_t bots[GAME_PLAYERS_MAX];
    uint32_t seat_count;
    LuggageSeat seats[ROSTER_MEMBERS_MAX];
    const uint8_t *state; // From match_encode, borrowed. Of size zero if it has yet to start.
    size_t state_size;
} Luggage;

void luggage_encode(const Luggage *luggage, Writer *writer);

// The bytes may come from anyone. `out->state` points into them, and is not checked here.
MUST_USE Status luggage_decode(const void *bytes, size_t size, Luggage *out, Error *error);
