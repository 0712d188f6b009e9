// Inside a service: what the files of this folder share.
#pragma once

#include "server/host/worker.h"
#include "server/service/reloader.h"
#include "server/service/service.h"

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
