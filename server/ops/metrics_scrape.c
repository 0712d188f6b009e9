#include <stdlib.h>

#include "server/ops/metrics.h"

char *metrics_scrape(Service *service, const Safekeeping *parts, size_t *size) {
    ControlStatus status;
    control_status(service, &status);
    WorkerStatistics *workers = calloc(status.workers, sizeof *workers);
    if (!workers) {
        return NULL;
    }
    for (uint32_t i = 0; i < status.workers; i++) {
        control_worker_statistics(service, i, &workers[i]);
    }
    const SafekeepingFigures figures = safekeeping_figures(parts);
    ProcessUsage process;
    char *text = metrics_format(&status, workers, &figures,
                                metrics_process_read(&process) ? &process : NULL, size);
    free(workers);
    return text;
}
