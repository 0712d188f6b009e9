#include "server/host/room.h"

#include <inttypes.h>
#include <math.h>

#include "server/match/match_progress.h"
#include "server/match/reload.h"
#include "shared/base/hash.h"
#include "shared/base/warm.h"

enum { TICKS_AVERAGED = 16 };

Room room_make(RoomShared *shared, const Game *game, uint32_t id) {
    return (Room){.shared = shared,
                  .game = game,
                  .info = game_info(game),
                  .id = id,
                  .pace = {.slowdown = 1},
                  .bots_wanted = shared->options.bots};
}

void room_free(Room *room) {
    recorder_destroy(room->recorder);
    LobbyCounters *counters = &room->shared->counters;
    counters->players -= room->seat_count - room->spectator_count;
    counters->spectators -= room->spectator_count;
    counters->running_matches -= room->match ? 1 : 0;
    for (uint32_t i = 0; i < room->guides.count; i++) {
        guide_free(&room->guides.items[i]);
    }
    array_free(&room->guides);
    courier_free(&room->courier);
    probe_free(&room->probe);
    replicator_destroy(room->replicator);
    match_destroy(room->match);
}

static void log_print(void *context, const char *text, size_t size) {
    Room *room = context;
    const Log *log = room->shared->options.log;
    if (room->prints < ROOM_PRINTS_PER_SECOND_MAX) {
        const int shown = size < ERROR_MESSAGE_BYTES ? (int)size : ERROR_MESSAGE_BYTES;
        log_match(log, LOG_INFO, room->id, room->info->name, "match %" PRIu32 ": %.*s", room->id,
                  shown, text);
    } else if (room->prints == ROOM_PRINTS_PER_SECOND_MAX) {
        log_match(log, LOG_WARNING, room->id, room->info->name,
                  "match %" PRIu32 " prints over %d lines a second; the rest are left out",
                  room->id, ROOM_PRINTS_PER_SECOND_MAX);
    }
    room->prints++;
}

static Status out_of_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for snapshots");
}

static bool is_alone(const Room *room) {
    return room->shared->counters.running_matches <= (room->match ? 1U : 0U);
}

static bool is_overdue(void *context, bool is_loading) {
    const Room *room = context;
    return stopwatch_has_passed(&room->shared->stopwatch,
                                ration_cutoff_seconds(is_loading, is_alone(room)));
}

MatchOptions room_match_options(Room *room) {
    const RoomShared *shared = room->shared;
    MatchOptions options = match_default_options();
    options.seed = hash_add(shared->options.seed, room->id);
    options.workspace = shared->workspace;
    options.print = log_print;
    options.is_overdue = is_overdue;
    options.print_context = room;
    options.recoverable = shared->options.reloads;
    options.observer = shared->options.strict ? &room->scrutiny.observer : NULL;
    return options;
}

static Status create_replicator(Room *room, Error *error) {
    room->captured_tick = 0;
    const uint32_t budget = room->shared->options.bytes_per_second;
    const ReplicatorOptions replication = {
        .game_size = {(float)room->info->width, (float)room->info->height},
        .bytes_per_second = budget ? budget : REPLICATOR_BUDGET_USUAL,
        .goes_quiet = true};
    room->replicator = replicator_create_with(match_scene(room->match), replication);
    return room->replicator ? STATUS_OK : out_of_memory(error);
}

static Recorder *recorder_of(Room *room) {
    if (!room->recorder) {
        room->recorder = recorder_create(room->shared->options.archive, room->info->name, room->id);
    }
    return room->recorder;
}

void room_record(Room *room) {
    if (room->replicator) {
        recorder_follow(recorder_of(room), room->match, room->replicator, room->parcel);
    }
}

static Status begin_replicating(Room *room, double now, Error *error) {
    room->next_slot = timetable_slot_at(&room->timetable, now) + 1;
    return create_replicator(room, error);
}

// A replicator's ticks must rise, so it takes a new one to show an edit of a paused match.
static Status renew_replicator(Room *room, Error *error) {
    Replicator *former = room->replicator;
    recorder_release(room->recorder);
    Status status = create_replicator(room, error);
    room_record(room);
    for (uint32_t i = 0; status == STATUS_OK && i < room->seat_count; i++) {
        Seat *seat = room->seats[i];
        const Viewer *before = seat->viewer;
        if (!before) {
            continue;
        }
        seat->viewer = replicator_add_viewer(room->replicator, seat->spectates ? 0 : seat->player);
        if (seat->viewer) {
            replicator_succeed(seat->viewer, before);
        } else {
            status = out_of_memory(error);
        }
    }
    replicator_destroy(former);
    return status;
}

