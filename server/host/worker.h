// One thread that drives one link and one lobby. While matches run it wakes only for their ticks,
// reads everything that has come, and sends once. With none running, it sleeps on the socket.
#pragma once

#include "protocol/link/link.h"
#include "server/host/errands.h"
#include "server/host/lobby.h"
#include "server/host/statistics.h"
#include "shared/base/error.h"

enum { WORKER_GOODBYE_MS = 700 }; // How long a stopping worker waits for its clients to hear.

typedef struct Worker Worker;

double worker_now(void); // In seconds, on the clock that every worker gives its lobby.

// The link is the worker's alone until worker_destroy, and is the lobby's transport. The caller
// owns `*out`, which is NULL on failure.
MUST_USE Status worker_create(Link *link, const LobbyOptions *options, Worker **out, Error *error);
Lobby *worker_lobby(Worker *worker); // Only until it starts.
MUST_USE Status worker_start(Worker *worker, Error *error);

// One that is kept closed before it starts runs errands and nothing else, until any thread opens
// it.
void worker_keep_closed(Worker *worker);
void worker_open(Worker *worker);

// For any thread, until worker_stop. The statistics are as of its last wake, and leave
// `is_overloaded` to the directory.
Errands *worker_errands(Worker *worker);
void worker_statistics(Worker *worker, WorkerStatistics *out);

// Asks it to end its matches and tell its clients, and returns at once. Accepts NULL.
void worker_stop(Worker *worker);

// Stops it, waits for its thread, and gives the lobby's last counts. Accepts NULL.
LobbyCounters worker_destroy(Worker *worker);
