// Chooses what goes in a snapshot that may not have room for everything. A slot's claim is its
// weight times the ticks for which it has waited, so the least of them has its turn in the end.
#pragma once

#include "server/replicate/viewer.h"

// Gives the pending slots that fit in these bytes and datagrams: the viewer's `pending` itself if
// they all do, or if memory runs out. The last one chosen may overdraw the bytes.
const SlotSet *ranking_choose(const Ledger *ledger, Viewer *viewer, uint32_t bytes,
                              uint32_t datagrams);
