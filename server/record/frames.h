// Writes the frames of one take from a replicator's ledger: every node, with who may see it.
#pragma once

#include "server/record/batch.h"
#include "server/replicate/ledger.h"
#include "shared/content/game_info.h"
#include "shared/node/event.h"

typedef struct {
    uint32_t node; // The id of the slot's node if it was last told as not public, or else zero.
    uint64_t players;
} ToldAudience;

// All zero is one that has written nothing.
typedef struct {
    uint32_t number; // Of the last frame.
    uint32_t tick;
    uint32_t player_count;
    struct {
        uint32_t id, hud;
    } players[GAME_PLAYERS_MAX];
    ARRAY(ToldAudience) told; // By the ledger's slot.
    uint32_t hidden_id;       // The highest of any node that has been told as not public.
    Batch events, audiences;
    Writer entries, snapshot; // Kept only to be used again.
} Frames;

void frames_free(Frames *frames); // Leaves it all zero.

void frames_add_event(Frames *frames, const Event *event,
                      uint32_t audience); // For the next change.

// Each writes one value, and fails `out` if memory runs out. Write a keyframe of the first capture,
// and a change of every later one, which a keyframe may follow.
void frames_write_change(Frames *frames, const Ledger *ledger, Writer *out);
void frames_write_key(Frames *frames, const Ledger *ledger, Writer *out);
