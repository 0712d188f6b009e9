// Fills datagrams with what one viewer has not acknowledged.
#pragma once

#include "server/replicate/viewer.h"

// `checksum` goes with the last datagram, unless some nodes had to wait.
void dispatch_snapshot(const Ledger *ledger, Viewer *viewer, uint32_t input_applied,
                       SnapshotChecksum checksum, SnapshotSink *sink, void *context);
