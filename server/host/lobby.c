#include "server/host/lobby.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "server/host/lobby_parts.h"

// Guests' deadlines are looked at no more often, however many there are.
static const double TIMEOUT_STEP_SECONDS = 0.25;

Status lobby_create(const LobbyOptions *options, Lobby **out, Error *error) {
    REQUIRE(options && options->transport && options->directory && out && error);
    REQUIRE(!(options->admission || options->fleet) || options->wall_seconds);
    *out = NULL;
    Lobby *lobby = malloc(sizeof *lobby);
    MatchWorkspace *workspace = match_workspace_create();
    Delivery *delivery = delivery_create(options->transport, options->download_bytes_per_second);
    if (!lobby || !workspace || !delivery) {
        delivery_destroy(delivery);
        match_workspace_destroy(workspace);
        free(lobby);
        return error_set(error, STATUS_NO_MEMORY, "no memory for a lobby");
    }
    *lobby = (Lobby){.shared = {.options = *options, .workspace = workspace},
                     .delivery = delivery,
                     .next_tick = (double)INFINITY,
                     .next_timeout = (double)INFINITY};
    if (!options->strict) {
        lobby->shared.stopwatch.clocks = options->clocks;
    }
    *out = lobby;
    return STATUS_OK;
}

DisconnectReason lobby_farewell(const Lobby *lobby) {
    return checkpoint_is_on(lobby) ? DISCONNECT_TIMED_OUT : DISCONNECT_SHUTDOWN;
}

void lobby_destroy(Lobby *lobby) {
    if (!lobby) {
        return;
    }
    if (checkpoint_is_on(lobby)) {
        checkpoint_all(lobby);
    }
    for (uint32_t i = lobby->guests.count; i-- > 0;) {
        lobby_drop_guest(lobby, lobby->guests.items[i], lobby_farewell(lobby));
    }
    while (lobby->tables.count > 0) {
        lobby_end_table(lobby, lobby->tables.items[0], &(Ended){0});
    }
    for (uint32_t i = 0; i < lobby->drafts.count; i++) {
        edition_release(lobby->drafts.items[i].edition);
    }
    array_free(&lobby->drafts);
    array_free(&lobby->guests);
    array_free(&lobby->tables);
    delivery_destroy(lobby->delivery);
    reader_free_unpacker(&lobby->unpacker);
    match_workspace_destroy(lobby->shared.workspace);
    free(lobby);
}

// Tables

Table *lobby_find_table(const Lobby *lobby, uint32_t match_id) {
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        if (lobby->tables.items[i]->room.id == match_id) {
            return lobby->tables.items[i];
        }
    }
    return NULL;
}

Match *lobby_find_match(const Lobby *lobby, uint32_t match_id) {
    const Table *table = lobby_find_table(lobby, match_id);
    return table ? table->room.match : NULL;
}

Table *lobby_add_table(Lobby *lobby, const Berth *placement) {
    Table *table = malloc(sizeof *table);
    if (!table || !array_push(&lobby->tables, table)) {
        free(table);
        return NULL;
    }
    *table = (Table){.room = room_make(&lobby->shared, placement->game, placement->match_id),
                     .code = placement->code,
                     .game = placement->game_index,
                     .game_name = game_info(placement->game)->name};
    const Parcel *const *parcels = lobby->shared.options.parcels;
    table->room.parcel = parcels ? parcels[placement->game_index] : NULL;
    workshop_furnish(lobby, table);
    lobby->shared.counters.matches++;
    return table;
}

static void remove_table(Lobby *lobby, Table *table) {
    uint32_t index = 0;
    while (lobby->tables.items[index] != table) {
        index++;
    }
    lobby->tables.items[index] = lobby->tables.items[--lobby->tables.count];
    lobby->shared.counters.matches--;
    checkpoint_forget(lobby, table);
    room_free(&table->room);
    edition_release(table->edition);
    free(table->trouble);
    free(table->remark);
    free(table);
}

static bool is_held(const Table *table) {
    return table->is_kept || table->room.is_frozen;
}

void lobby_settle_table(Lobby *lobby, Table *table) {
    directory_mark(lobby->shared.options.directory, table->room.id, is_held(table),
                   table->room.is_frozen);
    if (table->guest_count == 0 && !is_held(table)) {
        remove_table(lobby, table);
    }
}

