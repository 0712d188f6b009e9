#include "server/replicate/viewer.h"

#include <string.h>

#include "server/sim/scene.h"

enum {
    UNANSWERED_MAX = 1024,  // Beyond this the oldest datagram counts as lost.
    EPOCH_TICKS_MIN = 60,   // A repair resends everything, so a client gets one only this often.
    QUEUE_KEPT_ITEMS = 128, // An emptied queue larger than this gives its memory back.
};

static bool make_room(Viewer *viewer, const Ledger *ledger) {
    const uint32_t count = ledger->nodes.count;
    if (count == viewer->slots.count) {
        return true;
    }
    const bool has_room =
        array_reserve(&viewer->slots, count) && slot_set_reserve(&viewer->pending, count) &&
        slot_set_reserve(&viewer->held, count) && interest_reserve(&viewer->interest, count);
    viewer->slots.count = has_room ? count : viewer->slots.count;
    return has_room;
}

static void forget_everything(Viewer *viewer, const Ledger *ledger) {
    for (uint32_t slot = 0; slot < viewer->slots.count; slot++) {
        viewer->slots.items[slot].acknowledged = 0;
    }
    for (uint32_t word = 0; word < viewer->pending.count; word++) {
        viewer->pending.items[word] = viewer->interest.present.items[word];
    }
    slot_set_clear(&viewer->held);
    viewer->sent.count = viewer->first_sent = 0;
    viewer->sent_slots.count = viewer->first_sent_slot = 0;
    budget_rest(&viewer->budget, viewer->last_number, ledger->tick);
    viewer->epoch_tick = viewer->heard_tick = ledger->tick;
}

Viewer *viewer_create(const Ledger *ledger, uint32_t player, const ReplicatorOptions *options) {
    Viewer *viewer = calloc(1, sizeof *viewer);
    if (!viewer || !make_room(viewer, ledger)) {
        viewer_destroy(viewer);
        return NULL;
    }
    viewer->interest.player = player;
    viewer->interest.vantage = vantage_create(options->game_size, player);
    viewer->budget =
        budget_create(options->bytes_per_second, observe_tick_rate(ledger->scene), ledger->tick);
    viewer->joined_tick = scene_tick(ledger->scene);
    forget_everything(viewer, ledger);
    return viewer;
}

void viewer_destroy(Viewer *viewer) {
    if (viewer) {
        array_free(&viewer->slots);
        array_free(&viewer->sent_ticks);
        array_free(&viewer->chosen);
        interest_free(&viewer->interest);
        array_free(&viewer->pending);
        array_free(&viewer->held);
        array_free(&viewer->sent);
        array_free(&viewer->sent_slots);
        outbox_free(&viewer->outbox);
        free(viewer);
    }
}

// To the client a node that comes into view is born, and one that leaves it is removed. Only in its
// first snapshot can it be told the true tick of a birth, as no earlier checksum says otherwise.
static void take_comings_and_goings(Viewer *viewer, Ledger *ledger) {
    const Interest *interest = &viewer->interest;
    for (uint32_t word = 0; word < interest->present.count; word++) {
        const uint64_t present = interest->present.items[word];
        const uint64_t turned = present ^ interest->former.items[word];
        if (!turned) {
            continue;
        }
        viewer->pending.items[word] = (viewer->pending.items[word] & ~turned) |
                                      (turned & (present | viewer->held.items[word]));
        for (uint64_t bits = turned; bits;) {
            const uint32_t slot = slot_set_take(word, &bits);
            viewer->present_count = slot_set_has(&interest->present, slot)
                                        ? viewer->present_count + 1
                                        : viewer->present_count - 1;
            if (ledger->nodes.items[slot].row == 0) {
                ledger->nodes.items[slot].row = ++ledger->last_row;
            }
            *viewer_slot(viewer, ledger, slot) =
                (ViewerSlot){.turned_tick = viewer->taken_tick ? ledger->tick : 0};
        }
    }
}

bool viewer_take_capture(Viewer *viewer, Ledger *ledger) {
    if (!make_room(viewer, ledger)) {
        return false;
    }
    if (interest_advance(&viewer->interest, ledger)) {
        take_comings_and_goings(viewer, ledger);
    }
    uint64_t *pending = viewer->pending.items;
    const uint64_t *present = viewer->interest.present.items;
    for (uint32_t word = 0, count = ledger->changed.count; word < count; word++) {
        pending[word] |= ledger->changed.items[word] & present[word];
    }
    if (viewer->taken_tick == 0) {
        viewer->heard_tick = viewer->whole_tick = ledger->tick;
    }
    viewer->taken_tick = ledger->tick;
    return true;
}

static void drop_oldest(Viewer *viewer) {
    viewer->first_sent_slot += viewer->sent.items[viewer->first_sent++].slot_count;
}

