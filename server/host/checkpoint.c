#include "server/host/checkpoint.h"

#include <inttypes.h>
#include <math.h>

#include "server/host/lobby_parts.h"
#include "server/host/travel.h"
#include "server/store/store.h"

// Multiples of this fall evenly around a circle, however many there are.
static const double GOLDEN_FRACTION = 0.6180339887498949;

static const double NEWCOMER_SECONDS = 0.1; // Those who come together share one checkpoint.

bool checkpoint_is_on(const Lobby *lobby) {
    const LobbyOptions *options = &lobby->shared.options;
    return options->checkpoint_seconds > 0 && store_is_durable(options->store);
}

static void schedule(const Lobby *lobby, Table *table, double now) {
    const double period = lobby->shared.options.checkpoint_seconds;
    const double phase = fmod(table->room.id * GOLDEN_FRACTION, 1);
    table->next_checkpoint = (floor(now / period - phase) + 1 + phase) * period;
}

void checkpoint_enrol(Lobby *lobby, Table *table, double now) {
    if (checkpoint_is_on(lobby)) {
        store_note_match_id(lobby->shared.options.store, table->room.id);
        schedule(lobby, table, now);
    }
}

void checkpoint_soon(Table *table, double now) {
    table->next_checkpoint = fmin(table->next_checkpoint, now + NEWCOMER_SECONDS);
}

bool checkpoint_put(Lobby *lobby, const Table *table, const void *bytes, size_t size) {
    if (!checkpoint_is_on(lobby)) {
        return false;
    }
    const Room *room = &table->room;
    const StoreCheckpoint checkpoint = {.match_id = room->id,
                                        .game = table->game_name,
                                        .tick = room->match ? match_current_tick(room->match) : 0,
                                        .bytes = bytes,
                                        .size = size};
    const bool is_queued = store_put_checkpoint(lobby->shared.options.store, &checkpoint);
    LobbyCounters *counters = &lobby->shared.counters;
    counters->checkpoints += is_queued;
    counters->checkpoint_bytes += is_queued ? size : 0;
    counters->checkpoints_failed += !is_queued;
    return is_queued;
}

// False if the store refused it.
static bool save(Lobby *lobby, Table *table) {
    const Room *room = &table->room;
    if (room->is_frozen || room->is_broken) {
        return true;
    }
    Writer writer = writer_growing(STORE_CHECKPOINT_BYTES_MAX);
    Error error;
    const bool is_packed = travel_pack_table(lobby, table, &writer, &error) == STATUS_OK;
    if (!is_packed && !table->is_unsaved) {
        log_match(lobby->shared.options.log, LOG_ERROR, room->id, room->info->name,
                  "match %" PRIu32 " of %s goes on, but cannot be saved: %s", room->id,
                  room->info->name, error.message);
    }
    table->is_unsaved = !is_packed;
    lobby->shared.counters.checkpoints_failed += !is_packed;
    const bool is_refused = is_packed && !checkpoint_put(lobby, table, writer.bytes, writer.size);
    free(writer.bytes);
    return !is_refused;
}

void checkpoint_advance(Lobby *lobby, double now) {
    if (!checkpoint_is_on(lobby)) {
        return;
    }
    // After a stall all are due, and saving them at once would cause the next one.
    const double period = lobby->shared.options.checkpoint_seconds;
    const uint32_t count = lobby->tables.count;
    uint32_t allowance = 2 + (uint32_t)fmin(count / (period * 10), count);
    for (uint32_t seen = 0; seen < count && allowance > 0; seen++) {
        lobby->checkpoint_cursor = (lobby->checkpoint_cursor + 1) % count;
        Table *table = lobby->tables.items[lobby->checkpoint_cursor];
        if (table->next_checkpoint <= now && table->room.match) {
            save(lobby, table);
            schedule(lobby, table, now);
            allowance--;
        }
    }
}

void checkpoint_all(Lobby *lobby) {
    bool may_wait = true;
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        Table *table = lobby->tables.items[i];
        table->lives_on = true;
        if (!save(lobby, table) && may_wait) {
            Error error; // The store has logged it.
            may_wait = store_flush(lobby->shared.options.store, &error) == STATUS_OK;
            save(lobby, table);
        }
    }
}

void checkpoint_forget(Lobby *lobby, const Table *table) {
    if (checkpoint_is_on(lobby) && !table->lives_on) {
        store_end_match(lobby->shared.options.store, table->room.id);
    }
}

// Restoring

typedef struct {
    const Restoration *restoration;
    uint32_t count;
} Progression;

static Status restore_one(void *context, const StoreCheckpoint *checkpoint, Error *error) {
    Progression *progression = context;
    const Restoration *restoration = progression->restoration;
    const Adoption adoption = {.kind = ARRIVAL_FROM_STORE,
                               .match_id = checkpoint->match_id,
                               .wait_seconds = CHECKPOINT_WAIT_SECONDS};
    Lobby *lobby = restoration->lobbies[progression->count % restoration->lobby_count];
    uint32_t id = 0;
    const Status status = travel_adopt(lobby, checkpoint->bytes, checkpoint->size, &adoption,
                                       restoration->now, &id, error);
    if (status == STATUS_OK) {
        progression->count++;
        log_match(lobby->shared.options.log, LOG_INFO, id, checkpoint->game,
                  "restored match %" PRIu32 " of %s at tick %" PRIu64, id, checkpoint->game,
                  checkpoint->tick);
    }
    return status;
}

Status checkpoint_restore(const Restoration *restoration, Error *error) {
    const Lobby *first = restoration->lobbies[0];
    if (!checkpoint_is_on(first)) {
        return STATUS_OK;
    }
    const LobbyOptions *options = &first->shared.options;
    directory_skip_ids(options->directory, store_highest_match_id(options->store));
    return store_restore(options->store, restore_one, &(Progression){restoration, 0}, error);
}
