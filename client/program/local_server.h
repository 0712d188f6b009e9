// The juggler-server that `play` starts from beside its own executable. The server stops when its
// standard input closes, so it never outlives this program, however this program ends.
//
// Its log is passed on, except for errors. Those are handed to the caller, who then has the cause
// of a failure to report instead of its effect. Once a server that reloads is listening, its errors
// end nothing, and are passed on like the rest.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/address.h"
#include "shared/base/error.h"

enum { LOCAL_SERVER_START_SECONDS = 30, LOCAL_SERVER_STOP_SECONDS = 3 };

typedef struct LocalServer LocalServer;

typedef struct {
    const char *folder; // The game's.
    Address address;    // To listen at. Port 0 picks a free one.
    uint32_t bots;
    bool reloads;    // It follows the folder, and waits for an error to be mended.
    bool is_private; // Then nobody has to remember its key, so none is kept.
} LocalServerOptions;

// Waits until the server is listening. The caller owns `*out`, which is NULL on failure.
MUST_USE Status local_server_start(const LocalServerOptions *options, LocalServer **out,
                                   Error *error);

uint16_t local_server_port(const LocalServer *server);

// Never waits. Call it often, or the server stalls on its own log. Fails if the server has died.
MUST_USE Status local_server_poll(LocalServer *server, Error *error);

// Ends the server and frees it. If it logged an error, this is true and the latest is in `error`,
// which is otherwise left as it is.
bool local_server_stop(LocalServer *server, Error *error);
