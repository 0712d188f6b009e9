// Inside a service: what service.c, which starts and stops it, shares with control.c.
#pragma once

#include "server/host/reloader.h"
#include "server/host/service.h"
#include "server/host/worker.h"

struct Service {
    ServiceOptions options;
    Directory *directory; // Made once the ports are known, and before any link is driven.
    KeyPair keys;
    Parcel **parcels; // One for each game.
    Bans *bans;
    Reloader *reloader; // Or NULL.
    double start_time;
    _Atomic uint32_t drain_seconds; // As players are to be told.
    Link *links[DIRECTORY_WORKERS_MAX];
    Worker *workers[DIRECTORY_WORKERS_MAX];
};
