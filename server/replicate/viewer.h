// What one client is known to hold, and which datagrams it has yet to answer for.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/replicate/budget.h"
#include "server/replicate/interest.h"
#include "server/replicate/outbox.h"
#include "server/replicate/replicator.h"

typedef struct {
    uint32_t number;
    uint32_t tick;
    uint16_t size;
    uint16_t slot_count;
    uint8_t earlier_parts; // Its node began this many datagrams earlier, and needs them all.
    bool is_acknowledged;
    OutboxRange events; // It held every one of these that was waiting.
} SentDatagram;

typedef struct {
    uint32_t acknowledged; // The client holds every change up to this tick.
    uint32_t turned_tick;  // When a node last came or went, for this client.
} ViewerSlot;

struct Viewer {
    uint8_t epoch;
    uint32_t epoch_tick;
    uint32_t last_number;
    SnapshotAck ack; // The best since the last snapshot; its `newest` is zero if there was none.
    uint32_t heard_tick;     // When it last acknowledged something new.
    uint32_t heard_number;   // The highest datagram that it has acknowledged.
    ARRAY(ViewerSlot) slots; // By the ledger's row. Its count is that of the ledger's slots.
    SlotSet pending;         // Slots that have changed since they were acknowledged.
    SlotSet held;            // Slots in which it may have a node.
    // Two queues, whose items before `first_` are spent. Each datagram owns a run of the slots.
    ARRAY(SentDatagram) sent;
    ARRAY(uint32_t) sent_slots;
    uint32_t first_sent;
    uint32_t first_sent_slot;
    uint32_t joined_tick; // It is told of no event from before this.
    Outbox outbox;
    uint32_t taken_tick; // Of the last capture, or zero if it has come since.
    uint32_t present_count;
    uint32_t next_checked_slot;

    uint32_t news_tick;    // When it last had something to learn.
    uint32_t sent_tick;    // Of its last snapshot.
    uint32_t quiet_number; // Of the first datagram of this quiet spell, or zero.

    Budget budget;
    uint32_t whole_tick; // Of the last snapshot that left nothing out.
    uint64_t snapshots_cut;
    ARRAY(uint32_t) sent_ticks; // By slot, and kept only once snapshots have needed ranking.
    SlotSet chosen;

    Interest interest;
};

static inline ViewerSlot *viewer_slot(const Viewer *viewer, const Ledger *ledger, uint32_t slot) {
    return &viewer->slots.items[ledger->nodes.items[slot].row - 1];
}

// NULL when memory runs out.
Viewer *viewer_create(const Ledger *ledger, uint32_t player, const ReplicatorOptions *options);
void viewer_destroy(Viewer *viewer);

MUST_USE bool viewer_take_capture(Viewer *viewer, Ledger *ledger);

// Without the memory to remember a datagram, its nodes are simply sent again.
void viewer_remember(Viewer *viewer, SentDatagram datagram, const uint32_t *slots);

// An ack is only noted when it comes, and is settled just before the next snapshot, when the nodes
// that it concerns are in the cache anyway. Noting one returns true if it began a new epoch.
bool viewer_note_ack(Viewer *viewer, const Ledger *ledger, SnapshotAck ack);
void viewer_settle_ack(Viewer *viewer, const Ledger *ledger);
