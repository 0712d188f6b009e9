// The matches of a server in a fleet (ServiceOptions.is_in_fleet), as the fleet knows them. A
// match's list value follows from its code, or else its game and id, so checkpoints and moves keep
// it. Any thread may call these, until service_stop begins. None waits for a worker.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/directory/tenants.h"
#include "server/service/service.h"

// Replaces what `*out` holds, oldest match first. Start with one that is all zero, use it again,
// and free it with array_free. False, leaving it empty, when memory runs out.
MUST_USE bool tenancy_list(Service *service, Tenants *out);

// Says which GameServer this is. Tickets for another are refused, as are all until this is called.
void tenancy_name_server(Service *service, const char *name);

// For a server that retires: from now on no match starts here or moves here. Those that it has
// still take newcomers, and players are told nothing.
void tenancy_close(Service *service);
