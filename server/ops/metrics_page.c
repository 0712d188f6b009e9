#include "server/ops/metrics_page.h"

#include <inttypes.h>
#include <string.h>

#include "shared/base/utf8.h"

// Every digit of a count below 10^15, and none of a fraction's rounding noise.
#define NUMBER "%.15g"

static void start_family(MetricsPage *page, const char *name, const char *help, const char *type) {
    page->family = name;
    fprintf(page->file, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void metrics_page_gauges(MetricsPage *page, const char *name, const char *help) {
    start_family(page, name, help, "gauge");
}

void metrics_page_counters(MetricsPage *page, const char *name, const char *help) {
    start_family(page, name, help, "counter");
}

static void write_escaped(FILE *file, const char *text) {
    const size_t size = strlen(text);
    for (size_t offset = 0; offset < size;) {
        const uint32_t character = utf8_next(text, size, &offset);
        if (character == '"' || character == '\\' || character == '\n') {
            fprintf(file, "\\%c", character == '\n' ? 'n' : (int)character);
        } else {
            char bytes[4];
            fwrite(bytes, 1, utf8_encode(character == UTF8_INVALID ? 0xFFFD : character, bytes),
                   file);
        }
    }
}

void metrics_page_sample(MetricsPage *page, const char *label, const char *text, double value) {
    fprintf(page->file, "%s{%s=\"", page->family, label);
    write_escaped(page->file, text);
    fprintf(page->file, "\"} " NUMBER "\n", value);
}

void metrics_page_gauge(MetricsPage *page, const char *name, const char *help, double value) {
    metrics_page_gauges(page, name, help);
    fprintf(page->file, "%s " NUMBER "\n", name, value);
}

void metrics_page_counter(MetricsPage *page, const char *name, const char *help, double value) {
    metrics_page_counters(page, name, help);
    fprintf(page->file, "%s " NUMBER "\n", name, value);
}

void metrics_page_histogram(MetricsPage *page, const char *name, const char *help,
                            const Histogram *histogram) {
    start_family(page, name, help, "histogram");
    uint64_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        count += histogram->buckets[i];
        fprintf(page->file, "%s_bucket{le=\"" NUMBER "\"} %" PRIu64 "\n", name,
                HISTOGRAM_BOUND_SECONDS[i], count);
    }
    count += histogram->buckets[HISTOGRAM_BOUNDS];
    fprintf(page->file, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, count);
    fprintf(page->file, "%s_sum " NUMBER "\n", name, histogram->sum_seconds);
    fprintf(page->file, "%s_count %" PRIu64 "\n", name, count);
}

void metrics_page_process(MetricsPage *page, const ProcessUsage *process) {
    metrics_page_counter(page, "process_cpu_seconds_total", "Processor time, user and system.",
                         process->cpu_seconds);
    metrics_page_gauge(page, "process_resident_memory_bytes", "Memory in RAM.",
                       (double)process->resident_bytes);
    metrics_page_gauge(page, "process_virtual_memory_bytes", "Address space.",
                       (double)process->virtual_bytes);
    metrics_page_gauge(page, "process_threads", "Threads.", (double)process->threads);
    metrics_page_gauge(page, "process_open_fds", "Open files and sockets.",
                       (double)process->open_files);
    metrics_page_gauge(page, "process_max_fds", "The limit on open files.",
                       (double)process->max_files);
    if (process->start_seconds > 0) {
        metrics_page_gauge(page, "process_start_time_seconds", "When it started, since 1970.",
                           process->start_seconds);
    }
}
