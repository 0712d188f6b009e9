// How a match leaves a lobby and enters another. All of it is for the lobby's own thread: see
// errands.h. An id that the lobby lacks gives STATUS_NOT_FOUND, or false.
//
// A frozen match never ticks, is never checkpointed, takes nobody new and does not end by itself.
// Its clients stay, and see it paused.
#pragma once

#include "server/directory/luggage.h"
#include "server/host/lobby.h"

enum { TRAVEL_FORWARD_SECONDS = 600 }; // How long latecomers are told where their match went.

// Appends the match's luggage to `writer`, and changes nothing.
MUST_USE Status travel_pack(Lobby *lobby, uint32_t match_id, Writer *writer, Error *error);

// Packs it and freezes it. A failure, as for one that is frozen already, changes nothing.
MUST_USE Status travel_freeze(Lobby *lobby, uint32_t match_id, Writer *writer, Error *error);

bool travel_thaw(Lobby *lobby, uint32_t match_id, double now); // It goes on, here.
bool travel_is_frozen(const Lobby *lobby, uint32_t match_id);

// Fills in up to `capacity` ids of the lobby's matches, and gives how many it has in all.
uint32_t travel_list(const Lobby *lobby, uint32_t *ids, uint32_t capacity);

typedef enum {
    // From another server. It needs room, on a server that is not draining. An id or a code
    // that is taken here is exchanged for another.
    ARRIVAL_FROM_SERVER,
    // From another worker of this server, where it is frozen. It keeps its id, and from now on the
    // directory leads here. Release it there next, with `is_local`.
    ARRIVAL_FROM_WORKER,
    // From a checkpoint. No limit keeps it out.
    ARRIVAL_FROM_STORE,
} ArrivalKind;

typedef struct {
    ArrivalKind kind;
    bool is_frozen;    // Until travel_thaw or travel_discard.
    uint32_t match_id; // The id to ask for, or zero for that in the luggage.
    // Once it is not frozen, it still waits up to this long for those who were connected, so that
    // the rules never see them go. Whoever is not back by then is absent, with the usual grace.
    double wait_seconds;
} Adoption;

// Its seats wait for their keys, and other rules than it was packed with migrate it. `*match_id` is
// its id here. A failure changes nothing.
MUST_USE Status travel_adopt(Lobby *lobby, const void *bytes, size_t size, const Adoption *adoption,
                             double now, uint32_t *match_id, Error *error);

typedef struct {
    Redirect redirect;
    bool is_local; // To another worker, so its checkpoint stays, and the directory does the rest.
} Departure;

// The match now runs elsewhere. Its clients are redirected, as are those with a seat in it who
// come within TRAVEL_FORWARD_SECONDS, and its checkpoints are removed.
bool travel_release(Lobby *lobby, uint32_t match_id, const Departure *departure, double now);

// Forgets an adopted match that is not to run here after all. Its checkpoints are left alone.
bool travel_discard(Lobby *lobby, uint32_t match_id);