// Leaves a match even after a failure, if there may be a fix for it to wait for.
static Status create_match(Room *room, Error *error) {
    const MatchOptions options = room_match_options(room);
    if (!room->shared->options.strict) {
        return match_create(room->game, &options, &room->match, error);
    }
    const Status status =
        scrutiny_start(&room->scrutiny, room->game, &options, &room->match, error);
    Error second;
    if (status != STATUS_OK && options.recoverable &&
        match_create(room->game, &options, &room->match, &second) != STATUS_OK) {
        *error = second;
    }
    return status;
}

Status room_start(Room *room, uint32_t phase, double now, Error *error) {
    Stopwatch *watch = &room->shared->stopwatch;
    stopwatch_calibrate(watch);
    stopwatch_start(watch);
    const Status status = create_match(room, error);
    stopwatch_stop(watch);
    if (!room->match) {
        recorder_note_failed_start(recorder_of(room), room->game, room_match_options(room).seed,
                                   error);
        return status;
    }
    room->shared->counters.running_matches++;
    room->shared->counters.matches_started++;
    room->timetable = timetable_make(room->info, phase);
    const Status replicating = begin_replicating(room, now, error);
    room_record(room);
    room->is_broken = status != STATUS_OK && replicating == STATUS_OK;
    return replicating == STATUS_OK ? status : replicating;
}

Status room_restore(Room *room, const RoomState *state, uint32_t phase, double now, Error *error) {
    const MatchOptions options = room_match_options(room);
    room->scrutiny = (Scrutiny){.game = room->game, .seed = options.seed};
    Status status =
        match_restore(room->game, &options, state->bytes, state->size, &room->match, error);
    if (status != STATUS_OK) {
        return status;
    }
    room->shared->counters.running_matches++;
    room->timetable = timetable_make(room->info, phase);
    status = state->migrates ? match_migrate(room->match, error) : STATUS_OK;
    return status == STATUS_OK ? begin_replicating(room, now, error) : status;
}

Status room_replace_match(Room *room, Match *fresh, double now, Error *error) {
    recorder_release(room->recorder);
    room_unplug_seats(room);
    replicator_destroy(room->replicator);
    const RulesObserver observer = room->scrutiny.observer; // It is the fresh match's already.
    match_destroy(room->match);
    room->scrutiny.observer = observer;
    room->match = fresh;
    room->game = room->scrutiny.game = match_game(fresh);
    room->info = game_info(room->game);
    room->timetable = timetable_make(room->info, room->timetable.phase);
    room->is_broken = room->is_edited = false;
    const Status status = begin_replicating(room, now, error);
    room_record(room);
    return status;
}

bool room_is_over(const Room *room) {
    return room->match && match_finished(room->match) && !match_failure(room->match);
}

// Those between the last acknowledgement and this one, as far back as it reaches.
static uint32_t count_lost(Seat *seat, SnapshotAck ack) {
    if (ack.newest <= seat->acknowledged) {
        return 0;
    }
    const uint32_t between = ack.newest - seat->acknowledged - 1;
    seat->acknowledged = ack.newest;
    const uint32_t mask = between < SNAPSHOT_ACK_WINDOW ? (1U << between) - 1 : UINT32_MAX;
    return (uint32_t)__builtin_popcount(ack.missing & mask);
}

void room_receive_input(Room *room, Seat *seat, const InputMessage *message) {
    LobbyCounters *counters = &room->shared->counters;
    counters->input_messages++;
    counters->snapshots_lost += count_lost(seat, message->ack);
    counters->input_frames_merged += input_queue_add(&seat->input, message);
    counters->repairs += replicator_acknowledge(room->replicator, seat->viewer, message->ack);
}

// Ticks

typedef struct {
    RoomShared *shared;
    PeerId peer;
} Recipient;

static void send_uncounted(void *context, const uint8_t *bytes, size_t size) {
    const Recipient *to = context;
    to->shared->counters.snapshot_bytes += size;
    transport_send(to->shared->options.transport, to->peer, CHANNEL_SNAPSHOT, bytes, size);
}

static void send_datagram(void *context, const uint8_t *bytes, size_t size) {
    const Recipient *to = context;
    to->shared->counters.snapshots++;
    send_uncounted(context, bytes, size);
}

