// Runs a fetch of a game's files over a connection.
#pragma once

#include "client/fetch/fetch.h"
#include "client/mirror/connection.h"

// All zero has not begun.
typedef struct {
    Fetch *fetch;
    uint32_t welcomes; // The connection's count, when the fetch was last told.
} Supplies;

// The connection knows its game, and must not be driven after supplies_free.
MUST_USE Status supplies_begin(Supplies *supplies, Connection *connection, FetchOptions options,
                               Error *error);
void supplies_free(Supplies *supplies);

void supplies_send(Supplies *supplies, Connection *connection); // Before each flush.

// `*out` is NULL until every file is there. It then lasts until supplies_free.
MUST_USE Status supplies_folder(Supplies *supplies, const Folder **out, Error *error);
