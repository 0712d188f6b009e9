// The server's figures in Prometheus' text format. docs/hosting.md tells what they mean.
//
// No label comes from a player or a match, so the number of series depends only on the workers and
// games that the server was started with.
#pragma once

#include <stddef.h>

#include "server/ops/metrics_process.h"
#include "server/ops/safekeeping.h"
#include "server/service/control.h"

#define METRICS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

// The body of /metrics, terminated, or NULL when memory runs out. The caller frees it. Any thread
// that may use control.h may call this, and it waits for no worker.
char *metrics_scrape(Service *service, const Safekeeping *parts, size_t *size);

// The same, from figures at hand. `workers` has `status->workers` items; `process` may be NULL.
char *metrics_format(const ControlStatus *status, const WorkerStatistics *workers,
                     const SafekeepingFigures *figures, const ProcessUsage *process, size_t *size);
