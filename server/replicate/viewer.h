// What one client is known to hold, and which datagrams it has yet to answer for.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/replicate/ledger.h"
#include "server/replicate/outbox.h"
#include "server/replicate/replicator.h"

typedef struct {
    uint32_t number;
    uint32_t tick;
    uint16_t slot_count;
    uint8_t earlier_parts; // Its node began this many datagrams earlier, and needs them all.
    bool is_acknowledged;
    OutboxRange events; // It held every one of these that was waiting.
} SentDatagram;

struct Viewer {
    uint32_t player;
    uint8_t epoch;
    uint32_t epoch_tick;
    uint32_t last_number;
    SnapshotAck ack; // The best since the last snapshot; its `newest` is zero if there was none.
    uint32_t heard_tick;          // When it last acknowledged something new.
    uint32_t resume_slot;         // Where a snapshot that was cut short left off.
    ARRAY(uint32_t) acknowledged; // By slot: the client holds every change up to this tick.
    SlotSet pending;              // Slots that have changed since then.
    SlotSet held;                 // Slots in which it may have a node.
    // Two queues, whose items before `first_` are spent. Each datagram owns a run of the slots.
    ARRAY(SentDatagram) sent;
    ARRAY(uint32_t) sent_slots;
    uint32_t first_sent;
    uint32_t first_sent_slot;
    uint32_t joined_tick; // It is told of no event from before this.
    Outbox outbox;
};

Viewer *viewer_create(const Ledger *ledger, uint32_t player); // NULL when memory runs out.
void viewer_destroy(Viewer *viewer);

// Starts loading what the next snapshot will touch, while the capture goes on.
void viewer_prefetch(const Viewer *viewer);
MUST_USE bool viewer_take_capture(Viewer *viewer, const Ledger *ledger);

// Without the memory to remember a datagram, its nodes are simply sent again.
void viewer_remember(Viewer *viewer, SentDatagram datagram, const uint32_t *slots);

// An ack is only noted when it comes, and is settled just before the next snapshot, when the nodes
// that it concerns are in the cache anyway. Noting one returns true if it began a new epoch.
bool viewer_note_ack(Viewer *viewer, const Ledger *ledger, SnapshotAck ack);
void viewer_settle_ack(Viewer *viewer, const Ledger *ledger);