static Status send_snapshots(Room *room, Error *error) {
    // A match that broke as it started has had no tick, and snapshots count from 1.
    const uint32_t tick = match_current_tick(room->match) ? match_current_tick(room->match) : 1;
    if (room->is_edited && tick == room->captured_tick &&
        renew_replicator(room, error) != STATUS_OK) {
        return STATUS_NO_MEMORY;
    }
    room->is_edited = false;
    const Status status = tick > room->captured_tick ? replicator_capture(room->replicator, tick)
                                                     : replicator_repeat(room->replicator);
    if (status != STATUS_OK) {
        return out_of_memory(error);
    }
    room->captured_tick = tick;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        Seat *seat = room->seats[i];
        if (!seat->viewer) {
            continue;
        }
        Recipient to = {room->shared, seat->peer};
        uint8_t buffer[SNAPSHOT_RIDER_BYTES_MAX];
        const SnapshotRider rider =
            guide_tell(&room->guides.items[i], match_scene(room->match), seat->player,
                       input_queue_report(&seat->input), buffer, send_uncounted, &to);
        replicator_send_with(room->replicator, seat->viewer, seat->input.applied, rider,
                             send_datagram, &to);
    }
    return STATUS_OK;
}

static void apply_input(Room *room) {
    LobbyCounters *counters = &room->shared->counters;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        Seat *seat = room->seats[i];
        if (!seat->peer) {
            continue;
        }
        const InputStep step = input_queue_step(&seat->input);
        if (seat->spectates) {
            continue;
        }
        counters->input_frames_merged += step.merged;
        counters->input_ticks_starved += step.starved;
        if (!step.is_blank) {
            match_set_input(room->match, seat->player, &step.frame);
        }
        match_set_view_delay(
            room->match, seat->player,
            input_queue_view_delay(&seat->input, match_current_tick(room->match) + 1));
    }
}

static const uint8_t *key_of(void *context, uint32_t player) {
    const Room *room = context;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        if (room->seats[i]->player == player) {
            return room->seats[i]->key->bytes;
        }
    }
    return NULL;
}

static Status run_tick(Room *room, Error *error) {
    const int64_t slot = room->next_slot++;
    if (slot % room->info->tick_rate == 0) {
        room->prints = 0;
    }
    Status status = room_add_bots(room, error);
    if (status == STATUS_OK) {
        apply_input(room);
        courier_before_tick(&room->courier, room->shared->options.store, room->match, key_of, room);
        status = room->shared->options.strict && !match_failure(room->match)
                     ? scrutiny_tick(&room->scrutiny, room->match, error)
                     : match_tick(room->match, error);
        courier_after_tick(&room->courier, room->match);
        room->is_broken = status != STATUS_OK && room->shared->options.reloads;
    }
    if (status != STATUS_OK) {
        return status;
    }
    const bool is_due = room->pace.is_paused || room->pace.slowdown > 1 ||
                        timetable_has_snapshot(&room->timetable, slot);
    return is_due || match_finished(room->match) ? send_snapshots(room, error) : STATUS_OK;
}

static bool is_in_transit(const Room *room) {
    return room->is_frozen || room->is_waiting;
}

// Clients take silence for a lost connection, so they are sent the last tick again and again.
static Status pass_paused_slot(Room *room, Error *error) {
    const int64_t slot = room->next_slot++;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        // In slow motion frames wait, and are merged, so that the next tick sees their presses.
        if (room->seats[i]->peer && room->pace.is_paused) {
            input_queue_step(&room->seats[i]->input);
        }
    }
    if (is_in_transit(room)) { // At the full rate, so that a hand-over's gap is no longer for it.
        const bool is_due = timetable_has_snapshot(&room->timetable, slot);
        return is_due && match_current_tick(room->match) > 0 ? send_snapshots(room, error)
                                                             : STATUS_OK;
    }
    const uint32_t period = room->info->tick_rate / ROOM_PAUSED_SNAPSHOTS_PER_SECOND + 1;
    const bool shows_edit = room->is_edited && room->pace.is_paused && slot % 2 == 0;
    return shows_edit || (slot - room->timetable.phase) % period == 0 ? send_snapshots(room, error)
                                                                      : STATUS_OK;
}

double room_next_deadline(const Room *room) {
    return room->match ? timetable_time_of(&room->timetable, room->next_slot) : (double)INFINITY;
}

static void tell_pace(Room *room) {
    const Tempo pace = {room->is_paused || room->is_broken || is_in_transit(room),
                        (uint32_t)fmin(1 / probe_speed(&room->probe) + 0.5, PACE_SLOWDOWN_MAX)};
    if (pace.is_paused == room->pace.is_paused && pace.slowdown == room->pace.slowdown) {
        return;
    }
    room->pace = pace;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        if (room->seats[i]->peer) {
            notice_send_pace(room->shared->options.transport, room->seats[i]->peer, pace);
        }
    }
}

