// Prometheus' text format: families of samples, and their labels.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "server/host/statistics.h"
#include "server/ops/metrics_process.h"

typedef struct {
    FILE *file;
    const char *family; // Whose samples are being written.
} MetricsPage;

// Each starts a family. The name and help are our own text, so they are not escaped.
void metrics_page_gauges(MetricsPage *page, const char *name, const char *help);
void metrics_page_counters(MetricsPage *page, const char *name, const char *help);

// A sample of that family. `text` may hold any bytes: what is not UTF-8 becomes U+FFFD.
void metrics_page_sample(MetricsPage *page, const char *label, const char *text, double value);

// Whole families, with no labels of the caller's.
void metrics_page_gauge(MetricsPage *page, const char *name, const char *help, double value);
void metrics_page_counter(MetricsPage *page, const char *name, const char *help, double value);
void metrics_page_histogram(MetricsPage *page, const char *name, const char *help,
                            const Histogram *histogram);
void metrics_page_process(MetricsPage *page, const ProcessUsage *process); // The usual ones.
