// The decisions of a retirement: which match to ask a gateway about, when to move it, and when to
// try again. It reads no clock or socket, and reaches its server through an Evacuator.
#pragma once

#include "server/retirement/vacancy.h"
#include "server/service/tenancy.h"

enum {
    EVACUATION_ACTIVE_MAX = 8,        // Asked about or moving, since a place is not kept for long.
    EVACUATION_PAUSE_SECONDS_MAX = 4, // Between questions, while there is no room or no gateway.
    EVACUATION_RETRY_SECONDS_MAX = 256, // Between moves of a match that keeps failing to move.
    EVACUATION_LINGER_SECONDS = 2,      // After the last match, for redirects that were lost.
};

typedef struct Evacuator Evacuator;

// An implementation's struct starts with an Evacuator.
struct Evacuator {
    const struct EvacuatorMethods {
        // Gives where a gateway is, and a transport that lasts until the next call.
        Status (*find_gateway)(Evacuator *, Transport **transport, Address *address, Error *);
        bool (*list)(Evacuator *, Tenants *out);
        Status (*begin_move)(Evacuator *, uint32_t match_id, Address target, Error *);
        bool (*is_moving)(Evacuator *, uint32_t match_id);
    } * methods;

    const Log *log; // May be NULL.
    KeyPair keys;   // The fleet's.
    char server[VACANCY_SERVER_BYTES];
};

typedef struct Evacuation Evacuation;

Evacuation *evacuation_create(Evacuator *evacuator); // NULL when memory runs out.
void evacuation_destroy(Evacuation *evacuation);     // Accepts NULL.

void evacuation_advance(Evacuation *evacuation, double now); // It drives the transport too.

typedef struct {
    uint32_t stuck;
    uint64_t setbacks;
    bool is_busy; // An answer or the end of a move is due at any moment.
    bool is_done;
} EvacuationCounts;

EvacuationCounts evacuation_counts(const Evacuation *evacuation); // As of the last advance.
