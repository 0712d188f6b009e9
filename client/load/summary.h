// A trial in words and numbers, for a terminal or a script.
#pragma once

#include <stdio.h>

#include "client/load/trial.h"

// These three are for a trial that is done.
void summary_print_table(const Trial *trial, FILE *file);
void summary_print_json(const Trial *trial, FILE *file); // One object, on one line.
void summary_verdict(const Trial *trial, Error *out);    // A sentence; it may quote the server.

void summary_progress(const Trial *trial, char *out, size_t capacity); // One line of ASCII.

typedef enum { ESCAPE_JSON, ESCAPE_HTML, ESCAPE_TERMINAL } Escape;

// Writes anybody's text so that it stays text. What is not printable becomes a question mark.
void summary_print_text(const char *text, Escape escape, FILE *file);