// Moves the queues down once half is spent, so that each item is moved about once.
static void compact(Viewer *viewer) {
    const uint32_t datagrams = viewer->sent.count - viewer->first_sent;
    const uint32_t slots = viewer->sent_slots.count - viewer->first_sent_slot;
    if (viewer->first_sent == 0 || viewer->first_sent < datagrams) {
        return;
    }
    memmove(viewer->sent.items, viewer->sent.items + viewer->first_sent,
            datagrams * sizeof *viewer->sent.items);
    if (slots > 0) {
        memmove(viewer->sent_slots.items, viewer->sent_slots.items + viewer->first_sent_slot,
                slots * sizeof *viewer->sent_slots.items);
    } else if (datagrams == 0 &&
               viewer->sent_slots.capacity > QUEUE_KEPT_ITEMS + viewer->sent_slots.count * 8) {
        array_free(&viewer->sent_slots);
    }
    viewer->sent.count = datagrams;
    viewer->sent_slots.count = slots;
    viewer->first_sent = viewer->first_sent_slot = 0;
}

void viewer_remember(Viewer *viewer, SentDatagram datagram, const uint32_t *slots) {
    if (viewer->sent.count - viewer->first_sent == UNANSWERED_MAX) {
        drop_oldest(viewer);
        compact(viewer);
    }
    const uint32_t count = viewer->sent_slots.count;
    if (array_reserve(&viewer->sent_slots, count + datagram.slot_count + 1) &&
        array_push(&viewer->sent, datagram)) {
        memcpy(viewer->sent_slots.items + count, slots, datagram.slot_count * sizeof *slots);
        viewer->sent_slots.count += datagram.slot_count;
    }
}

static void acknowledge_slot(Viewer *viewer, const Ledger *ledger, uint32_t slot, uint32_t tick) {
    ViewerSlot *known = viewer_slot(viewer, ledger, slot);
    if (tick < known->turned_tick) {
        return;
    }
    if (tick > known->acknowledged) {
        known->acknowledged = tick;
    }
    if (slot_set_has(&viewer->interest.present, slot)) {
        if (tick >= ledger->nodes.items[slot].changed_tick) {
            slot_set_remove(&viewer->pending, slot);
        }
    } else {
        slot_set_remove(&viewer->pending, slot);
        slot_set_remove(&viewer->held, slot);
    }
}

static bool has_arrived(const SentDatagram *datagram, SnapshotAck ack) {
    const uint32_t behind = ack.newest - datagram->number;
    if (behind + datagram->earlier_parts > SNAPSHOT_ACK_WINDOW) {
        return false;
    }
    const uint64_t needed = ((2ULL << datagram->earlier_parts) - 1) << behind;
    return ((uint64_t)ack.missing << 1 & needed) == 0;
}

void viewer_settle_ack(Viewer *viewer, const Ledger *ledger) {
    const SnapshotAck ack = viewer->ack;
    viewer->ack.newest = 0;
    uint32_t next_slot = viewer->first_sent_slot;
    for (uint32_t i = viewer->first_sent;
         i < viewer->sent.count && viewer->sent.items[i].number <= ack.newest; i++) {
        SentDatagram *datagram = &viewer->sent.items[i];
        if (!datagram->is_acknowledged && has_arrived(datagram, ack)) {
            datagram->is_acknowledged = true;
            viewer->heard_tick = ledger->tick;
            budget_note_arrival(&viewer->budget, datagram->size, ledger->tick - datagram->tick);
            if (datagram->events.end > 0) {
                outbox_acknowledge(&viewer->outbox, datagram->events);
            }
            for (uint32_t j = 0; j < datagram->slot_count; j++) {
                acknowledge_slot(viewer, ledger, viewer->sent_slots.items[next_slot + j],
                                 datagram->tick);
            }
        }
        next_slot += datagram->slot_count;
    }
    if (ack.newest > viewer->heard_number && viewer->heard_tick == ledger->tick) {
        viewer->heard_number = ack.newest;
        budget_note_answer(&viewer->budget, ack.newest, ledger->tick);
    }
    while (viewer->first_sent < viewer->sent.count) {
        const SentDatagram *oldest = &viewer->sent.items[viewer->first_sent];
        if (!oldest->is_acknowledged &&
            (uint64_t)oldest->number + SNAPSHOT_ACK_WINDOW >= ack.newest) {
            break;
        }
        drop_oldest(viewer);
    }
    compact(viewer);
}

bool viewer_note_ack(Viewer *viewer, const Ledger *ledger, SnapshotAck ack) {
    if (ack.epoch != viewer->epoch || ack.newest > viewer->last_number) {
        return false;
    }
    if (ack.wants_repair && ledger->tick - viewer->epoch_tick >= EPOCH_TICKS_MIN) {
        viewer->epoch = (uint8_t)((viewer->epoch + 1) % SNAPSHOT_EPOCHS);
        forget_everything(viewer, ledger);
        return true;
    }
    if (ack.newest == viewer->ack.newest) {
        viewer->ack.missing &= ack.missing;
    } else if (ack.newest > viewer->ack.newest) {
        viewer->ack = ack;
    }
    return false;
}
