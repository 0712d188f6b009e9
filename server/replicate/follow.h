// Keeps one node's replica true to the node.
#pragma once

#include "server/replicate/ledger.h"

// Checks the fields that were `assigned` since the last capture and those that move by themselves,
// and stamps each that has to change with the ledger's tick.
void follow_node(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                 FieldSet assigned);
