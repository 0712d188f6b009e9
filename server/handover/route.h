// A source's connection to one target: made again whenever it breaks, and open only once both ends
// have shown the fleet's secret.
#pragma once

#include "server/handover/estate.h"
#include "server/handover/parley.h"

typedef enum { ROUTE_DOWN, ROUTE_CONNECTING, ROUTE_GREETING, ROUTE_OPEN } RouteState;

// Set the first three, and leave the rest zero. It is its peer's context, so it must not move.
typedef struct {
    Transport *transport;
    const Estate *estate;
    Address address;
    RouteState state;
    PeerId peer;
    PublicKey key;                // The target's, once it is open...
    bool is_durable;              // ...and whether it has a data folder.
    double deadline;              // Of the greeting, or of the rest before the next try.
    double answer_due;            // INFINITY unless the target owes one.
    double allowance, allowed_at; // Of pieces: a link drops what comes too fast.
    Status status;                // Why it last broke.
    char trouble[PARLEY_DATA_BYTES_MAX + 64];
} Route;

typedef enum { ROUTE_NO_NEWS, ROUTE_HAS_MESSAGE, ROUTE_BROKE } RouteNews;

RouteNews route_handle(Route *route, const TransportEvent *event, double now, Parley *message);
RouteNews route_advance(Route *route, double now);
void route_send(Route *route, const Parley *message); // Does nothing unless it is open.
void route_close(Route *route);

bool route_is_rested(const Route *route); // A match of the usual size would go in one burst.

enum { ROUTE_PIECES_PER_SECOND = 800 };
