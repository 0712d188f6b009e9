// A finished trial as one HTML page, with no script and nothing from outside.
#pragma once

#include <stdio.h>

#include "client/load/trial.h"

// `command` is the words that ran the test, and ends with NULL.
void report_print(const Trial *trial, const char *const *command, FILE *file);
