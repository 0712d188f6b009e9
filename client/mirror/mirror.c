#include "client/mirror/mirror.h"

#include "client/mirror/arrivals.h"
#include "client/mirror/census.h"
#include "client/mirror/inbox.h"
#include "client/mirror/interpolate.h"
#include "client/mirror/tree.h"
#include "protocol/snapshot_event.h"

enum {
    FORGETTINGS_PER_SECOND = 4,
    BLENDS_PER_SECOND = 5, // A longer gap between whole snapshots is not smoothed over.
};

struct Mirror {
    uint32_t tick_rate;
    uint32_t skipped; // Datagrams that were for an earlier mirror.
    uint8_t epoch;
    bool wants_repair, discards_scene;
    uint32_t first_tick; // Of the epoch's snapshots, or zero.
    uint32_t newest_tick;
    uint32_t forgotten_tick;
    bool is_quiet;
    uint32_t lull_tick; // Of the last quiet snapshot that an ordinary one has followed.
    uint32_t interval;  // The fewest ticks seen between two snapshots.
    uint64_t checksums;
    uint64_t mismatches;
    Census census;
    Tree tree;
    Arrivals arrivals;
    Inbox inbox; // It outlasts an epoch, as the numbers of events do.
};

Mirror *mirror_create(uint32_t tick_rate) {
    REQUIRE(tick_rate > 0 && tick_rate <= SNAPSHOT_LATE_TICKS_MAX);
    Mirror *mirror = calloc(1, sizeof *mirror);
    if (mirror) {
        mirror->tick_rate = tick_rate;
        mirror->interval = tick_rate / BLENDS_PER_SECOND + 1;
    }
    return mirror;
}

void mirror_destroy(Mirror *mirror) {
    if (mirror) {
        census_clear(&mirror->census);
        tree_free(&mirror->tree);
        inbox_free(&mirror->inbox);
        free(mirror);
    }
}

static uint32_t oldest_tick(const Mirror *mirror) {
    return mirror->newest_tick > mirror->tick_rate ? mirror->newest_tick - mirror->tick_rate : 0;
}

static void begin_epoch(Mirror *mirror, uint8_t epoch) {
    census_clear(&mirror->census);
    arrivals_forget_ticks(&mirror->arrivals);
    mirror->epoch = epoch;
    mirror->wants_repair = mirror->is_quiet = false;
    mirror->first_tick = mirror->newest_tick = mirror->forgotten_tick = 0;
}

// A datagram that is not taken is not acknowledged either, so the server counts it as lost.
static bool admit(Mirror *mirror, const SnapshotHeader *header) {
    if (header->epoch != mirror->epoch && header->number > mirror->arrivals.newest) {
        begin_epoch(mirror, header->epoch);
    }
    return header->epoch == mirror->epoch && header->tick > oldest_tick(mirror) &&
           arrivals_is_new(&mirror->arrivals, header->number);
}

static Status apply_event(Mirror *mirror, Reader *entries, uint32_t tick) {
    Event event;
    const uint32_t number = snapshot_event_read(entries, tick, &event);
    if (!*entries->failed && !mirror->discards_scene) {
        inbox_add(&mirror->inbox, number, &event);
    }
    blob_release(event.payload);
    return *entries->failed ? STATUS_INVALID : STATUS_OK;
}

static Status apply_entries(Mirror *mirror, Reader *entries, uint32_t tick) {
    Entry entry; // Only what each entry reads into it is looked at.
    entry.slot = 0;
    Status status = STATUS_OK;
    while (entries->left > 0 && status == STATUS_OK) {
        if (snapshot_event_is_next(entries)) {
            status = apply_event(mirror, entries, tick);
            continue;
        }
        entry_read(entries, tick, &entry);
        if (*entries->failed) {
            status = STATUS_INVALID;
        } else if (!mirror->discards_scene) {
            status = census_apply(&mirror->census, &entry, tick);
        }
        entry_release(&entry);
    }
    return status;
}

// One fault spoils every checksum until the repair, so it counts once.
static void verify(Mirror *mirror, const TickArrival *whole) {
    if (whole->checksum.slot_count == 0 || mirror->wants_repair || mirror->discards_scene) {
        return;
    }
    mirror->checksums++;
    if (census_checksum(&mirror->census, whole->checksum, whole->tick) != whole->checksum.sum) {
        mirror->mismatches++;
        mirror->wants_repair = true;
    }
}

static void advance(Mirror *mirror, uint32_t tick, bool is_quiet) {
    if (mirror->first_tick == 0 || tick < mirror->first_tick) {
        mirror->first_tick = tick;
    }
    if (tick > mirror->newest_tick) {
        if (mirror->newest_tick > 0 && tick - mirror->newest_tick < mirror->interval) {
            mirror->interval = tick - mirror->newest_tick;
        }
        if (mirror->is_quiet && !is_quiet) {
            mirror->lull_tick = mirror->newest_tick;
        }
        mirror->is_quiet = is_quiet;
        mirror->newest_tick = tick;
    }
    if (oldest_tick(mirror) - mirror->forgotten_tick > mirror->tick_rate / FORGETTINGS_PER_SECOND) {
        mirror->forgotten_tick = oldest_tick(mirror);
        census_forget_before(&mirror->census, mirror->forgotten_tick);
    }
}

