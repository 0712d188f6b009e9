// Who is in a room: players, spectators and bots.
#include <inttypes.h>
#include <stdio.h>

#include "server/host/roll.h"
#include "server/host/room.h"

static uint32_t free_places(const Room *room) {
    const uint32_t taken = room->seat_count - room->spectator_count + room->bot_count;
    return taken < room->info->max_players ? room->info->max_players - taken : 0;
}

bool room_has_place(const Room *room, const Seat *seat) {
    return seat->player || seat->spectates ||
           room->seat_count - room->spectator_count < room->info->max_players;
}

static uint32_t index_of(const Room *room, const Seat *seat) {
    uint32_t index = 0;
    while (index < room->seat_count && room->seats[index] != seat) {
        index++;
    }
    REQUIRE(index < room->seat_count);
    return index;
}

static Status add_player(Room *room, Seat *seat, Error *error) {
    while (free_places(room) == 0) {
        REQUIRE(room->bot_count > 0);
        const uint32_t bot = room->bots[--room->bot_count];
        match_leave(room->match, bot);
        roll_announce_departure(room, bot);
    }
    return match_join(room->match, seat->name, false, &seat->player, error);
}

static Status add_seat(Room *room, Seat *seat, Error *error) {
    REQUIRE(room->match && room->seat_count < COUNT_OF(room->seats));
    if (!array_reserve(&room->guides, room->seat_count + 1)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a seat");
    }
    LobbyCounters *counters = &room->shared->counters;
    const uint32_t number = seat->spectates ? ++room->spectator_arrivals : ++room->arrivals;
    if (!seat->name[0]) {
        snprintf(seat->name, sizeof seat->name, "%s %" PRIu32,
                 seat->spectates ? "Spectator" : "Player", number);
    }
    if (seat->spectates) {
        seat->player = MEMBER_FIRST_SPECTATOR + number - 1;
        room->spectator_count++;
        counters->spectators++;
    } else {
        const Status status = add_player(room, seat, error);
        if (status != STATUS_OK) {
            return status;
        }
        counters->players++;
    }
    room->guides.items[room->guides.count++] = (Guide){0};
    room->seats[room->seat_count++] = seat;
    return STATUS_OK;
}

Status room_keep_seat(Room *room, Seat *seat, Error *error) {
    REQUIRE(room->match && room->seat_count < COUNT_OF(room->seats));
    if (!array_push(&room->guides, (Guide){0})) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a seat");
    }
    room->seats[room->seat_count++] = seat;
    room->spectator_count += seat->spectates;
    LobbyCounters *counters = &room->shared->counters;
    *(seat->spectates ? &counters->spectators : &counters->players) += 1;
    return STATUS_OK;
}

void room_await_seats(Room *room, double seconds) {
    room->is_waiting = room->match != NULL;
    room->wait_seconds = seconds;
}

void room_check_wait(Room *room, double now) {
    if (!room->is_waiting || room->is_frozen) {
        return;
    }
    room->wait_ends = room->wait_ends > 0 ? room->wait_ends : now + room->wait_seconds;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        Seat *seat = room->seats[i];
        if (seat->peer || !seat->is_connected) {
            continue;
        }
        if (now < room->wait_ends && !seat->spectates) {
            return;
        }
        room_vacate_seat(room, seat);
    }
    room->is_waiting = false;
}

Status room_take_seat(Room *room, Seat *seat, PeerId peer, Error *error) {
    const Status status = seat->player ? STATUS_OK : add_seat(room, seat, error);
    if (status != STATUS_OK) {
        return status;
    }
    seat->viewer = replicator_add_viewer(room->replicator, seat->spectates ? 0 : seat->player);
    if (!seat->viewer) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for snapshots");
    }
    seat->peer = peer;
    seat->acknowledged = seat->last_snapshot;
    replicator_number_after(seat->viewer, seat->last_snapshot);
    seat->input = input_queue_make(room->info->tick_rate);
    guide_free(&room->guides.items[index_of(room, seat)]);
    message_send_seated(room->shared->options.transport, peer,
                        (Seated){seat->player, match_current_tick(room->match)});
    roll_call(room, seat);
    if (room->pace.is_paused || room->pace.slowdown > 1) {
        notice_send_pace(room->shared->options.transport, peer, room->pace);
    }
    if (seat->is_connected) { // After a rebrief, so nobody is about to be told of it.
        const Member member = roll_member(seat);
        company_send_member(room->shared->options.transport, peer, &member);
    }
    room_set_connected(room, seat, true);
    return STATUS_OK;
}

void room_set_connected(Room *room, Seat *seat, bool connected) {
    if (seat->is_connected != connected) {
        seat->is_connected = connected;
        match_set_connected(room->match, seat->player, connected);
        const Member member = roll_member(seat);
        roll_announce(room, &member);
    }
}

static void stop_sending(Room *room, Seat *seat) {
    if (seat->viewer) {
        replicator_remove_viewer(room->replicator, seat->viewer);
    }
    seat->viewer = NULL;
    seat->peer = 0;
}

void room_unplug_seats(Room *room) {
    for (uint32_t i = 0; i < room->seat_count; i++) {
        Seat *seat = room->seats[i];
        if (seat->viewer) {
            seat->last_snapshot = replicator_last_number(seat->viewer);
        }
        stop_sending(room, seat);
    }
}

void room_vacate_seat(Room *room, Seat *seat) {
    stop_sending(room, seat);
    const int32_t *pointer = seat->input.latch.given.pointer;
    match_set_input(room->match, seat->player, &(InputFrame){.pointer = {pointer[0], pointer[1]}});
    room_set_connected(room, seat, false);
}

void room_give_up_seat(Room *room, Seat *seat) {
    const uint32_t index = index_of(room, seat);
    guide_free(&room->guides.items[index]);
    room->guides.items[index] = room->guides.items[--room->guides.count];
    room->seats[index] = room->seats[--room->seat_count];
    stop_sending(room, seat);
    if (seat->spectates) {
        room->spectator_count--;
        room->shared->counters.spectators--;
    } else {
        room->shared->counters.players--;
        match_leave(room->match, seat->player);
    }
    roll_announce_departure(room, seat->player);
}

Status room_add_bots(Room *room, Error *error) {
    while (room->bot_count < room->bots_wanted && free_places(room) > 0) {
        Member bot = roll_bot(room, room->bot_count);
        const Status status = match_join(room->match, bot.name, true, &bot.id, error);
        if (status != STATUS_OK) { // Too many are coming and going for this tick to take more.
            return status == STATUS_FULL ? STATUS_OK : status;
        }
        room->bots[room->bot_count++] = bot.id;
        roll_announce(room, &bot);
    }
    return STATUS_OK;
}

void room_watch(Seat *seat, const Watch *watch) {
    if (watch->player) {
        replicator_follow(seat->viewer, watch->player);
    } else {
        const Vec2 corner = {watch->center.x - watch->size.x / 2,
                             watch->center.y - watch->size.y / 2};
        replicator_roam(seat->viewer, (Frame){corner.x, corner.y, watch->size.x, watch->size.y});
    }
}

// In any other mode, a larger view would show a player more than the rest can see.
void room_set_view(const Room *room, Seat *seat, Vec2 size) {
    if (room->info->scale_mode == SCALE_RESIZE) {
        replicator_set_screen(seat->viewer, size);
    }
}
