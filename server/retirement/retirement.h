// Empties a server of a fleet, on a thread of its own: it asks a gateway for a target for each
// match and moves the match there. One that cannot move plays on, and is tried again for as long as
// it lasts. See docs/handover.md.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/handover/handover.h"

typedef struct Retirement Retirement;

typedef struct {
    Service *service; // Of a fleet. It outlives the retirement, as do the next two.
    Handover *handover;
    const Log *log;      // May be NULL.
    const char *gateway; // HOST or HOST:PORT, looked up afresh at each dial. Copied.
    const char *server;  // This GameServer's name. Copied.
} RetirementOptions;

// Checks the form of a gateway's address, for the program's start. It looks nothing up.
MUST_USE Status retirement_check_gateway(const char *gateway, Error *error);

// Never waits. It calls tenancy_close. First label the server, so that the gateway does not name it
// as a target. The caller owns `*out`, which is NULL on failure.
MUST_USE Status retirement_start(const RetirementOptions *options, Retirement **out, Error *error);

// Before handover_stop. It may wait for a name that is being looked up. Accepts NULL.
void retirement_stop(Retirement *retirement);

typedef struct {
    uint32_t stuck;    // Matches that are still here after a try.
    uint64_t moved;    // Since the start...
    uint64_t setbacks; // ...as are these: no gateway, no room, or a move that failed.
    bool is_done;      // No match is left, and their players have had time to follow them.
} RetirementProgress;

RetirementProgress retirement_progress(Retirement *retirement); // From any thread. Never waits.
