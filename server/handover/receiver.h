// The target's end of moves between servers: docs/handover.md. It reads no clock, socket or disk.
#pragma once

#include "protocol/transport.h"
#include "server/handover/estate.h"

enum {
    RECEIVER_MOVES_MAX = 16384,
    RECEIVER_SOURCES_MAX = 256,
    RECEIVER_HOLD_SECONDS = 10,    // After which a copy gives up its room, and waits as bytes.
    RECEIVER_SILENCE_SECONDS = 30, // After which a source is dropped, with what it had half sent.
};

typedef struct Receiver Receiver;

// Of the transport it uses only send, disconnect and peer_info. NULL when memory runs out.
Receiver *receiver_create(Estate *estate, Transport *transport);
void receiver_destroy(Receiver *receiver); // Accepts NULL.

// Takes up a held or a taken deed from the last run.
MUST_USE Status receiver_recall(Receiver *receiver, const Deed *deed, Error *error);

void receiver_handle(Receiver *receiver, const TransportEvent *event, double now);
void receiver_written(Receiver *receiver, const MoveId *id, bool stored); // Of any id.
void receiver_advance(Receiver *receiver, double now);

typedef struct {
    uint32_t arriving;  // At present: offered or held, and lately heard of.
    uint32_t unsettled; // All that it remembers.
    uint64_t received;  // Since the start.
    uint64_t strangers;
} ReceiverCounts;

ReceiverCounts receiver_counts(const Receiver *receiver);