// There is nothing to show before the first tick, so no pause holds that one back.
static bool takes_slot(Room *room) {
    return !room->is_broken && !is_in_transit(room) &&
           (probe_take_slot(&room->probe, room->match, room->is_paused) ||
            match_current_tick(room->match) == 0);
}

// Leaves the others as much time as the last tick took.
static void rest(Room *room, double tick_ended, double cost) {
    const int64_t slot = timetable_slot_at(&room->timetable, tick_ended + cost) + 1;
    if (slot > room->next_slot) {
        room->shared->counters.ticks_dropped += (uint64_t)(slot - room->next_slot);
        room->next_slot = slot;
    }
    if (!room->has_rested) {
        log_match(room->shared->options.log, LOG_WARNING, room->id, room->info->name,
                  "match %" PRIu32 " of %s takes %.0f ms for a tick, and is slowed down to leave "
                  "time for the others; give it fewer nodes, bodies or work",
                  room->id, room->info->name, cost * 1000);
    }
    room->has_rested = true;
}

// Adds its cost to `spent`, which counts from `now`.
static Status run_rationed_tick(Room *room, double now, double *spent, Error *error) {
    Stopwatch *watch = &room->shared->stopwatch;
    LobbyCounters *counters = &room->shared->counters;
    stopwatch_start(watch);
    counters->ticks++;
    counters->ticks_late +=
        fmax(now, watch->started) >= timetable_time_of(&room->timetable, room->next_slot + 1);
    const Status status = run_tick(room, error);
    const double cost = stopwatch_stop(watch);
    *spent += cost;
    room->tick_seconds += (cost - room->tick_seconds) / TICKS_AVERAGED;
    if (status != STATUS_OK) {
        return status;
    }
    const RationVerdict verdict =
        ration_spend(&room->ration, cost, 1.0 / room->info->tick_rate, is_alone(room));
    if (verdict == RATION_EXHAUSTED) {
        return error_set(error, STATUS_FULL,
                         "its ticks keep taking over %d ms (the last %.0f ms, with %" PRIu32
                         " nodes), which holds up the other matches; use fewer nodes, bodies and "
                         "actions, or spread the bodies out",
                         RATION_STALL_MS, cost * 1000, match_node_count(room->match));
    }
    if (verdict == RATION_REST) {
        rest(room, now + *spent, cost);
    }
    return STATUS_OK;
}

static void warm_room(const Room *room) {
    for (uint32_t i = 0; i < room->seat_count; i++) {
        warm_bytes(room->seats[i], offsetof(Seat, input.frames));
    }
    warm_array(&room->guides);
    match_warm(room->match);
    replicator_warm(room->replicator);
}

// A heavy match gains nothing by it, and would keep the others waiting.
static bool may_run_ahead(const Room *room, double spent) {
    return !room->pace.is_paused && room->pace.slowdown == 1 && !room->is_broken &&
           room->tick_seconds < RATION_TURN_MS / 1000.0 && spent * room->timetable.tick_rate < 1;
}

// `spent` is the time that its ticks have taken in this turn.
static bool has_slot_to_run(const Room *room, double now, double spent) {
    return (room_next_deadline(room) <= now && spent < RATION_TURN_MS / 1000.0) ||
           (may_run_ahead(room, spent) &&
            timetable_follows_on(&room->timetable, room->next_slot, now));
}

Status room_advance(Room *room, double now, Error *error) {
    if (room_next_deadline(room) > now) {
        return STATUS_OK;
    }
    warm_room(room);
    LobbyCounters *counters = &room->shared->counters;
    const int64_t present = timetable_slot_at(&room->timetable, now);
    const int64_t excess = present - room->next_slot + 1 - ROOM_CATCH_UP_TICKS;
    if (excess > 0) {
        room->next_slot += excess;
        counters->ticks_dropped += is_in_transit(room) ? 0 : (uint64_t)excess;
    }
    Status status = STATUS_OK;
    room_check_wait(room, now);
    tell_pace(room);
    double spent = 0;
    while (status == STATUS_OK && has_slot_to_run(room, now, spent) && !room_is_over(room)) {
        status = takes_slot(room) ? run_rationed_tick(room, now, &spent, error)
                                  : pass_paused_slot(room, error);
    }
    return status;
}
