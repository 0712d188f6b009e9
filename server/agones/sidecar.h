// The line to the Agones sidecar on this machine: it carries a conduct's chores and pings there,
// and the watch stream back. It outlasts a sidecar that is late, restarts or fails. For one thread.
#pragma once

#include "server/agones/conduct.h"

typedef struct Sidecar Sidecar;

typedef struct {
    uint16_t port;
    Conduct *conduct; // Outlives this, as do the next two.
    Service *service; // Is told the GameServer's name.
    const Log *log;   // May be NULL.
} SidecarOptions;

// Sends nothing yet. The caller owns `*out`, which is NULL on failure.
MUST_USE Status sidecar_create(const SidecarOptions *options, Sidecar **out, Error *error);
void sidecar_destroy(Sidecar *sidecar); // Accepts NULL.

// Sends what is due, and waits at most `wait_ms` for what comes back.
void sidecar_run(Sidecar *sidecar, double now, uint32_t wait_ms);
void sidecar_wake(Sidecar *sidecar); // From any thread.

typedef struct {
    bool is_watching;
    bool is_writing; // A chore awaits its reply.
    uint64_t pings;  // That were answered.
    uint64_t errors;
} SidecarFigures;

SidecarFigures sidecar_figures(const Sidecar *sidecar);
