// A thread for each fleet. The threads share nothing, and each keeps account of its own delays, so
// that a slow tester is not taken for a slow server. One other thread makes all these calls.
#pragma once

#include "client/load/fleet.h"

enum { CREW_THREADS_MAX = 64 };

typedef struct Crew Crew;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status crew_create(const FleetOptions *options, Crew **out, Error *error);
void crew_destroy(Crew *crew); // Says goodbye, which takes up to a second. Accepts NULL.

void crew_want(Crew *crew, uint32_t clients); // As fleet_want.

// Adds to `tally` all that has happened since the last call; `closes` is as in fleet_account. An
// empty `failure` is given the reason why a client failed, if one has.
void crew_collect(Crew *crew, bool closes, Tally *tally, Error *failure);
