// Many real clients, which fill matches and play them. It reads no clock: `now` is in seconds.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/link/impairment.h"
#include "shared/base/address.h"
#include "shared/base/error.h"

enum { FLEET_CLIENTS_MAX = 20000 };

typedef struct Fleet Fleet;

typedef struct {
    Address server;
    const char *game; // Outlives the fleet. NULL lets the server choose.
    uint32_t matches;
    uint32_t players; // In each match.
    Impairment impairment;
    const char *password; // Outlives the fleet, or is NULL.
    bool reconnects;      // If not, a client that loses its connection is dropped.
} FleetOptions;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status fleet_create(const FleetOptions *options, Fleet **out, Error *error);
void fleet_destroy(Fleet *fleet); // Accepts NULL.

// Joins, reads, steers and sends. Call it every few milliseconds.
void fleet_advance(Fleet *fleet, double now);

// Every client says goodbye. Go on advancing while fleet_is_leaving.
void fleet_leave(Fleet *fleet);
bool fleet_is_leaving(const Fleet *fleet);

typedef struct {
    uint32_t joined;  // Have played, whatever became of them.
    uint32_t refused; // Failed to join.
    uint32_t dropped; // Lost their match after joining.
    Error first_failure;
} FleetProgress;

const FleetProgress *fleet_progress(const Fleet *fleet);

// Rates are means per client since fleet_start_measuring, and zero without it.
typedef struct {
    double seconds;
    uint64_t checksums, mismatches, reconnects; // Over the whole run.
    double snapshots_per_second;
    double down_bytes_per_second, up_bytes_per_second; // UDP payload.
    double rtt_ms_p99;
    double snapshot_gap_ms_p99;
} FleetResult;

void fleet_start_measuring(Fleet *fleet, double now);
FleetResult fleet_result(const Fleet *fleet, double now); // Before fleet_leave.
