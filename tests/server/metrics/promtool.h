// Prometheus' own checker, and a reader of samples. Any failure fails the test.
#pragma once

#include <stdbool.h>

#include "tests/support/process.h"

#define PROMTOOL(...) PROCESS_START("/usr/bin/env", "promtool", __VA_ARGS__)

void promtool_expect_success(Process *process); // Destroys it.
bool promtool_accepts_metrics(const char *page);

// The value of a series, written as on the page: name{label="text"}.
double promtool_sample(const char *page, const char *series);

char *promtool_read_file(const char *path); // The caller frees it.
