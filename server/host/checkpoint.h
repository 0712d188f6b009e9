// Matches that outlast their server: docs/recovery.md. A lobby with a store saves its own, as it
// advances and as it is destroyed. This is the way back.
#pragma once

#include "server/host/lobby.h"

enum { CHECKPOINT_WAIT_SECONDS = 3 }; // A restored match waits this long at most for its people.

typedef struct {
    Lobby *const *lobbies; // All that share one directory and one store. None is being driven yet.
    uint32_t lobby_count;
    double now;
} Restoration;

// Deals the stored matches out among the lobbies. One that cannot be restored is logged and set
// aside; only a store that cannot be read is a failure. Does nothing if they keep no checkpoints.
MUST_USE Status checkpoint_restore(const Restoration *restoration, Error *error);
