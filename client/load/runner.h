// Runs a trial with real threads, the clock and signals, and shows its progress on a terminal.
#pragma once

#include "client/load/fleet.h"
#include "client/load/trial.h"

// `trial` has been started, and is done afterwards, if only by SIGINT or SIGTERM. A test that goes
// badly is an outcome: this fails only if it cannot start.
MUST_USE Status runner_run(Trial *trial, const FleetOptions *options, Error *error);
