// Where Agones' list of this server's matches differs from the truth, and when to mend it. A change
// is asked for again until the watch shows it, since a sidecar that restarts forgets its writes.
#pragma once

#include "server/agones/sighting.h"
#include "server/service/tenancy.h"

enum {
    LEDGER_UNCLAIMED_SECONDS = 20, // How long a value waits for its first player, or its match.
    LEDGER_PATIENCE_SECONDS = 3,   // How long the watch may take to show a change.
};

typedef struct {
    MatchValue value;
    bool is_listed, is_hosted;
    bool is_present; // In the update that is under way.
    double due;      // When a difference is next to be mended.
} LedgerEntry;

// All zero is empty.
typedef struct {
    ARRAY(LedgerEntry) entries; // Sorted by value. Each is listed, hosted or both.
    uint32_t listed, capacity;
} Ledger;

void ledger_free(Ledger *ledger);

// Each replaces one side. A value for which there is no memory is left to the next call.
void ledger_note_listed(Ledger *ledger, const Sighting *sighting, double now);
void ledger_note_hosted(Ledger *ledger, const Tenants *tenants, double now);

// Takes a change that is due, if there is one. `*value` lasts until the next update.
bool ledger_next(Ledger *ledger, double now, const char **value, bool *adds);
