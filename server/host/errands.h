// Work that other threads ask a worker to do between its ticks, in the order asked. The lock is
// never held while an errand runs.
#pragma once

#include "server/host/lobby.h"

enum { ERRANDS_MAX = 64 }; // Waiting at once. More are refused.

typedef struct Errands Errands;

// Runs on the worker's thread, so it must be quick, and touch no disk.
typedef Status Errand(Lobby *lobby, double now, void *context, Error *error);

// `ring` is called on the asker's thread, to wake the worker. NULL when memory runs out.
Errands *errands_create(void (*ring)(void *context), void *context);
void errands_destroy(Errands *errands); // Drops those that wait. Accepts NULL.

// Gives the errand's result, so `context` may be on the stack. One that is refused, or has not
// begun within `wait_ms`, never runs, and gives STATUS_SYSTEM. One that has begun is waited for.
MUST_USE Status errands_call(Errands *errands, Errand *errand, void *context, uint32_t wait_ms,
                             Error *error);

// Does not wait, and drops the result. `context` must outlive the worker. False if it is refused.
bool errands_post(Errands *errands, Errand *errand, void *context);

// For the worker.
bool errands_are_waiting(Errands *errands); // Takes no lock.
void errands_run_one(Errands *errands, Lobby *lobby, double now);
