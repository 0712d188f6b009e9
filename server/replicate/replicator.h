// Turns one match's scene into tracks, and tells each client what it has not yet acknowledged.
// It reads no clock and no socket.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/snapshot.h"
#include "server/sim/observe.h"
#include "shared/base/error.h"

typedef struct Replicator Replicator;
typedef struct Viewer Viewer; // What one client is known to hold.

// Borrows `scene`, which may already be full of nodes. NULL when memory runs out.
Replicator *replicator_create(Scene *scene);
void replicator_destroy(Replicator *replicator); // With its viewers. Accepts NULL.

// Brings the tracks up to date. Call it after each tick that has a snapshot; `tick` starts above
// zero and rises. After STATUS_NO_MEMORY the replicator can only be destroyed.
MUST_USE Status replicator_capture(Replicator *replicator, uint32_t tick);

// A client that holds nothing yet, and sees what is public or `player`'s own. NULL if no memory.
Viewer *replicator_add_viewer(Replicator *replicator, uint32_t player);
void replicator_remove_viewer(Replicator *replicator, Viewer *viewer);

// `bytes` is a whole message of at most MESSAGE_BYTES_MAX, and lasts for the call.
typedef void SnapshotSink(void *context, const uint8_t *bytes, size_t size);

// Gives `sink` the viewer's datagrams for the last capture: at least one. `input_applied` is the
// number of the client's last input frame that the match has used.
void replicator_send(Replicator *replicator, Viewer *viewer, uint32_t input_applied,
                     SnapshotSink *sink, void *context);

// Takes whatever the client said, true or not. A request for repair begins a new epoch.
// Returns true when it did, so that the caller can count it.
bool replicator_acknowledge(Replicator *replicator, Viewer *viewer, SnapshotAck ack);
