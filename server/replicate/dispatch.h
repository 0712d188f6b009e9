// Fills datagrams with what one viewer has not acknowledged.
#pragma once

#include "server/replicate/viewer.h"

// `plan` is the header of the first datagram. Its checksum goes with the last, unless some nodes
// had to wait.
void dispatch_snapshot(const Ledger *ledger, Viewer *viewer, const SnapshotHeader *plan,
                       SnapshotSink *sink, void *context);
