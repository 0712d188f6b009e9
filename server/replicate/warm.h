// What each capture, and each viewer's snapshot, reads.
#pragma once

#include "server/replicate/viewer.h"

void ledger_warm(const Ledger *ledger);
void viewer_warm(const Viewer *viewer);
