#include "server/replicate/dispatch.h"

#include "protocol/snapshot_event.h"
#include "server/replicate/news.h"
#include "server/replicate/ranking.h"

enum {
    DATAGRAMS_MAX = 24,      // In one snapshot. What does not fit waits its turn.
    ENTRY_BYTES_USUAL = 32,  // If this much for each pending slot would fit, none is measured.
    EVENT_DATAGRAMS_MAX = 8, // Of those, so that a flood of events leaves room for the nodes.
    SILENT_TICKS = 90, // A client that answers nothing for this long gets one datagram each time.
    SLOTS_MAX = SNAPSHOT_ENTRY_BYTES_MAX / 3, // No entry is shorter than three bytes.
};

_Static_assert(DATAGRAMS_MAX + DECLARED_COUNT + 2 <= SNAPSHOT_PARTS_MAX, "a split node overruns");

typedef struct {
    const Ledger *ledger;
    Viewer *viewer;
    SnapshotSink *sink;
    void *context;
    SnapshotHeader header;
    uint32_t datagrams_max;
    uint32_t spent; // Bytes, in the datagrams that have gone.
    EntryWriter entries;
    uint16_t slot_count;
    uint8_t earlier_parts;
    OutboxRange events;
    uint32_t slots[SLOTS_MAX + 1];
    uint8_t bytes[SNAPSHOT_ENTRY_BYTES_MAX];
} Dispatch;

static void begin_datagram(Dispatch *dispatch) {
    const size_t rider = dispatch->header.rider.size;
    const size_t room = sizeof dispatch->bytes - (rider ? rider + SNAPSHOT_RIDER_OVERHEAD : 0);
    dispatch->entries =
        (EntryWriter){.bytes = writer_into(dispatch->bytes, room), .tick = dispatch->ledger->tick};
    dispatch->slot_count = dispatch->earlier_parts = 0;
    dispatch->events = (OutboxRange){0};
}

static void send_datagram(Dispatch *dispatch, SnapshotEnd end) {
    SnapshotHeader *header = &dispatch->header;
    header->number = ++dispatch->viewer->last_number;
    header->end = end;
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Writer message = writer_into(bytes, sizeof bytes);
    snapshot_encode(&message, header, &dispatch->entries.bytes, dispatch->entries.values);
    REQUIRE(!message.failed && !dispatch->entries.bytes.failed);
    const SentDatagram sent = {
        header->number,          header->tick, (uint16_t)message.size, dispatch->slot_count,
        dispatch->earlier_parts, false,        dispatch->events};
    viewer_remember(dispatch->viewer, sent, dispatch->slots);
    dispatch->sink(dispatch->context, bytes, message.size);
    dispatch->spent += (uint32_t)message.size;
    header->part++;
    header->rider.size = 0;
    begin_datagram(dispatch);
}

// False, writing nothing, if the datagram has no room.
static bool write_node(Dispatch *dispatch, uint32_t slot) {
    EntryWriter entries = dispatch->entries;
    news_write(&entries, dispatch->ledger, dispatch->viewer, slot);
    if (entries.bytes.failed) {
        return false;
    }
    dispatch->entries = entries;
    return true;
}

// A node too large for a datagram takes one for its numbers and words, and one for each of its
// declarations. Each carries a new node's id, so that it makes sense alone.
static void write_split_node(Dispatch *dispatch, uint32_t slot) {
    const FieldSet fields = news_fields(dispatch->ledger, dispatch->viewer, slot);
    news_write_fields(&dispatch->entries, dispatch->ledger, dispatch->viewer, slot,
                      fields & ~FIELDS_DECLARED);
    uint8_t parts = 0;
    for (FieldSet declarations = fields & FIELDS_DECLARED; declarations; parts++) {
        const FieldSet piece = (FieldSet)1 << replica_next_field(&declarations);
        send_datagram(dispatch, SNAPSHOT_END_MORE);
        news_write_fields(&dispatch->entries, dispatch->ledger, dispatch->viewer, slot,
                          piece | (fields & FIELD_OF_WORD(WORD_ID)));
    }
    dispatch->earlier_parts = parts;
}

// Starts another datagram, unless this snapshot may have no more.
static bool turn_over(Dispatch *dispatch) {
    if (dispatch->entries.values == 0 && dispatch->header.rider.size == 0) {
        return true;
    }
    if (dispatch->header.part + 1 >= dispatch->datagrams_max) {
        return false;
    }
    send_datagram(dispatch, SNAPSHOT_END_MORE);
    return true;
}

static bool add_node(Dispatch *dispatch, uint32_t slot) {
    // The last piece of a split node stays alone, since it counts only with the earlier ones.
    if (dispatch->earlier_parts > 0 || !write_node(dispatch, slot)) {
        if (!turn_over(dispatch)) {
            return false;
        }
        if (!write_node(dispatch, slot)) {
            write_split_node(dispatch, slot);
        }
    }
    dispatch->slots[dispatch->slot_count++] = slot;
    slot_set_add(&dispatch->viewer->held, slot);
    return true;
}

