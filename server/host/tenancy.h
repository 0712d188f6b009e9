// The matches of a server in a fleet (ServiceOptions.is_in_fleet), as the fleet knows them. A
// match's list value follows from its code, or else its game and id, so checkpoints and moves keep
// it. Any thread may call these, until service_stop begins. None waits for a worker.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/host/service.h"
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

// Replaces what `*out` holds, oldest match first. Start with one that is all zero, use it again,
// and free it with array_free. False, leaving it empty, when memory runs out.
MUST_USE bool tenancy_list(Service *service, Tenants *out);

// Says which GameServer this is. Tickets for another are refused, as are all until this is called.
void tenancy_name_server(Service *service, const char *name);

// For a server that retires: from now on no match starts here or moves here. Those that it has
// still take newcomers, and players are told nothing.
void tenancy_close(Service *service);
