#include "server/replicate/replicator.h"

#include "server/replicate/dispatch.h"
#include "server/replicate/warm.h"
#include "server/sim/events.h"
#include "shared/base/warm.h"
#include "shared/content/scale_mode.h"

// Every eighth snapshot checks a sixteenth of the slots or more, so at 30 snapshots a second a
// wrong mirror is noticed within 4.3 s, and within about one in a scene of 128 nodes.
enum { CAPTURES_PER_CHECKSUM = 8, CHECKSUMS_PER_ROUND = 16, CHECKSUM_SLOTS_MIN = 32 };

enum { ROAMED_SIZES_MOST = 4 }; // Of the game.

struct Replicator {
    Ledger ledger;
    ARRAY(Viewer *) viewers;
    uint32_t captures;
    ReplicatorOptions options;
    ReplicatorTap tap;
};

Replicator *replicator_create_with(Scene *scene, ReplicatorOptions options) {
    Replicator *replicator = malloc(sizeof *replicator);
    if (replicator) {
        *replicator =
            (Replicator){.ledger = ledger_create(scene, options.game_size), .options = options};
    }
    return replicator;
}

Replicator *replicator_create(Scene *scene) {
    return replicator_create_with(scene, (ReplicatorOptions){0});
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

void replicator_set_tap(Replicator *replicator, ReplicatorTap tap) {
    replicator->tap = tap;
}

static SnapshotChecksum next_checksum(Ledger *ledger, Viewer *viewer) {
    const uint32_t slots = ledger->nodes.count;
    const uint32_t first = viewer->next_checked_slot < slots ? viewer->next_checked_slot : 0;
    const uint32_t share = (slots + CHECKSUMS_PER_ROUND - 1) / CHECKSUMS_PER_ROUND;
    const uint32_t wanted = share > CHECKSUM_SLOTS_MIN ? share : CHECKSUM_SLOTS_MIN;
    const uint32_t count = wanted < slots - first ? wanted : slots - first;
    viewer->next_checked_slot = first + count;
    SnapshotChecksum checksum = {.first_slot = first, .slot_count = count};
    const SlotSet *present = &viewer->interest.present;
    for (uint32_t slot = slot_set_next(present, first); slot < first + count;
         slot = slot_set_next(present, slot + 1)) {
        checksum.sum +=
            ledger_checksum(ledger, slot, viewer_slot(viewer, ledger, slot)->turned_tick);
    }
    return checksum;
}

static bool concerns(const Ledger *ledger, const Viewer *viewer, const Event *event,
                     PlayerId audience) {
    return (audience == 0 || audience == viewer->interest.player) &&
           event->tick >= viewer->joined_tick &&
           (event->place != EVENT_IN_SCENE ||
            vantage_notices(&viewer->interest.vantage, ledger, event->position));
}

static void share_events(Replicator *replicator) {
    Event event;
    PlayerId audience;
    while (events_take(replicator->ledger.scene, &event, &audience)) {
        for (uint32_t i = 0; i < replicator->viewers.count; i++) {
            Viewer *viewer = replicator->viewers.items[i];
            if (concerns(&replicator->ledger, viewer, &event, audience)) {
                outbox_add(&viewer->outbox, &event);
            }
        }
        if (replicator->tap.event) {
            replicator->tap.event(replicator->tap.context, &event, audience);
        }
        blob_release(event.payload);
    }
    const uint32_t tick = replicator->ledger.tick,
                   second = observe_tick_rate(replicator->ledger.scene);
    for (uint32_t i = 0; i < replicator->viewers.count; i++) {
        outbox_trim(&replicator->viewers.items[i]->outbox, tick > second ? tick - second : 0);
    }
}

void replicator_warm(const Replicator *replicator) {
    warm_bytes(replicator, sizeof *replicator);
    warm_array(&replicator->viewers);
    ledger_warm(&replicator->ledger);
    for (uint32_t i = 0; i < replicator->viewers.count; i++) {
        viewer_warm(replicator->viewers.items[i]);
    }
}

Status replicator_capture(Replicator *replicator, uint32_t tick) {
    const Status status = ledger_capture(&replicator->ledger, tick);
    if (status != STATUS_OK) {
        return status;
    }
    for (uint32_t i = 0; i < replicator->viewers.count; i++) {
        if (!viewer_take_capture(replicator->viewers.items[i], &replicator->ledger)) {
            return STATUS_NO_MEMORY;
        }
    }
    share_events(replicator);
    replicator->captures++;
    if (replicator->tap.capture) {
        replicator->tap.capture(replicator->tap.context, &replicator->ledger);
    }
    return STATUS_OK;
}

Status replicator_repeat(Replicator *replicator) {
    Ledger *ledger = &replicator->ledger;
    for (uint32_t i = 0; i < replicator->viewers.count; i++) {
        Viewer *viewer = replicator->viewers.items[i];
        if (viewer->taken_tick != ledger->tick && !viewer_take_capture(viewer, ledger)) {
            return STATUS_NO_MEMORY;
        }
        budget_pass_pause(&viewer->budget);
        viewer->news_tick = ledger->tick;
        viewer->quiet_number = 0;
    }
    return STATUS_OK;
}

uint32_t replicator_last_number(const Viewer *viewer) {
    return viewer->last_number;
}

void replicator_number_after(Viewer *viewer, uint32_t number) {
    viewer->last_number = viewer->heard_number = viewer->budget.tally_number = number;
}

void replicator_succeed(Viewer *viewer, const Viewer *former) {
    replicator_number_after(viewer, former->last_number);
    viewer->epoch = (uint8_t)((former->epoch + 1) % SNAPSHOT_EPOCHS);
    viewer->outbox.last_number = former->outbox.last_number;
    viewer->interest.vantage.screen_size = former->interest.vantage.screen_size;
    viewer->interest.vantage.player = former->interest.vantage.player;
    viewer->interest.vantage.is_roaming = former->interest.vantage.is_roaming;
    viewer->interest.vantage.roamed = former->interest.vantage.roamed;
}

Viewer *replicator_add_viewer(Replicator *replicator, uint32_t player) {
    Viewer *viewer = viewer_create(&replicator->ledger, player, &replicator->options);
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

// Takes NaN for `least`.
static float bounded(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

void replicator_set_screen(Viewer *viewer, Vec2 size) {
    Vantage *vantage = &viewer->interest.vantage;
    const Vec2 most = vec2_scale(vantage->game_size, SCALE_RESIZE_MOST);
    vantage->screen_size = (Vec2){bounded(size.x, 1, most.x), bounded(size.y, 1, most.y)};
    vantage->is_stale = true;
}

void replicator_follow(Viewer *viewer, uint32_t player) {
    Vantage *vantage = &viewer->interest.vantage;
    REQUIRE(viewer->interest.player == 0);
    vantage->player = player;
    vantage->is_roaming = false;
    vantage->is_stale = true;
}

void replicator_roam(Viewer *viewer, Frame view) {
    Vantage *vantage = &viewer->interest.vantage;
    REQUIRE(viewer->interest.player == 0);
    const Vec2 most = vec2_scale(vantage->game_size, ROAMED_SIZES_MOST);
    vantage->roamed = (Frame){bounded(view.x, -NUMBER_LIMIT, NUMBER_LIMIT),
                              bounded(view.y, -NUMBER_LIMIT, NUMBER_LIMIT),
                              bounded(view.width, 1, most.x), bounded(view.height, 1, most.y)};
    vantage->is_roaming = vantage->is_stale = true;
}

// Notes whether the viewer has had nothing to learn for as long as lies between heartbeats.
static bool has_gone_quiet(const Replicator *replicator, Viewer *viewer, bool has_rider,
                           uint32_t beat_ticks) {
    const uint32_t tick = replicator->ledger.tick;
    if (!replicator->options.goes_quiet || has_rider || viewer->taken_tick != tick ||
        viewer->outbox.waiting.count > 0 || slot_set_next(&viewer->pending, 0) != SLOT_NONE) {
        viewer->news_tick = tick;
        viewer->quiet_number = 0;
    } else if (!viewer->quiet_number && tick - viewer->news_tick >= beat_ticks) {
        viewer->quiet_number = viewer->last_number + 1;
    }
    return viewer->quiet_number != 0;
}

void replicator_send_with(Replicator *replicator, Viewer *viewer, uint32_t input_applied,
                          SnapshotRider rider, SnapshotSink *sink, void *context) {
    Ledger *ledger = &replicator->ledger;
    REQUIRE(ledger->tick > 0 && rider.size <= SNAPSHOT_RIDER_BYTES_MAX);
    viewer_settle_ack(viewer, ledger);
    const uint32_t beat_ticks = viewer->budget.tick_rate / SNAPSHOT_HEARTBEATS_PER_SECOND;
    SnapshotHeader plan = {.epoch = viewer->epoch,
                           .tick = ledger->tick,
                           .input_applied = input_applied,
                           .is_quiet =
                               has_gone_quiet(replicator, viewer, rider.size > 0, beat_ticks),
                           .rider = rider};
    if (plan.is_quiet) {
        budget_rest(&viewer->budget, viewer->last_number, ledger->tick);
    }
    // A client that has not heard that the match is quiet would take the silence for loss.
    const bool is_heartbeat = plan.is_quiet && viewer->heard_number >= viewer->quiet_number;
    if (is_heartbeat && ledger->tick - viewer->sent_tick < beat_ticks) {
        return;
    }
    if (is_heartbeat || replicator->captures % CAPTURES_PER_CHECKSUM == 0) {
        plan.checksum = next_checksum(ledger, viewer);
    }
    dispatch_snapshot(ledger, viewer, &plan, sink, context);
}

void replicator_send(Replicator *replicator, Viewer *viewer, uint32_t input_applied,
                     SnapshotSink *sink, void *context) {
    replicator_send_with(replicator, viewer, input_applied, (SnapshotRider){0}, sink, context);
}

ViewerStats replicator_viewer_stats(const Viewer *viewer) {
    return (ViewerStats){.nodes = viewer->present_count,
                         .bytes_per_second = viewer->budget.rate,
                         .snapshots_cut = viewer->snapshots_cut,
                         .is_quiet = viewer->quiet_number != 0};
}

bool replicator_acknowledge(Replicator *replicator, Viewer *viewer, SnapshotAck ack) {
    return viewer_note_ack(viewer, &replicator->ledger, ack);
}
