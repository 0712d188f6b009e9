// One load test from start to end: join, settle, measure, leave.
#pragma once

#include "client/load/fleet.h"
#include "shared/base/log.h"

typedef struct {
    FleetOptions fleet;
    double settle_seconds; // From the last join to the start of measuring.
    double seconds;
    const Log *log; // Is told when measuring starts and ends.
} TrialOptions;

typedef struct {
    FleetProgress progress;
    FleetResult result;
    bool interrupted; // By SIGINT or SIGTERM. The result is of the time until then.
} TrialOutcome;

// It ends early once a client has failed to join, or all have been dropped. Those are outcomes:
// it fails only if it cannot start.
MUST_USE Status trial_run(const TrialOptions *options, TrialOutcome *out, Error *error);
