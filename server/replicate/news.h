// Writes what one viewer has yet to learn of one slot.
#pragma once

#include "server/replicate/viewer.h"

// The writer fails if it has no room.
void news_write(EntryWriter *entries, const Ledger *ledger, const Viewer *viewer, uint32_t slot);

FieldSet news_fields(const Ledger *ledger, const Viewer *viewer, uint32_t slot); // Of a live node.
void news_write_fields(EntryWriter *entries, const Ledger *ledger, const Viewer *viewer,
                       uint32_t slot, FieldSet fields);

// The same for no viewer, but for one who holds every node as it was at `tick`, or nothing at zero.
void news_write_since(EntryWriter *entries, const Ledger *ledger, uint32_t slot, uint32_t tick);
