// Tells one player's client what it needs to predict their node: with some snapshots the node's
// exact state and how their input is arriving, and when that changes, the drive and the solid
// things nearby. A client that does not ask is sent none of it. docs/prediction.md has the formats.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "protocol/input_message.h"
#include "protocol/snapshot.h"
#include "server/guide/surroundings.h"

// Takes a whole message for CHANNEL_SNAPSHOT, which lasts for the call.
typedef void GuideSink(void *context, const uint8_t *bytes, size_t size);

// All zero is ready. It goes with one input queue: start both afresh for each connection.
typedef struct {
    Surroundings surroundings;
    uint32_t sent_serial; // Of the setting that was last sent...
    uint32_t resend_tick; // ...and when it is next due, unless the client has it by then.
    uint32_t due_tick;    // Of the next look at the node.
    bool has_input;       // The controls have not been at rest since the last.
    uint32_t stirred_tick;
    uint32_t told_tick;
    PredictionPose pose; // These three are as at the last look.
    uint32_t node;
    uint32_t teleports;
    bool has_spare; // Not yet told.
    int32_t spare;
} Guide;

void guide_free(Guide *guide); // Leaves it all zero.

// Call it for each snapshot, after the tick. It gives `sink` any parts of the setting that are due,
// and returns the snapshot's rider, which is in `buffer`. That is empty while all is at rest.
SnapshotRider guide_tell(Guide *guide, const Scene *scene, uint32_t player, InputReport input,
                         uint8_t buffer[SNAPSHOT_RIDER_BYTES_MAX], GuideSink *sink, void *context);
