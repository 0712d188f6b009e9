#include "server/replicate/replicator.h"

#include "server/replicate/dispatch.h"
#include "server/sim/events.h"

// Every eighth snapshot checks a sixteenth of the slots or more, so at 30 snapshots a second a
// wrong mirror is noticed within 4.3 s, and within about one in a scene of 128 nodes.
enum { CAPTURES_PER_CHECKSUM = 8, CHECKSUMS_PER_ROUND = 16, CHECKSUM_SLOTS_MIN = 32 };

struct Replicator {
    Ledger ledger;
    ARRAY(Viewer *) viewers;
    uint32_t captures;
    uint32_t next_checked_slot;
    SnapshotChecksum checksum; // Of the last capture, over the nodes that everyone sees.
};

Replicator *replicator_create(Scene *scene) {
    Replicator *replicator = malloc(sizeof *replicator);
    if (replicator) {
        *replicator = (Replicator){.ledger = ledger_create(scene)};
    }
    return replicator;
}

void replicator_destroy(Replicator *replicator) {
    if (!replicator) {
        return;
    }
    for (uint32_t i = 0; i < replicator->viewers.count; i++) {
        viewer_destroy(replicator->viewers.items[i]);
    }
    array_free(&replicator->viewers);
    ledger_destroy(&replicator->ledger);
    free(replicator);
}

static uint32_t sum_for_audience(const Replicator *replicator, uint32_t audience) {
    const SnapshotChecksum *range = &replicator->checksum;
    uint32_t sum = 0;
    for (uint32_t slot = range->first_slot; slot < range->first_slot + range->slot_count; slot++) {
        if (replicator->ledger.nodes.items[slot].audience == audience) {
            sum += ledger_checksum(&replicator->ledger, slot);
        }
    }
    return sum;
}

static void choose_checksum(Replicator *replicator) {
    const uint32_t slots = replicator->ledger.nodes.count;
    const uint32_t first =
        replicator->next_checked_slot < slots ? replicator->next_checked_slot : 0;
    const uint32_t share = (slots + CHECKSUMS_PER_ROUND - 1) / CHECKSUMS_PER_ROUND;
    const uint32_t wanted = share > CHECKSUM_SLOTS_MIN ? share : CHECKSUM_SLOTS_MIN;
    const uint32_t count = wanted < slots - first ? wanted : slots - first;
    replicator->next_checked_slot = first + count;
    replicator->checksum = (SnapshotChecksum){.first_slot = first, .slot_count = count};
    replicator->checksum.sum = sum_for_audience(replicator, 0);
}

static void share_events(Replicator *replicator) {
    Event event;
    PlayerId audience;
    while (events_take(replicator->ledger.scene, &event, &audience)) {
        for (uint32_t i = 0; i < replicator->viewers.count; i++) {
            Viewer *viewer = replicator->viewers.items[i];
            if ((audience == 0 || audience == viewer->player) &&
                event.tick >= viewer->joined_tick) {
                outbox_add(&viewer->outbox, &event);
            }
        }
        blob_release(event.payload);
    }
}

Status replicator_capture(Replicator *replicator, uint32_t tick) {
    for (uint32_t i = 0; i < replicator->viewers.count; i++) {
        viewer_prefetch(replicator->viewers.items[i]);
    }
    const Status status = ledger_capture(&replicator->ledger, tick);
    if (status != STATUS_OK) {
        return status;
    }
    share_events(replicator);
    for (uint32_t i = 0; i < replicator->viewers.count; i++) {
        if (!viewer_take_capture(replicator->viewers.items[i], &replicator->ledger)) {
            return STATUS_NO_MEMORY;
        }
    }
    replicator->checksum = (SnapshotChecksum){0};
    if (++replicator->captures % CAPTURES_PER_CHECKSUM == 0) {
        choose_checksum(replicator);
    }
    return STATUS_OK;
}

Viewer *replicator_add_viewer(Replicator *replicator, uint32_t player) {
    Viewer *viewer = viewer_create(&replicator->ledger, player);
    if (viewer && !array_push(&replicator->viewers, viewer)) {
        viewer_destroy(viewer);
        return NULL;
    }
    return viewer;
}

void replicator_remove_viewer(Replicator *replicator, Viewer *viewer) {
    for (uint32_t i = 0; i < replicator->viewers.count; i++) {
        if (replicator->viewers.items[i] == viewer) {
            replicator->viewers.items[i] = replicator->viewers.items[--replicator->viewers.count];
            viewer_destroy(viewer);
            return;
        }
    }
}

void replicator_send(Replicator *replicator, Viewer *viewer, uint32_t input_applied,
                     SnapshotSink *sink, void *context) {
    REQUIRE(replicator->ledger.tick > 0);
    viewer_settle_ack(viewer, &replicator->ledger);
    SnapshotChecksum checksum = replicator->checksum;
    if (viewer->player != 0) {
        checksum.sum += sum_for_audience(replicator, viewer->player);
    }
    dispatch_snapshot(&replicator->ledger, viewer, input_applied, checksum, sink, context);
}

bool replicator_acknowledge(Replicator *replicator, Viewer *viewer, SnapshotAck ack) {
    return viewer_note_ack(viewer, &replicator->ledger, ack);
}

Replicator *replicator_create_with(Scene *scene, ReplicatorOptions options) {
    (void)options;
    return replicator_create(scene);
}
void replicator_set_screen(Viewer *viewer, Vec2 size) {
    (void)viewer, (void)size;
}
void replicator_follow(Viewer *viewer, uint32_t player) {
    (void)viewer, (void)player;
}
void replicator_roam(Viewer *viewer, Frame view) {
    (void)viewer, (void)view;
}
void replicator_send_with(Replicator *replicator, Viewer *viewer, uint32_t input_applied,
                          SnapshotRider rider, SnapshotSink *sink, void *context) {
    (void)rider;
    replicator_send(replicator, viewer, input_applied, sink, context);
}
