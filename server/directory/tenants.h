// The directory's matches as a fleet knows them.
#pragma once

#include "server/directory/directory.h"
#include "shared/base/array.h"

enum { TENANCY_VALUE_BYTES = 128 }; // With the terminating zero.

typedef struct {
    char value[TENANCY_VALUE_BYTES];
    uint32_t match_id; // A public match's number in the fleet.
    const char *game;  // Its name, which lasts as long as the service.
    uint32_t players;  // People: those who are loading or absent too, but no bots.
    uint32_t max_players;
    uint32_t spectators;
    bool is_private;
    bool is_frozen; // It is arriving or leaving, and takes nobody new.
} Tenant;

typedef ARRAY(Tenant) Tenants;

// Replaces what `*out` holds, oldest match first. False, leaving it empty, when memory runs out.
MUST_USE bool tenants_list(Directory *directory, const KeyPair *fleet, double now, Tenants *out);
