// A service's HTTP side: the probes, the metrics, the dashboard and the API of docs/api.md.
#pragma once

#include "server/ops/access.h"
#include "server/ops/safekeeping.h"
#include "server/service/service.h"

enum { OPS_DEFAULT_PORT = 7480 };

typedef struct Ops Ops;

typedef struct {
    Service *service; // Outlives this, as does the log.
    const Log *log;   // Told of each change that is made. May be NULL.
    Address address;  // Port 0 picks a free one.
    Token token;
    Safekeeping parts; // They outlive this.
} OpsOptions;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status ops_start(const OpsOptions *options, Ops **out, Error *error);
void ops_stop(Ops *ops); // Accepts NULL.

Address ops_address(const Ops *ops);

// Call it before the drain that ends the program, so that no request calls it off. Accepts NULL.
void ops_note_stopping(Ops *ops);
