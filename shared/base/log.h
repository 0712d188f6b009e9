// Lines for an operator or a player. One call writes one entry, whole, from any thread. Control
// characters are escaped, so that a player's name can neither forge an entry nor drive a terminal.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "shared/base/error.h"

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

// A JSON entry is one object on one line, and valid whatever bytes the text has: "time" (UTC, to
// the millisecond), "level", "program", "match" and "game" where they are known, and "message".
typedef enum { LOG_TEXT, LOG_JSON } LogFormat;

// Set once, then shared freely.
typedef struct {
    FILE *file;          // NULL discards everything.
    const char *program; // Starts each entry.
    LogLevel lowest;     // Entries below this are left out.
    bool timestamps;     // UTC, before the program's name. JSON always has them.
    LogFormat format;
} Log;

static inline Log log_to_stderr(const char *program) {
    return (Log){.file = stderr, .program = program, .lowest = LOG_INFO};
}

// Writes "program: warning: text"; LOG_INFO has no label. Further lines of the text, as in a
// traceback, are indented. Text past 4 kB is cut. A NULL log discards.
void log_write(const Log *log, LogLevel level, const char *format, ...) PRINTF_LIKE(3, 4);

// The same, about one match: JSON gets its id and its game, which may be NULL, as fields. Text gets
// nothing more, so let the words name the match too.
void log_match(const Log *log, LogLevel level, uint32_t match, const char *game, const char *format,
               ...) PRINTF_LIKE(5, 6);
