// The Estate of a running service. It reaches matches through their workers' errands, and waits for
// them, so it is for one thread at a time, and never a worker's.
#pragma once

#include "server/handover/estate.h"
#include "server/service/service.h"
#include "server/store/store.h"
#include "shared/base/array.h"

typedef struct Holdings Holdings;

// `ring` is called, on any thread, when holdings_next_written has news. `store` may be NULL. Gives
// NULL when memory runs out.
Holdings *holdings_create(Service *service, Store *store, void (*ring)(void *), void *context);
void holdings_destroy(Holdings *holdings); // Waits for its writes. Accepts NULL.

Estate *holdings_estate(Holdings *holdings); // With no log or secret as yet.
bool holdings_next_written(Holdings *holdings, MoveId *id, bool *stored);

typedef ARRAY(uint32_t) MatchIds;

// Appends the ids of a worker's matches.
MUST_USE Status holdings_list(Holdings *holdings, uint32_t worker, MatchIds *ids, Error *error);

// Moves a match to another worker, or does nothing if it is there.
MUST_USE Status holdings_shift(Holdings *holdings, uint32_t match_id, uint32_t worker,
                               Error *error);
