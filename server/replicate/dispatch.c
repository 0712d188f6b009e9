#include "server/replicate/dispatch.h"

#include "protocol/snapshot_event.h"

enum {
    DATAGRAMS_MAX = 24,      // In one snapshot. What does not fit goes first in the next.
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
    EntryWriter entries;
    uint16_t slot_count;
    uint8_t earlier_parts;
    OutboxRange events;
    uint32_t slots[SLOTS_MAX + 1];
    uint8_t bytes[SNAPSHOT_ENTRY_BYTES_MAX];
} Dispatch;

static void begin_datagram(Dispatch *dispatch) {
    dispatch->entries = (EntryWriter){.bytes = writer_into(dispatch->bytes, sizeof dispatch->bytes),
                                      .tick = dispatch->ledger->tick};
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
    const SentDatagram sent = {header->number,          header->tick, dispatch->slot_count,
                               dispatch->earlier_parts, false,        dispatch->events};
    viewer_remember(dispatch->viewer, sent, dispatch->slots);
    dispatch->sink(dispatch->context, bytes, message.size);
    header->part++;
    begin_datagram(dispatch);
}

static FieldSet fields_since(const LedgerNode *node, uint32_t tick) {
    FieldSet changed = 0;
    for (FieldSet fields = node->replica.changed; fields;) {
        const uint32_t field = replica_next_field(&fields);
        changed |= (FieldSet)(replica_get(&node->replica, field).since > tick) << field;
    }
    return changed;
}

// Writes one short entry for each tick and form among the axes. False if some axis has no form.
static bool write_axes(EntryWriter *entries, uint32_t slot, const LedgerNode *node,
                       uint32_t acknowledged) {
    const struct ReplicaNumber *numbers = node->replica.numbers;
    Nudge pairs[ENTRY_AXES] = {0};
    uint32_t left = 0;
    uint32_t nudged = 0;
    for (uint32_t axis = 0; axis < ENTRY_AXES; axis++) {
        const Track *track = &numbers[axis].track;
        if (numbers[axis].since <= acknowledged) {
            continue;
        }
        left |= 1U << axis;
        if (node->nudge_needs[axis] <= acknowledged) {
            nudged |= 1U << axis;
            pairs[axis] = node->nudges[axis];
        } else if (!track->is_tween && track->acceleration == 0) {
            pairs[axis] = (Nudge){track->value, track->speed};
        } else {
            return false;
        }
    }
    while (left) {
        const uint32_t first = (uint32_t)__builtin_ctz(left);
        const bool is_nudge = nudged >> first & 1;
        uint32_t group = 0;
        for (uint32_t axis = first; axis < ENTRY_AXES; axis++) {
            group |= (uint32_t)(numbers[axis].since == numbers[first].since) << axis;
        }
        group &= left & (is_nudge ? nudged : ~nudged);
        entry_write_axes(entries, slot, group, numbers[first].since, is_nudge, pairs);
        left &= ~group;
    }
    return true;
}

// False, writing nothing, if the datagram has no room.
static bool write_node(Dispatch *dispatch, uint32_t slot) {
    const LedgerNode *node = &dispatch->ledger->nodes.items[slot];
    const uint32_t acknowledged = dispatch->viewer->acknowledged.items[slot];
    EntryWriter entries = dispatch->entries;
    if (!ledger_shows(node, dispatch->viewer->player)) {
        entry_write_removal(&entries, slot, node->turned_tick);
    } else if (node->rest_changed_tick > acknowledged ||
               !write_axes(&entries, slot, node, acknowledged)) {
        entry_write_fields(&entries, slot, &node->replica, fields_since(node, acknowledged));
    }
    if (entries.bytes.failed) {
        return false;
    }
    dispatch->entries = entries;
    return true;
}

// A node too large for a datagram takes one for its numbers and words, and one for each of its
// declarations. Each carries a new node's id, so that it makes sense alone.
static void write_split_node(Dispatch *dispatch, uint32_t slot) {
    const LedgerNode *node = &dispatch->ledger->nodes.items[slot];
    const FieldSet fields = fields_since(node, dispatch->viewer->acknowledged.items[slot]);
    entry_write_fields(&dispatch->entries, slot, &node->replica, fields & ~FIELDS_DECLARED);
    uint8_t parts = 0;
    for (FieldSet declarations = fields & FIELDS_DECLARED; declarations; parts++) {
        const FieldSet piece = (FieldSet)1 << replica_next_field(&declarations);
        send_datagram(dispatch, SNAPSHOT_END_MORE);
        entry_write_fields(&dispatch->entries, slot, &node->replica,
                           piece | (fields & FIELD_OF_WORD(WORD_ID)));
    }
    dispatch->earlier_parts = parts;
}

// Starts another datagram, unless this snapshot may have no more.
static bool turn_over(Dispatch *dispatch) {
    if (dispatch->entries.values == 0) {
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
    const bool must_turn = slot < dispatch->entries.slot || dispatch->earlier_parts > 0;
    if (must_turn || !write_node(dispatch, slot)) {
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

// Adds the pending slots from `first` up to `end`. False if one had to wait.
static bool add_nodes(Dispatch *dispatch, uint32_t first, uint32_t end) {
    Viewer *viewer = dispatch->viewer;
    for (uint32_t slot = slot_set_next(&viewer->pending, first); slot < end;
         slot = slot_set_next(&viewer->pending, slot + 1)) {
        if (!ledger_shows(&dispatch->ledger->nodes.items[slot], viewer->player) &&
            !slot_set_has(&viewer->held, slot)) {
            slot_set_remove(&viewer->pending, slot);
        } else if (!add_node(dispatch, slot)) {
            viewer->resume_slot = slot;
            return false;
        }
    }
    return true;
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
static void add_events(Dispatch *dispatch) {
    const Outbox *outbox = &dispatch->viewer->outbox;
    for (uint32_t i = 0; i < outbox->waiting.count;) {
        if (write_event(dispatch, &outbox->waiting.items[i])) {
            i++;
        } else if (dispatch->header.part + 1 >= EVENT_DATAGRAMS_MAX || !turn_over(dispatch)) {
            return;
        }
    }
}

void dispatch_snapshot(const Ledger *ledger, Viewer *viewer, uint32_t input_applied,
                       SnapshotChecksum checksum, SnapshotSink *sink, void *context) {
    Dispatch dispatch; // Not cleared: its buffers would cost more than the rest of a snapshot.
    dispatch.ledger = ledger;
    dispatch.viewer = viewer;
    dispatch.sink = sink;
    dispatch.context = context;
    dispatch.header = (SnapshotHeader){
        .epoch = viewer->epoch, .tick = ledger->tick, .input_applied = input_applied};
    dispatch.datagrams_max = ledger->tick - viewer->heard_tick > SILENT_TICKS ? 1 : DATAGRAMS_MAX;
    begin_datagram(&dispatch);
    add_events(&dispatch);

    const uint32_t first = viewer->resume_slot;
    viewer->resume_slot = 0;
    if (add_nodes(&dispatch, first, SLOT_NONE) && add_nodes(&dispatch, 0, first)) {
        dispatch.header.checksum = checksum;
        send_datagram(&dispatch, SNAPSHOT_END_WHOLE);
    } else {
        send_datagram(&dispatch, SNAPSHOT_END_CUT);
    }
}
