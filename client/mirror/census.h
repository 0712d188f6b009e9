// Which nodes the mirror holds, and in which slots. Its limits bound what a server can make a
// client keep.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/mirror/life.h"
#include "protocol/snapshot.h"
#include "protocol/snapshot_entry.h"
#include "shared/base/error.h"

typedef struct {
    Life *newest;          // The head of a list through `earlier`.
    uint32_t removed_tick; // Of the last removal, which may have come before the birth did.
} CensusSlot;

// All zero is an empty one.
typedef struct {
    ARRAY(CensusSlot) slots;
    ARRAY(Life *) lives;  // In any order, which the caller may change.
    size_t bytes;         // About what they hold.
    bool lost_shown_life; // One that was in the last sample is gone. The caller clears this.
} Census;

void census_clear(Census *census);

// Applies an entry of the snapshot for `tick`. STATUS_FULL past the limits, and STATUS_INVALID
// for an entry that no server would send.
MUST_USE Status census_apply(Census *census, const Entry *entry, uint32_t tick);

uint32_t census_checksum(const Census *census, SnapshotChecksum range, uint32_t tick);
void census_forget_before(Census *census, uint32_t tick);
