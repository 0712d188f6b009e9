// Moves live matches to another worker or server, and takes in those of other servers, on a thread
// of its own. See docs/handover.md. Any thread but a worker's may call these, many at once.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "server/handover/fleet_secret.h"
#include "server/service/service.h"
#include "shared/base/address.h"
#include "shared/base/error.h"
#include "shared/base/log.h"

typedef struct Handover Handover;

typedef struct {
    Service *service;          // Outlives the hand-over, as do the next two.
    struct Store *store;       // The service's. May be NULL.
    const Log *log;            // May be NULL.
    const FleetSecret *secret; // Copied. With NULL, matches move only between workers.
} HandoverOptions;

// Call it straight after service_start, with a secret or without: it takes up the moves that the
// last run left unfinished, and then opens the service. Start that closed, or the players of those
// matches may be told that their seats have gone. The caller owns `*out`, which is NULL on failure.
MUST_USE Status handover_start(const HandoverOptions *options, Handover **out, Error *error);

// Before service_stop, and after every other call. Moves under way get a second. Accepts NULL.
void handover_stop(Handover *handover);

typedef struct {
    bool is_worker;
    uint32_t worker; // Of this server, from 0...
    Address address; // ...or another server's game port, as players can reach it.
} MoveTarget;

// Reads HOST or HOST:PORT. It may block to look up a name.
MUST_USE Status handover_parse_target(const char *text, MoveTarget *out, Error *error);

typedef struct {
    uint32_t match_id;     // What it is called where it now runs.
    double frozen_seconds; // How long it stood still.
} MoveResult;

// Waits for the outcome, which as a rule takes a tenth of a second, and never over 10 seconds.
// STATUS_NOT_FOUND: no such match. STATUS_INVALID: no such worker, no secret, or already moving.
// STATUS_FULL: the target refused. STATUS_SYSTEM: it did not answer, or a disk failed. The match
// then plays on here, unless the message says that it is waiting for the target.
MUST_USE Status handover_move(Handover *handover, uint32_t match_id, MoveTarget target,
                              MoveResult *out, Error *error);

// Starts to move one match to another server, and does not wait. Its outcome is logged and counted.
MUST_USE Status handover_begin(Handover *handover, uint32_t match_id, Address target, Error *error);
bool handover_is_moving(Handover *handover, uint32_t match_id); // To another server.

// Starts to move every match that there is now, and does not wait: watch `moving` below. Each
// failure is logged and counted, and leaves its match playing here. `*count` is how many will go.
MUST_USE Status handover_move_all(Handover *handover, MoveTarget target, uint32_t *count,
                                  Error *error);

typedef struct {
    uint32_t moving;   // At present: waiting their turn, or on their way out...
    uint32_t in_doubt; // ...and, of those, given to a target that has not been heard from since.
    uint64_t sent;     // Since the start: to other servers,
    uint64_t received; // from them,
    uint64_t shifted;  // and between workers.
    uint64_t failed;
    uint64_t strangers; // Connections that did not know the secret.
} HandoverCounters;

HandoverCounters handover_counters(Handover *handover); // Never waits for a move.
