// The parts of a server that keep its matches from being lost, and their figures.
#pragma once

#include "server/agones/agones.h"
#include "server/handover/handover.h"
#include "server/record/archive.h"
#include "server/store/store.h"

// Each may be NULL.
typedef struct {
    Store *store;
    Handover *handover;
    Archive *archive;
    Agones *agones;
} Safekeeping;

// Zero for a part that is missing.
typedef struct {
    bool is_durable;
    StoreStatistics store;
    HandoverCounters moves;
    ArchiveCounters recordings;
    AgonesFigures fleet;
} SafekeepingFigures;

SafekeepingFigures safekeeping_figures(const Safekeeping *parts); // Waits for no disk or worker.