static uint32_t bytes_so_far(const Dispatch *dispatch) {
    return dispatch->spent + (uint32_t)(dispatch->entries.bytes.size + dispatch->header.rider.size);
}

// False if one had to wait. It adds none once `limit` bytes have been used.
static bool add_slots(Dispatch *dispatch, const SlotSet *slots, uint32_t limit) {
    Viewer *viewer = dispatch->viewer;
    SlotWalk walk = {.set = slots};
    for (uint32_t slot; (slot = slot_set_walk(&walk)) != SLOT_NONE;) {
        if (bytes_so_far(dispatch) >= limit || !add_node(dispatch, slot)) {
            return false;
        }
        if (slot < viewer->sent_ticks.capacity) {
            viewer->sent_ticks.items[slot] = dispatch->ledger->tick;
        }
    }
    return true;
}

// False if some had to wait. Nearly every snapshot has room to spare, and skips the ranking.
static bool add_nodes(Dispatch *dispatch, uint32_t allowance) {
    Viewer *viewer = dispatch->viewer;
    const uint32_t used = bytes_so_far(dispatch);
    // Riders and events leave the nodes at least half, even if that overdraws the budget.
    const uint32_t bytes = used < allowance / 2 ? allowance - used : allowance / 2;
    const uint32_t begun = dispatch->header.part + (used > 0);
    const uint32_t datagrams =
        dispatch->datagrams_max > begun ? dispatch->datagrams_max - begun : 1;
    const uint32_t room = datagrams * SNAPSHOT_ENTRY_BYTES_MAX;
    const uint32_t entries = (bytes < room ? bytes : room) / ENTRY_BYTES_USUAL;
    if (viewer->whole_tick >= viewer->sent_tick &&
        (viewer->present_count <= entries || slot_set_count(&viewer->pending) <= entries)) {
        return add_slots(dispatch, &viewer->pending, used + bytes);
    }
    const SlotSet *chosen = ranking_choose(dispatch->ledger, viewer, bytes, datagrams);
    return add_slots(dispatch, chosen, UINT32_MAX) && chosen == &viewer->pending;
}

// False, writing nothing, if the datagram has no room.
static bool write_event(Dispatch *dispatch, const OutboxItem *item) {
    EntryWriter entries = dispatch->entries;
    snapshot_event_write(&entries, item->number, &item->event);
    if (entries.bytes.failed) {
        return false;
    }
    dispatch->entries = entries;
    const uint32_t first = dispatch->events.end ? dispatch->events.first : item->number;
    dispatch->events = (OutboxRange){first, item->number + 1};
    return true;
}

// Events go first, since they cannot wait long. Any that do not fit follow once these are answered.
static void add_events(Dispatch *dispatch, uint32_t limit) {
    const Outbox *outbox = &dispatch->viewer->outbox;
    for (uint32_t i = 0;
         i < outbox->waiting.count && dispatch->spent + dispatch->entries.bytes.size < limit;) {
        if (write_event(dispatch, &outbox->waiting.items[i])) {
            i++;
        } else if (dispatch->header.part + 1 >= EVENT_DATAGRAMS_MAX || !turn_over(dispatch)) {
            return;
        }
    }
}

void dispatch_snapshot(const Ledger *ledger, Viewer *viewer, const SnapshotHeader *plan,
                       SnapshotSink *sink, void *context) {
    Dispatch dispatch; // Not cleared: its buffers would cost more than the rest of a snapshot.
    dispatch.ledger = ledger;
    dispatch.viewer = viewer;
    dispatch.sink = sink;
    dispatch.context = context;
    dispatch.header = *plan;
    dispatch.header.checksum = (SnapshotChecksum){0};
    dispatch.spent = 0;
    dispatch.datagrams_max = ledger->tick - viewer->heard_tick > SILENT_TICKS ? 1 : DATAGRAMS_MAX;
    begin_datagram(&dispatch);
    const uint32_t allowance = budget_allowance(&viewer->budget, ledger->tick);
    add_events(&dispatch, allowance / 2);
    if (viewer->taken_tick == ledger->tick && add_nodes(&dispatch, allowance)) {
        dispatch.header.checksum = plan->checksum;
        send_datagram(&dispatch, SNAPSHOT_END_WHOLE);
        viewer->whole_tick = ledger->tick;
    } else {
        send_datagram(&dispatch, SNAPSHOT_END_CUT);
        viewer->snapshots_cut++;
    }
    viewer->sent_tick = ledger->tick;
    budget_spend(&viewer->budget, dispatch.spent);
}
