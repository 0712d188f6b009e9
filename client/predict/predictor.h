// Shows the player's own node where it will be once the server has their input. It starts from the
// server's last word on that node, and replays the later frames through the same drive and physics.
// It reads no clock and no socket, and trusts nothing that it is sent. docs/prediction.md has more.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "client/predict/pace.h"
#include "protocol/snapshot.h"
#include "shared/node/picture.h"

typedef struct Predictor Predictor;

// A predictor goes with one Pace: make both afresh for each connection. NULL when memory runs out.
Predictor *predictor_create(void);
void predictor_destroy(Predictor *predictor); // Accepts NULL.

// Offer it every message of CHANNEL_SNAPSHOT. True if that was for it, and so is not for the
// mirror.
bool predictor_receive(Predictor *predictor, Pace *pace, const uint8_t *bytes, size_t size);
// Takes what came with the snapshot of `tick`, which may be nothing, and steers `pace` by it.
void predictor_receive_rider(Predictor *predictor, Unpacker *unpacker, Pace *pace, uint32_t tick,
                             SnapshotRider rider);

// The picture with the driven node moved, and so with it all that hangs on it or follows it. It
// lasts while `picture` does, and until the next call. Nothing is simulated but in this call.
Picture predictor_apply(Predictor *predictor, const Pace *pace, Picture picture);

typedef struct {
    uint32_t node;        // The one being predicted, or zero.
    uint64_t checks;      // States from the server that a prediction was compared with...
    uint64_t corrections; // ...and those that moved it by more than a point, teleports aside.
    float correction;     // The last check's, in points.
    uint64_t bad_messages;
} PredictorStats;

PredictorStats predictor_stats(const Predictor *predictor);