uint32_t lobby_choose_phase(const Lobby *lobby, const GameInfo *game) {
    PhaseLoads loads = {.game = game};
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        const Room *room = &lobby->tables.items[i]->room;
        timetable_add_load(&loads, &room->timetable, room->tick_seconds);
    }
    return timetable_choose_phase(&loads);
}

// Guests

static Guest *new_guest(Lobby *lobby) {
    Guest *guest = malloc(sizeof *guest);
    if (!guest || !array_push(&lobby->guests, guest)) {
        free(guest);
        return NULL;
    }
    *guest = (Guest){.index = lobby->guests.count - 1,
                     .seat.key = &guest->key,
                     .second_ends = -(double)INFINITY,
                     .chat_rested = -(double)INFINITY,
                     .chat_warned = -(double)INFINITY};
    return guest;
}

Guest *lobby_add_guest(Lobby *lobby, PeerId peer) {
    Guest *guest = new_guest(lobby);
    if (!guest) {
        return NULL;
    }
    const PeerInfo info = transport_peer_info(lobby->shared.options.transport, peer);
    guest->peer = peer;
    guest->host = info.address.host;
    guest->key = info.key;
    transport_set_context(lobby->shared.options.transport, peer, guest);
    lobby->shared.counters.clients++;
    return guest;
}

Guest *lobby_add_absentee(Lobby *lobby, Table *table) {
    Guest *guest = new_guest(lobby);
    if (guest) {
        guest->state = GUEST_ABSENT;
        guest->table = table;
        table->guest_count++;
        lobby->shared.counters.absent++;
    }
    return guest;
}

Guest *lobby_find_guest(const Lobby *lobby, uint64_t booking) {
    for (uint32_t i = 0; i < lobby->guests.count; i++) {
        if (lobby->guests.items[i]->booking == booking) {
            return lobby->guests.items[i];
        }
    }
    return NULL;
}

static void free_guest(Lobby *lobby, Guest *guest) {
    LobbyCounters *counters = &lobby->shared.counters;
    *(guest->state == GUEST_ABSENT ? &counters->absent : &counters->clients) -= 1;
    if (guest->peer) {
        delivery_forget(lobby->delivery, guest->peer);
    }
    Guest *last = lobby->guests.items[--lobby->guests.count];
    lobby->guests.items[guest->index] = last;
    last->index = guest->index;
    free(guest);
}

static void remove_guest(Lobby *lobby, Guest *guest) {
    Table *table = guest->table;
    if (guest->booking) {
        directory_release(lobby->shared.options.directory, guest->booking);
    }
    if (table) {
        if (guest->seat.player) {
            room_give_up_seat(&table->room, &guest->seat);
            table->next_checkpoint = 0; // Or a crash might bring them back from their next match.
        }
        if (--table->guest_count == 0 && !is_held(table)) {
            log_match(lobby->shared.options.log, LOG_DEBUG, table->room.id, table->room.info->name,
                      "match %" PRIu32 " is empty, and ends", table->room.id);
            remove_table(lobby, table);
        }
    }
    free_guest(lobby, guest);
}

void lobby_drop_guest(Lobby *lobby, Guest *guest, DisconnectReason reason) {
    transport_disconnect(lobby->shared.options.transport, guest->peer, reason);
    remove_guest(lobby, guest);
}

void lobby_set_deadline(Lobby *lobby, Guest *guest, double deadline) {
    guest->deadline = deadline;
    lobby->next_timeout = fmin(lobby->next_timeout, deadline);
}

static void make_absent(Lobby *lobby, Guest *guest) {
    if (guest->seat.player) {
        room_vacate_seat(&guest->table->room, &guest->seat);
    }
    guest->awaited_echo = guest->seat.last_snapshot = 0;
    delivery_forget(lobby->delivery, guest->peer);
    guest->peer = 0;
    guest->state = GUEST_ABSENT;
    lobby->shared.counters.clients--;
    lobby->shared.counters.absent++;
}

void lobby_hand_over(Lobby *lobby, Guest *newcomer, Guest *holder) {
    Transport *transport = lobby->shared.options.transport;
    if (holder->peer) {
        transport_disconnect(transport, holder->peer, DISCONNECT_REFUSED);
        make_absent(lobby, holder);
    }
    holder->peer = newcomer->peer;
    holder->host = newcomer->host;
    holder->bad_messages = 0;
    holder->state = GUEST_LOADING;
    transport_set_context(transport, holder->peer, holder);
    newcomer->peer = 0;
    newcomer->state = GUEST_ABSENT;
    free_guest(lobby, newcomer);
}

