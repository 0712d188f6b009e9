#include <stdlib.h>

#include "server/ops/metrics.h"

char *metrics_scrape(Service *service, size_t *size) {
    ControlStatus status;
    control_status(service, &status);
    WorkerStatistics *workers = calloc(status.workers, sizeof *workers);
    if (!workers) {
        return NULL;
    }
    for (uint32_t i = 0; i < status.workers; i++) {
        control_worker_statistics(service, i, &workers[i]);
    }
    ProcessUsage process;
    char *text =
        metrics_format(&status, workers, metrics_process_read(&process) ? &process : NULL, size);
    free(workers);
    return text;
}
