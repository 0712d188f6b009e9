// A socket that several of a fleet's clients share, and the traffic that it has carried.
#pragma once

#include "client/load/tally.h"
#include "protocol/link/link.h"

typedef struct {
    Link *link; // NULL until it is needed.
    LinkCounters counted;
    uint32_t overflows;
} Outlet;

void outlet_account(Outlet *outlet, Tally *tally); // Adds what has passed since the last call.
