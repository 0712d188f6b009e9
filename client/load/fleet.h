// One thread's real clients, which fill matches and play them. A match that its rules finish is
// replaced by a new one. It reads no clock: `now` is in seconds.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/load/tally.h"
#include "protocol/link/impairment.h"
#include "shared/base/address.h"
#include "shared/base/error.h"

enum { FLEET_CLIENTS_MAX = 20000 };

typedef struct Fleet Fleet;

// These describe the whole test, of which each fleet plays a share.
typedef struct {
    Address server;
    const char *game;     // Outlives the fleet. NULL lets the server choose.
    uint32_t matches;     // The most that will be wanted.
    uint32_t players;     // In each match.
    uint32_t fleets;      // No more than `matches`, which are dealt to them in turn.
    double churn;         // Clients a second that leave, each to be replaced by a new one.
    uint32_t check_every; // Above 1, only one client in so many keeps the scene, and taps.
    Impairment impairment;
    const char *password; // Outlives the fleet, or is NULL.
    bool reconnects;      // If not, a client that loses its connection is dropped.
} FleetOptions;

Fleet *fleet_create(const FleetOptions *options, uint32_t number); // NULL when memory runs out.
void fleet_destroy(Fleet *fleet);                                  // Accepts NULL.

// Lets its share of the test's first `clients` join. The number starts at zero. When it falls,
// which it does to a whole number of matches, the rest leave and every refusal is forgotten.
void fleet_want(Fleet *fleet, uint32_t clients);

// Joins, reads, steers and sends. Call it every few milliseconds.
void fleet_advance(Fleet *fleet, double now);

// Every client says goodbye. Go on advancing while fleet_is_leaving.
void fleet_leave(Fleet *fleet);
bool fleet_is_leaving(const Fleet *fleet);

// What has happened since the caller last emptied it. Its figures of traffic are brought up to
// date by fleet_account, which also counts overdue snapshots if `closes` a measurement.
Tally *fleet_tally(Fleet *fleet);
void fleet_account(Fleet *fleet, bool closes);

const char *fleet_failure(const Fleet *fleet); // Why its first client failed, or empty.