Status mirror_receive_with(Mirror *mirror, Unpacker *unpacker, const uint8_t *bytes, size_t size,
                           MirrorReceipt *out) {
    *out = (MirrorReceipt){0};
    bool failed = false;
    SnapshotHeader header;
    Reader message = reader_open(unpacker, bytes, size, &failed);
    Reader entries = snapshot_decode(&message, &header);
    if (failed) {
        return STATUS_INVALID;
    }
    if (mirror->skipped > 0 && header.number <= mirror->skipped) {
        return STATUS_OK;
    }
    *out = (MirrorReceipt){
        .tick = header.tick, .input_applied = header.input_applied, .is_quiet = mirror->is_quiet};
    if (!admit(mirror, &header)) {
        return STATUS_OK;
    }
    const Status status = apply_entries(mirror, &entries, header.tick);
    if (status != STATUS_OK) {
        return status;
    }
    const TickArrival *whole = arrivals_add(&mirror->arrivals, &header);
    if (whole) {
        out->completes_tick = true;
        verify(mirror, whole);
    }
    advance(mirror, header.tick, header.is_quiet);
    out->is_cut = header.end == SNAPSHOT_END_CUT;
    out->is_quiet = mirror->is_quiet;
    out->rider = header.rider;
    return STATUS_OK;
}

Status mirror_receive(Mirror *mirror, const uint8_t *bytes, size_t size, MirrorReceipt *out) {
    Unpacker unpacker = {0};
    const Status status = mirror_receive_with(mirror, &unpacker, bytes, size, out);
    reader_free_unpacker(&unpacker);
    return status;
}

void mirror_start_at(Mirror *mirror, uint32_t number) {
    mirror->skipped = number > 0 ? number - 1 : 0;
}

void mirror_discard_scene(Mirror *mirror) {
    mirror->discards_scene = true;
}

SnapshotAck mirror_ack(const Mirror *mirror) {
    return (SnapshotAck){mirror->epoch, mirror->wants_repair, mirror->arrivals.newest,
                         mirror->arrivals.missing};
}

MirrorStats mirror_stats(const Mirror *mirror) {
    return (MirrorStats){
        .newest_tick = mirror->newest_tick,
        .nodes = mirror->census.lives.count,
        .datagrams = mirror->arrivals.received,
        .datagrams_lost = mirror->arrivals.received ? mirror->arrivals.newest - mirror->skipped -
                                                          mirror->arrivals.received
                                                    : 0,
        .checksums = mirror->checksums,
        .mismatches = mirror->mismatches,
    };
}

static Moment moment_at(const Mirror *mirror, double tick) {
    const uint32_t oldest = oldest_tick(mirror);
    const double earliest = oldest > mirror->first_tick ? oldest : mirror->first_tick;
    Moment moment = {
        .tick = tick > TICK_NEVER - 1.0 ? TICK_NEVER - 1.0
                : tick > earliest       ? tick
                                        : earliest,
        .whole_after = TICK_NEVER,
        .blend_ticks_max = mirror->tick_rate / BLENDS_PER_SECOND + 1,
        .oldest_tick = oldest,
    };
    for (uint32_t whole = mirror->newest_tick; whole > oldest && !moment.whole_before; whole--) {
        if (arrivals_is_whole(&mirror->arrivals, whole)) {
            *(whole > moment.tick ? &moment.whole_after : &moment.whole_before) = whole;
        }
    }
    // What ends a quiet spell happened just then, and not little by little since the heartbeat.
    if (moment.whole_before > 0 && moment.whole_before == mirror->lull_tick) {
        moment.blend_ticks_max = mirror->interval;
    }
    return moment;
}

Picture mirror_sample(Mirror *mirror, double tick) {
    Census *census = &mirror->census;
    const Moment moment = moment_at(mirror, tick);
    bool is_rearranged = census->lost_shown_life;
    for (uint32_t i = 0; i < census->lives.count; i++) {
        interpolate_look_ahead(census->lives.items, census->lives.count, i);
        Life *life = census->lives.items[i];
        const bool is_shown = moment.tick >= life->shown_tick && moment.tick < life->removed_tick;
        is_rearranged |= is_shown != life->is_shown;
        life->is_shown = is_shown;
        is_rearranged |= is_shown && interpolate_life(life, &moment);
    }
    // A failure is tried again on the next frame.
    census->lost_shown_life =
        is_rearranged && !tree_arrange(&mirror->tree, census->lives.items, census->lives.count);
    const uint32_t event_count = inbox_take(&mirror->inbox, moment.oldest_tick, moment.tick);
    return (Picture){.nodes = mirror->tree.nodes.items,
                     .count = mirror->tree.nodes.count,
                     .tick = moment.tick,
                     .tick_rate = mirror->tick_rate,
                     .events = mirror->inbox.events.items,
                     .event_count = event_count};
}
