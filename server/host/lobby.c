#include "server/host/lobby.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "server/host/lobby_parts.h"

// Guests' deadlines are looked at no more often, however many there are.
static const double TIMEOUT_STEP_SECONDS = 0.25;

Status lobby_create(const LobbyOptions *options, Lobby **out, Error *error) {
    REQUIRE(options && options->transport && options->directory && out && error);
    *out = NULL;
    Lobby *lobby = malloc(sizeof *lobby);
    MatchWorkspace *workspace = match_workspace_create();
    if (!lobby || !workspace) {
        match_workspace_destroy(workspace);
        free(lobby);
        return error_set(error, STATUS_NO_MEMORY, "no memory for a lobby");
    }
    *lobby = (Lobby){.shared = {.options = *options, .workspace = workspace},
                     .next_tick = (double)INFINITY,
                     .next_timeout = (double)INFINITY};
    *out = lobby;
    return STATUS_OK;
}

void lobby_destroy(Lobby *lobby) {
    if (!lobby) {
        return;
    }
    for (uint32_t i = lobby->guests.count; i-- > 0;) {
        lobby_drop_guest(lobby, lobby->guests.items[i], DISCONNECT_SHUTDOWN);
    }
    array_free(&lobby->guests);
    array_free(&lobby->tables);
    reader_free_unpacker(&lobby->unpacker);
    match_workspace_destroy(lobby->shared.workspace);
    free(lobby);
}

// Tables

static Table *find_table(const Lobby *lobby, uint32_t match_id) {
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        if (lobby->tables.items[i]->room.id == match_id) {
            return lobby->tables.items[i];
        }
    }
    return NULL;
}

Match *lobby_find_match(const Lobby *lobby, uint32_t match_id) {
    const Table *table = find_table(lobby, match_id);
    return table ? table->room.match : NULL;
}

static Table *add_table(Lobby *lobby, const Placement *placement) {
    Table *table = malloc(sizeof *table);
    if (!table || !array_push(&lobby->tables, table)) {
        free(table);
        return NULL;
    }
    *table = (Table){.room = room_make(&lobby->shared, placement->game, placement->match_id)};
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
    room_free(&table->room);
    free(table);
}

// The phase with the fewest snapshots, so that every tick has about as many to send.
static uint32_t quietest_phase(const Lobby *lobby, const GameInfo *game) {
    uint32_t rooms[GAME_TICK_RATE_MAX] = {0};
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        const Room *room = &lobby->tables.items[i]->room;
        if (room->match && room->info->tick_rate == game->tick_rate &&
            room->info->ticks_per_snapshot == game->ticks_per_snapshot) {
            rooms[room->phase]++;
        }
    }
    uint32_t best = 0;
    for (uint32_t phase = 1; phase < game->ticks_per_snapshot && phase < COUNT_OF(rooms); phase++) {
        best = rooms[phase] < rooms[best] ? phase : best;
    }
    return best;
}

// Guests

Guest *lobby_add_guest(Lobby *lobby, PeerId peer) {
    Guest *guest = malloc(sizeof *guest);
    if (!guest || !array_push(&lobby->guests, guest)) {
        free(guest);
        return NULL;
    }
    *guest =
        (Guest){.peer = peer, .index = lobby->guests.count - 1, .second_ends = -(double)INFINITY};
    transport_set_context(lobby->shared.options.transport, peer, guest);
    lobby->shared.counters.clients++;
    return guest;
}

static void free_guest(Lobby *lobby, Guest *guest) {
    Guest *last = lobby->guests.items[--lobby->guests.count];
    lobby->guests.items[guest->index] = last;
    last->index = guest->index;
    lobby->shared.counters.clients--;
    free(guest);
}

