// The problems that a check has found, each once.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/array.h"
#include "shared/base/error.h"

enum { FINDINGS_MAX = 200, FINDING_NO_TICK = -1 };

typedef struct {
    uint64_t key;
    int64_t tick; // At which it first showed, or FINDING_NO_TICK for one in the files.
    Error error;  // "file:line: what; remedy", and perhaps a traceback.
} Finding;

// All zero is empty.
typedef struct {
    ARRAY(Finding) list;
    bool overflowed; // There were more than it could hold.
} Findings;

void findings_free(Findings *findings);

// Does nothing if there is one with this key. A key of zero stands for the message's place and its
// first line, without any other numbers.
void findings_add(Findings *findings, uint64_t key, int64_t tick, const Error *error);

typedef struct {
    int file_size; // The message begins with the file's name, unless this is zero.
    uint32_t line; // Zero if it names none.
    const char *text;
} FindingParts;

FindingParts findings_split(const Error *error);
