#include "server/ops/safekeeping.h"

SafekeepingFigures safekeeping_figures(const Safekeeping *parts) {
    SafekeepingFigures figures = {.is_durable = store_is_durable(parts->store),
                                  .recordings = archive_counters(parts->archive),
                                  .fleet = agones_figures(parts->agones)};
    if (parts->store) {
        figures.store = store_statistics(parts->store);
    }
    if (parts->handover) {
        figures.moves = handover_counters(parts->handover);
    }
    return figures;
}
