// Keeps one node's replica true to the node.
#pragma once

#include "server/replicate/ledger.h"

// Checks the fields that were `assigned` since the last capture and those that move by themselves,
// and stamps each that has to change with the ledger's tick.
void follow_node(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                 FieldSet assigned);

// Before follow_node: where an action has left one of these numbers at rest, has its track end on
// that very step, and not just within tolerance of it.
void follow_arrivals(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                     FieldSet arrived);
