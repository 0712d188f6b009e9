// Two servers of two workers each, and many clients, in one process on a virtual clock. A seed
// chooses a storm of faults. A calm follows, in which everything must settle. docs/trials.md
// lists the faults and what is checked. The same options always give the same run.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "shared/base/error.h"

enum { SIMULATION_PEOPLE_MAX = 64 };

typedef struct {
    uint64_t seed;
    uint32_t people;
    uint32_t storm_seconds;
    // NULL for the simulation's own. In any other, presses are not counted and servers are not
    // restarted, since a game may read the store, whose thread keeps no virtual time.
    const char *game;
    FILE *trace; // Gets a line for each fault, and the servers' log. May be NULL.
} SimulationOptions;

SimulationOptions simulation_default_options(void);

typedef enum {
    TALLY_SECONDS,
    TALLY_SCENES,  // Compared with the server's.
    TALLY_FRAMES,  // As a player would see them, searched for missing nodes.
    TALLY_SECRETS, // Nodes that were hidden from a client as it was sent a snapshot.
    TALLY_CUTS,    // Snapshots in which nodes had to wait.
    TALLY_PRESSES,
    TALLY_EVENTS,
    TALLY_PARTITIONS,
    TALLY_RECONNECTS,
    TALLY_RESTORES,
    TALLY_HANDOVERS,
    TALLY_COUNT,
} Tally;

extern const char *const TALLY_NAMES[TALLY_COUNT];

typedef struct {
    uint64_t tallies[TALLY_COUNT];
    uint64_t digest; // Of all that the servers sent.
} SimulationReport;

// False if a promise was broken. The error then names it, and the seed.
MUST_USE bool simulation_run(const SimulationOptions *options, SimulationReport *out, Error *error);