// Kept seats have no connection, so the link's limit for one address does not count them.
static bool may_keep_seat(const Lobby *lobby, uint32_t host) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < lobby->guests.count; i++) {
        kept +=
            lobby->guests.items[i]->state == GUEST_ABSENT && lobby->guests.items[i]->host == host;
    }
    return lobby->shared.options.grace_seconds > 0 && kept < LOBBY_ABSENT_PER_ADDRESS_MAX;
}

static void lose_guest(Lobby *lobby, Guest *guest, DisconnectReason reason, double now) {
    const bool is_accident = reason != DISCONNECT_LEFT && reason != DISCONNECT_BAD_MESSAGE;
    if (is_accident && guest->table && may_keep_seat(lobby, guest->host)) {
        make_absent(lobby, guest);
        lobby_set_deadline(lobby, guest, now + lobby->shared.options.grace_seconds);
    } else {
        remove_guest(lobby, guest);
    }
}

bool lobby_show_to_table(Lobby *lobby, Guest *guest, const Berth *placement) {
    Table *table = lobby_find_table(lobby, placement->match_id);
    guest->table = table ? table : lobby_add_table(lobby, placement);
    if (guest->table) {
        guest->table->guest_count++;
    }
    return guest->table != NULL;
}

void lobby_clear_table(Lobby *lobby, Table *table, DisconnectReason reason) {
    for (uint32_t i = lobby->guests.count; i-- > 0;) {
        Guest *guest = lobby->guests.items[i];
        if (guest->table == table) {
            transport_disconnect(lobby->shared.options.transport, guest->peer, reason);
            free_guest(lobby, guest);
        }
    }
    remove_table(lobby, table);
}

void lobby_end_table(Lobby *lobby, Table *table, const Ended *ended) {
    const LobbyOptions *options = &lobby->shared.options;
    const Room *room = &table->room;
    directory_close(options->directory, room->id);
    for (uint32_t i = lobby->guests.count; i-- > 0;) {
        Guest *guest = lobby->guests.items[i];
        if (guest->table == table) {
            message_send_ended(options->transport, guest->peer, ended);
        }
    }
    lobby_clear_table(lobby, table, DISCONNECT_REFUSED);
}

void lobby_fail_table(Lobby *lobby, Table *table, const Error *failure) {
    const Room *room = &table->room;
    lobby->shared.counters.matches_failed++;
    log_match(lobby->shared.options.log, LOG_ERROR, room->id, room->info->name,
              "match %" PRIu32 " of %s has stopped: %s", room->id, room->info->name,
              failure->message);
    Ended ended = {.reason = ENDED_FAILED};
    snprintf(ended.text, sizeof ended.text,
             "match %" PRIu32
             " was stopped by an error in the game; the server's log has the details",
             room->id);
    lobby_end_table(lobby, table, &ended);
}

Status lobby_start_table(Lobby *lobby, Table *table, double now, Error *error) {
    Room *room = &table->room;
    checkpoint_enrol(lobby, table, now);
    Status status = room_start(room, lobby_choose_phase(lobby, room->info), now, error);
    if (status != STATUS_OK && room->is_broken) {
        workshop_halt(lobby, table, error);
        status = STATUS_OK;
    }
    lobby->next_tick = fmin(lobby->next_tick, room_next_deadline(room));
    return status;
}

void lobby_seat_guest(Lobby *lobby, Guest *guest, double now) {
    Room *room = &guest->table->room;
    if (!room_has_place(room, &guest->seat)) {
        guest_refuse(lobby, guest, REFUSAL_MATCH_FULL,
                     "the game has changed, and now has too few seats; join again");
        return;
    }
    const bool is_newcomer = !guest->seat.player;
    Error error;
    Status status = STATUS_OK;
    if (!room->match) {
        status = lobby_start_table(lobby, guest->table, now, &error);
    }
    if (status == STATUS_OK) {
        status = room_take_seat(room, &guest->seat, guest->peer, &error);
        if (status == STATUS_FULL) { // Of arrivals that wait for a tick, as in a long pause.
            guest_refuse(lobby, guest, REFUSAL_MATCH_FULL, "%s", error.message);
            return;
        }
    }
    if (status != STATUS_OK) {
        lobby_fail_table(lobby, guest->table, &error);
        return;
    }
    log_match(lobby->shared.options.log, LOG_DEBUG, room->id, room->info->name,
              "\"%s\" is member %" PRIu32 " of match %" PRIu32 " of %s", guest->seat.name,
              guest->seat.player, room->id, room->info->name);
    guest->state = GUEST_SEATED;
    if (is_newcomer) {
        checkpoint_soon(guest->table, now);
    }
    workshop_greet(lobby, guest);
    lobby_set_deadline(lobby, guest, now + LOBBY_SILENCE_SECONDS);
}

