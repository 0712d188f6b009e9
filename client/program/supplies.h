// Keeps a game's files up to date over a connection: it fetches them after every welcome, and holds
// on to those that are in use until the next are whole.
#pragma once

#include "client/fetch/fetch.h"
#include "client/mirror/connection.h"

typedef struct {
    Fetch *fetch;
    Folder *local; // The folder at hand, as it was listed for this fetch. May be NULL.
} Consignment;

// All zero has not begun.
typedef struct {
    Connection *connection;
    FetchOptions options;
    uint32_t ordered_at; // The connection's count of welcomes when the last fetch was begun...
    uint32_t told_at;    // ...and when it last asked the server.
    Consignment coming, present, former;
    uint64_t bytes_received; // By the fetches that have ended.
} Supplies;

// The connection knows its game, and must not be driven after supplies_free.
void supplies_begin(Supplies *supplies, Connection *connection, FetchOptions options);
void supplies_free(Supplies *supplies);

MUST_USE Status supplies_send(Supplies *supplies, Error *error); // Before each flush.

// `*out` is NULL unless every file has just arrived, and they are the first or have changed. The
// folder given before it then lasts until the next call. A failure leaves the last folder in use.
MUST_USE Status supplies_take(Supplies *supplies, const Folder **out, Error *error);

bool supplies_are_coming(const Supplies *supplies);
FetchProgress supplies_progress(const Supplies *supplies); // Its bytes received are of all fetches.
