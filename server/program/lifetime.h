// A server from its start to its stop: it announces its ports, waits for a signal, and drains.
#pragma once

#include "server/ops/ops.h"

typedef struct {
    ServiceOptions service;
    bool has_http;
    OpsOptions http;           // Its service, parts and log are filled in here.
    uint32_t drain_seconds;    // After SIGTERM. SIGINT, or a second signal, stops it at once.
    bool awaits_players;       // Otherwise it drains only for as long as matches are moving.
    const FleetSecret *secret; // May be NULL, as may the next.
    const char *drain_target;  // The server that is given the matches after SIGTERM.
    bool supervised;           // It never drains, and also stops when standard input is closed.
    bool invites;              // Whether to log how to join.
    AgonesOptions
        fleet; // With port zero it is in none. Its service, hand-over and log are filled in.
} LifetimeOptions;

// Returns once the server has stopped, or has failed to start.
MUST_USE Status lifetime_run(const LifetimeOptions *options, Error *error);