static void remove_guest(Lobby *lobby, Guest *guest) {
    Table *table = guest->table;
    if (table) {
        if (guest->state == GUEST_SEATED) {
            room_give_up_seat(&table->room, &guest->seat);
        }
        directory_release(lobby->shared.options.directory, table->room.id);
        if (--table->guest_count == 0) {
            log_write(lobby->shared.options.log, LOG_DEBUG, "match %" PRIu32 " is empty, and ends",
                      table->room.id);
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

bool lobby_show_to_table(Lobby *lobby, Guest *guest, const Placement *placement) {
    Table *table = find_table(lobby, placement->match_id);
    guest->table = table ? table : add_table(lobby, placement);
    if (guest->table) {
        guest->table->guest_count++;
        guest->state = GUEST_LOADING;
    }
    return guest->table != NULL;
}

// `failure` is NULL for a match that its rules have finished. Players are not shown it, since it
// can quote the rules, which never leave the server.
static void end_match(Lobby *lobby, Table *table, const Error *failure) {
    const LobbyOptions *options = &lobby->shared.options;
    const Room *room = &table->room;
    Ended ended = {.reason = ENDED_FINISHED, .text = "the match is over"};
    if (failure) {
        lobby->shared.counters.matches_failed++;
        log_write(options->log, LOG_ERROR, "match %" PRIu32 " of %s has stopped: %s", room->id,
                  room->info->name, failure->message);
        ended.reason = ENDED_FAILED;
        snprintf(ended.text, sizeof ended.text,
                 "match %" PRIu32 " was stopped by an error in the game; the server's log has the "
                 "details",
                 room->id);
    }
    directory_close(options->directory, room->id);
    for (uint32_t i = lobby->guests.count; i-- > 0;) {
        Guest *guest = lobby->guests.items[i];
        if (guest->table == table) {
            message_send_ended(options->transport, guest->peer, &ended);
            transport_disconnect(options->transport, guest->peer, DISCONNECT_REFUSED);
            free_guest(lobby, guest);
        }
    }
    remove_table(lobby, table);
}

bool lobby_seat_guest(Lobby *lobby, Guest *guest, double now) {
    Room *room = &guest->table->room;
    Error error;
    Status status = STATUS_OK;
    if (!room->match) {
        status = room_start(room, quietest_phase(lobby, room->info), now, &error);
    }
    if (status == STATUS_OK) {
        status = room_take_seat(room, &guest->seat, guest->peer, guest->name, &error);
    }
    if (status != STATUS_OK) {
        end_match(lobby, guest->table, &error);
        return false;
    }
    log_write(lobby->shared.options.log, LOG_DEBUG,
              "\"%s\" is player %" PRIu32 " in match %" PRIu32 " of %s", guest->name,
              guest->seat.player, room->id, room->info->name);
    guest->state = GUEST_SEATED;
    guest->deadline = (double)INFINITY;
    lobby->next_tick = fmin(lobby->next_tick, room_next_deadline(room));
    return true;
}

// Driving

void lobby_handle(Lobby *lobby, const TransportEvent *event, double now) {
    Guest *guest = event->context;
    if (event->kind == TRANSPORT_CONNECTED) {
        guest_arrive(lobby, event->peer, now);
    } else if (guest && event->kind == TRANSPORT_MESSAGE) {
        guest_receive(lobby, guest, event, now);
    } else if (guest) {
        remove_guest(lobby, guest);
    }
}

static void drop_the_overdue(Lobby *lobby, double now) {
    double earliest = (double)INFINITY;
    for (uint32_t i = lobby->guests.count; i-- > 0;) {
        Guest *guest = lobby->guests.items[i];
        if (guest->deadline <= now) {
            guest_time_out(lobby, guest);
        } else {
            earliest = fmin(earliest, guest->deadline);
        }
    }
    lobby->next_timeout = fmax(earliest, now + TIMEOUT_STEP_SECONDS);
}

static void advance_rooms(Lobby *lobby, double now) {
    double earliest = (double)INFINITY;
    for (uint32_t i = lobby->tables.count; i-- > 0;) {
        Table *table = lobby->tables.items[i];
        Room *room = &table->room;
        Error error;
        if (room_advance(room, now, &error) != STATUS_OK) {
            end_match(lobby, table, &error);
        } else if (room->match && match_finished(room->match)) {
            end_match(lobby, table, NULL);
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
    }
}

double lobby_next_deadline(const Lobby *lobby) {
    if (lobby->guests.count == 0) {
        return (double)INFINITY;
    }
    // While matches run, a timeout can wait for their next tick rather than cost a wake-up.
    return lobby->shared.counters.running_matches > 0 ? lobby->next_tick : lobby->next_timeout;
}

const LobbyCounters *lobby_counters(const Lobby *lobby) {
    return &lobby->shared.counters;
}
