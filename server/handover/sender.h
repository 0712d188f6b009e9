// The source's end of moves between servers: docs/handover.md. It reads no clock, socket or disk.
#pragma once

#include "protocol/transport.h"
#include "server/handover/estate.h"

enum {
    SENDER_MOVES_MAX = 16384,
    SENDER_ACTIVE_MAX = 4,     // To one target. The others play on until their turn.
    SENDER_ANSWER_SECONDS = 2, // After which a match that has not been given plays on here.
};

typedef struct Sender Sender;

typedef struct {
    uint32_t match_id;
    Status status;
    const char *message; // Of a failure. Borrowed.
    uint32_t new_match_id;
    double frozen_seconds;
} Outcome;

typedef void OutcomeHook(void *context, const Outcome *outcome); // Called once for each move.

// The transport makes connections, and is the sender's alone. NULL when memory runs out.
Sender *sender_create(Estate *estate, Transport *transport, OutcomeHook *hook, void *context);
void sender_destroy(Sender *sender); // Thaws what it has not given away. Accepts NULL.

// Takes up an open or a given deed from the last run.
MUST_USE Status sender_recall(Sender *sender, const Deed *deed, Error *error);

// Only queues it. STATUS_INVALID if the match is moving already.
MUST_USE Status sender_begin(Sender *sender, uint32_t match_id, Address target, Error *error);
void sender_cancel_waiting(Sender *sender); // Those whose turn has not come.

void sender_handle(Sender *sender, const TransportEvent *event, double now);
void sender_written(Sender *sender, const MoveId *id, bool stored, double now); // Of any id.
void sender_advance(Sender *sender, double now);

typedef struct {
    uint32_t moving;    // With no outcome yet...
    uint32_t in_doubt;  // ...and, of those, given to a target that is slow to say that it has them.
    uint32_t unsettled; // All that it remembers.
} SenderCounts;

SenderCounts sender_counts(const Sender *sender);
bool sender_is_moving(const Sender *sender, uint32_t match_id);
