// This server's GameServer, as one line of the sidecar's watch stream shows it.
#pragma once

#include <stddef.h>

#include "server/cluster/membership.h"
#include "shared/base/array.h"

typedef enum {
    SIGHTING_STARTING, // Any state before RequestReady.
    SIGHTING_READY,    // Or RequestReady, or Reserved.
    SIGHTING_ALLOCATED,
    SIGHTING_ENDING, // Shutdown, Unhealthy or Error, or it is being deleted.
} SightingState;

// All zero is empty.
typedef struct {
    char name[MEMBERSHIP_SERVER_NAME_BYTES];
    SightingState state;
    bool is_retired; // By the label that Agones or an operator sets.
    bool is_shut;    // By the label that the server sets itself.
    bool is_named;   // It has MEMBERSHIP_NAME_LABEL.
    uint64_t seats_hash;
    uint32_t capacity;        // Zero if it has no list of matches.
    ARRAY(MatchValue) values; // Without any that is too long to be ours.
} Sighting;

// `*out` is empty on failure.
MUST_USE Status sighting_decode(const char *line, size_t size, Sighting *out, Error *error);
void sighting_free(Sighting *sighting); // Leaves it empty.

uint64_t sighting_hash_seats(const char *annotation); // As `seats_hash` would be.
