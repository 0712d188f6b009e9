// A server's part in an Agones fleet, played on a thread of its own: it keeps the sidecar told, and
// retires the server when that is due. conduct.h has the decisions. Any thread may call these.
#pragma once

#include "server/agones/sidecar.h"
#include "server/retirement/retirement.h"

typedef struct Agones Agones;

typedef struct {
    uint16_t port;         // The sidecar's.
    uint32_t idle_seconds; // As for a conduct.
    const char *gateway;   // HOST or HOST:PORT. It outlives this, as do the rest.
    Service *service;
    Handover *handover;
    const Log *log; // May be NULL.
} AgonesOptions;

// The sidecar need not be there yet. The caller owns `*out`, which is NULL on failure.
MUST_USE Status agones_start(const AgonesOptions *options, Agones **out, Error *error);
void agones_stop(Agones *agones); // Before handover_stop. Accepts NULL.

void agones_retire(Agones *agones); // Never waits.

typedef struct {
    bool is_in_fleet;
    Stage stage; // End the program at STAGE_GONE.
    SidecarFigures sidecar;
    RetirementProgress retirement;
} AgonesFigures;

AgonesFigures agones_figures(Agones *agones); // All zero for NULL.
