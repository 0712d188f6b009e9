// A server's matches and its disk, as the two ends of a move see them. holdings.h is the real one,
// and the tests have one that can be killed at any moment.
#pragma once

#include "server/handover/deed.h"
#include "server/handover/fleet_secret.h"
#include "server/match/game.h"
#include "shared/base/log.h"

typedef struct {
    char game[GAME_NAME_BYTES];
    uint64_t rules;
} Cargo;

// What happens to the checkpoints of a deed's match, in the same transaction as the deed.
typedef enum { CHECKPOINTS_STAY, CHECKPOINTS_GO, CHECKPOINT_IS_MADE } CheckpointChange;

typedef struct Estate Estate;

// An implementation's struct starts with an Estate.
struct Estate {
    const struct EstateMethods {
        Status (*describe)(Estate *, uint32_t match_id, Cargo *out, Error *);
        Status (*has_room)(Estate *, const Cargo *, Error *);
        Status (*freeze)(Estate *, uint32_t match_id, Writer *luggage, Error *);

        // Makes a frozen match, and sets `*match_id`. If that is not zero already, the match has
        // been promised a place under that id, and no limit keeps it out.
        Status (*hold)(Estate *, const void *luggage, size_t size, uint32_t *match_id, Error *);

        // The ways out of being frozen. Each does nothing to a match that has gone.
        void (*thaw)(Estate *, uint32_t match_id);
        void (*discard)(Estate *, uint32_t match_id);
        void (*release)(Estate *, uint32_t match_id, Address target, const PublicKey *key);

        uint32_t (*worker_of)(Estate *, uint32_t match_id); // Zero for one that has gone.

        // The outcome comes later, and once, to sender_written or receiver_written. After a
        // failure, the next start may still find the whole change.
        void (*write)(Estate *, const Deed *, CheckpointChange);
        void (*erase)(Estate *, const MoveId *); // Sooner or later.
    } * methods;

    const Log *log;            // May be NULL.
    const FleetSecret *secret; // NULL keeps it from speaking to any other server.
    KeyPair keys;
    uint64_t instance; // Random, so that a server knows its own voice.
    bool is_durable;   // What it writes outlasts it.
};