// Driving

void lobby_set_side_door(Lobby *lobby, SideDoorHook *hook, void *context) {
    REQUIRE(hook);
    lobby->side_door = (SideDoor){hook, context};
}

static bool wants_side_door(const Lobby *lobby, const Guest *guest, const TransportEvent *event) {
    return lobby->side_door.hook && guest->state == GUEST_ARRIVING &&
           event->kind == TRANSPORT_MESSAGE && event->channel == CHANNEL_DOWNLOAD;
}

void lobby_handle(Lobby *lobby, const TransportEvent *event, double now) {
    Guest *guest = event->context;
    if (event->kind == TRANSPORT_CONNECTED) {
        guest_arrive(lobby, event->peer, now);
    } else if (event->context == &lobby->side_door) {
        lobby->side_door.hook(lobby->side_door.context, event, now);
    } else if (guest && wants_side_door(lobby, guest, event)) {
        transport_set_context(lobby->shared.options.transport, event->peer, &lobby->side_door);
        free_guest(lobby, guest);
        lobby->side_door.hook(lobby->side_door.context, event, now);
    } else if (guest && event->kind == TRANSPORT_MESSAGE) {
        guest_receive(lobby, guest, event, now);
    } else if (guest) {
        lose_guest(lobby, guest, event->reason, now);
    }
}

static void drop_the_overdue(Lobby *lobby, double now) {
    lobby->next_timeout = (double)INFINITY;
    for (uint32_t i = lobby->guests.count; i-- > 0;) {
        Guest *guest = lobby->guests.items[i];
        if (guest->deadline <= now) {
            guest_time_out(lobby, guest, now);
        } else {
            lobby_set_deadline(lobby, guest, guest->deadline);
        }
    }
    lobby->next_timeout = fmax(lobby->next_timeout, now + TIMEOUT_STEP_SECONDS);
}

static void advance_rooms(Lobby *lobby, double now) {
    double earliest = (double)INFINITY;
    stopwatch_calibrate(&lobby->shared.stopwatch);
    for (uint32_t i = lobby->tables.count; i-- > 0;) {
        Table *table = lobby->tables.items[i];
        Room *room = &table->room;
        if (room_next_deadline(room) > now) {
            earliest = fmin(earliest, room_next_deadline(room));
            continue;
        }
        Error error;
        const bool was_broken = room->is_broken;
        Status status = room_advance(room, now, &error);
        if (room->is_broken && !was_broken) {
            workshop_halt(lobby, table, &error);
            status = STATUS_OK;
        }
        if (status != STATUS_OK) {
            lobby_fail_table(lobby, table, &error);
        } else if (room_is_over(room)) {
            lobby_end_table(lobby, table, &(Ended){ENDED_FINISHED, "the match is over"});
        } else if (room_next_deadline(room) < earliest) {
            earliest = room_next_deadline(room);
        }
    }
    lobby->next_tick = earliest;
}

void lobby_advance(Lobby *lobby, double now) {
    if (now >= lobby->next_timeout) {
        drop_the_overdue(lobby, now);
    }
    if (now >= lobby->next_tick) {
        advance_rooms(lobby, now);
        checkpoint_advance(lobby, now);
    }
    delivery_advance(lobby->delivery, now);
}

double lobby_next_deadline(const Lobby *lobby) {
    if (lobby->guests.count == 0 && lobby->tables.count == 0) {
        return (double)INFINITY;
    }
    // While matches run, the rest can wait for their next tick rather than cost a wake-up.
    return lobby->shared.counters.running_matches > 0
               ? lobby->next_tick
               : fmin(lobby->next_timeout, delivery_next_deadline(lobby->delivery));
}

void lobby_set_phase_hook(Lobby *lobby, MatchPhaseHook *hook, void *context) {
    match_workspace_set_hook(lobby->shared.workspace, hook, context);
}

uint64_t lobby_match_bytes(const Lobby *lobby) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        const Match *match = lobby->tables.items[i]->room.match;
        bytes += match ? match_memory_bytes(match) : 0;
    }
    return bytes;
}

const LobbyCounters *lobby_counters(const Lobby *lobby) {
    return &lobby->shared.counters;
}
