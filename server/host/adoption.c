// The way into a lobby for a match that began elsewhere: travel_adopt.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "server/host/lobby_parts.h"
#include "server/host/travel.h"
#include "server/match/game_source.h"
#include "server/match/match_progress.h"

static Status out_of_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for another match");
}

static Status check_fit(const Room *room, const Luggage *luggage, Error *error) {
    uint32_t players = luggage->bot_count;
    for (uint32_t i = 0; i < luggage->seat_count; i++) {
        players += luggage->seats[i].member && !luggage->seats[i].spectates;
    }
    if (players > room->info->max_players) {
        return error_set(error, STATUS_INVALID,
                         "the match has %" PRIu32 " players, and %s now seats %" PRIu32
                         "; raise game.max_players",
                         players, luggage->game, room->info->max_players);
    }
    return STATUS_OK;
}

static bool seats_are_of_people(const Match *match, const Luggage *luggage) {
    uint32_t people[MATCH_PEOPLE_MAX];
    const uint32_t count = match_list_people(match, people);
    for (uint32_t i = 0; i < luggage->seat_count; i++) {
        const LuggageSeat *seat = &luggage->seats[i];
        bool is_found = !seat->member || seat->spectates;
        for (uint32_t person = 0; person < count && !is_found; person++) {
            is_found = people[person] == seat->member;
        }
        if (!is_found) {
            return false;
        }
    }
    return true;
}

static bool bots_are_bots(const Match *match, const Luggage *luggage) {
    for (uint32_t i = 0; i < luggage->bot_count; i++) {
        if (!match_has_bot(match, luggage->bots[i])) {
            return false;
        }
        for (uint32_t other = 0; other < i; other++) {
            if (luggage->bots[other] == luggage->bots[i]) {
                return false;
            }
        }
    }
    return true;
}

static Status restore_room(Lobby *lobby, Table *table, const Luggage *luggage, double now,
                           Error *error) {
    Room *room = &table->room;
    room->is_paused = luggage->is_paused;
    room->bots_wanted = luggage->bots_wanted;
    room->arrivals = luggage->arrivals;
    room->spectator_arrivals = luggage->spectator_arrivals;
    room->bot_count = luggage->bot_count;
    memcpy(room->bots, luggage->bots, sizeof room->bots);
    if (luggage->state_size == 0) {
        return STATUS_OK;
    }
    const RoomState state = {.bytes = luggage->state,
                             .size = luggage->state_size,
                             .migrates = luggage->rules != game_rules_hash(room->game)};
    const Status status =
        room_restore(room, &state, lobby_choose_phase(lobby, room->info), now, error);
    // Such a seat would be shared with whoever was given its id later.
    if (status == STATUS_OK && !seats_are_of_people(room->match, luggage)) {
        return error_set(error, STATUS_INVALID,
                         "the packed match is damaged: a seat has no player");
    }
    // Making room for a newcomer would turn out whoever had the id.
    if (status == STATUS_OK && !bots_are_bots(room->match, luggage)) {
        return error_set(error, STATUS_INVALID, "the packed match is damaged: a bot has no player");
    }
    return status;
}

static Status keep_seat(Lobby *lobby, Table *table, const LuggageSeat *seat, double deadline,
                        Guest **out, Error *error) {
    Guest *guest = *out = lobby_add_absentee(lobby, table);
    if (!guest) {
        return out_of_memory(error);
    }
    guest->key = seat->key;
    guest->seat.player = seat->member;
    guest->seat.spectates = seat->spectates;
    guest->seat.is_connected = seat->member && seat->is_connected;
    memcpy(guest->seat.name, seat->name, sizeof seat->name);
    lobby_set_deadline(lobby, guest, deadline);
    return seat->member ? room_keep_seat(&table->room, &guest->seat, error) : STATUS_OK;
}

// The directory comes last, since other workers act on it at once.
static Status furnish(Lobby *lobby, Table *table, const Luggage *luggage, const Adoption *adoption,
                      double now, Error *error) {
    const LobbyOptions *options = &lobby->shared.options;
    Status status = check_fit(&table->room, luggage, error);
    status = status == STATUS_OK ? restore_room(lobby, table, luggage, now, error) : status;
    if (status != STATUS_OK && adoption->kind == ARRIVAL_FROM_SERVER &&
        luggage->rules != game_rules_hash(table->room.game)) {
        return error_prefix(
            error, status,
            "it has other rules for %s, which cannot carry the match on: ", luggage->game);
    }
    const double deadline =
        now + adoption->wait_seconds + fmax(options->grace_seconds, DIRECTORY_HOLD_SECONDS);
    Guest *guests[ROSTER_MEMBERS_MAX] = {0};
    for (uint32_t i = 0; status == STATUS_OK && i < luggage->seat_count; i++) {
        status = keep_seat(lobby, table, &luggage->seats[i], deadline, &guests[i], error);
    }
    Lodging lodging = {.worker = options->worker,
                       .game = table->game,
                       .changes_worker = adoption->kind == ARRIVAL_FROM_WORKER,
                       .ignores_limits = adoption->kind == ARRIVAL_FROM_STORE,
                       .match_id = table->room.id};
    if (status == STATUS_OK) {
        status = directory_lodge(options->directory, luggage, &lodging, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    table->room.id = lodging.match_id;
    table->code = lodging.code;
    for (uint32_t i = 0; i < luggage->seat_count; i++) {
        guests[i]->booking = lodging.bookings[i];
    }
    return STATUS_OK;
}

Status travel_adopt(Lobby *lobby, const void *bytes, size_t size, const Adoption *adoption,
                    double now, uint32_t *match_id, Error *error) {
    Luggage luggage;
    Status status = luggage_decode(bytes, size, &luggage, error);
    if (status != STATUS_OK) {
        return status;
    }
    Berth berth = {.match_id = adoption->match_id ? adoption->match_id : luggage.match_id};
    if (!directory_find_game(lobby->shared.options.directory, luggage.game, &berth)) {
        return error_set(error, STATUS_NOT_FOUND, "the server does not host the game %s",
                         luggage.game);
    }
    Table *table = lobby_add_table(lobby, &berth);
    if (!table) {
        return out_of_memory(error);
    }
    status = furnish(lobby, table, &luggage, adoption, now, error);
    if (status != STATUS_OK) {
        table->lives_on = true; // Its id may be that of another match.
        lobby_clear_table(lobby, table, DISCONNECT_REFUSED);
        return status;
    }
    Room *room = &table->room;
    table->is_kept = luggage.is_kept;
    room->is_frozen = adoption->is_frozen;
    lobby_settle_table(lobby, table); // Sound luggage has a seat or is kept, so the table stays.
    room_record(room);
    room_await_seats(room, adoption->wait_seconds);
    checkpoint_enrol(lobby, table, now);
    LobbyCounters *counters = &lobby->shared.counters;
    if (adoption->kind == ARRIVAL_FROM_STORE) {
        counters->matches_restored++;
    } else {
        counters->matches_adopted++;
        table->next_checkpoint = now;
    }
    lobby->next_tick = fmin(lobby->next_tick, room_next_deadline(room));
    *match_id = room->id;
    return STATUS_OK;
}
