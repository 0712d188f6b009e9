// The items of a recording's chunks of calls, and what says which rules they are for.
#pragma once

#include "server/match/journal.h"
#include "shared/base/reader.h"

// An item is an array that starts with a KeptKind, or with one of these.
enum {
    CALLS_HASH = 64, // Then the match's hash.
    CALLS_FAILURE,   // Then the error that the last tick, or the start, gave.
};

void calls_write(const KeptCall *call, Writer *out); // As one item.

// Reads what follows `kind` in an item. `*out` borrows from the reader.
void calls_read(uint32_t kind, Reader *values, KeptCall *out);
