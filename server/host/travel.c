// The way out of a lobby. adoption.c is the way in.
#include "server/host/travel.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "server/host/lobby_parts.h"
#include "server/match/game_source.h"

static void describe(const Lobby *lobby, const Table *table, Luggage *out) {
    const Room *room = &table->room;
    *out = (Luggage){.match_id = room->id,
                     .rules = game_rules_hash(room->game),
                     .tick = room->match ? match_current_tick(room->match) : 0,
                     .code = table->code,
                     .is_kept = table->is_kept,
                     .is_paused = room->is_paused,
                     .bots_wanted = room->bots_wanted,
                     .arrivals = room->arrivals,
                     .spectator_arrivals = room->spectator_arrivals,
                     .bot_count = room->bot_count};
    snprintf(out->game, sizeof out->game, "%s", table->game_name);
    memcpy(out->bots, room->bots, sizeof out->bots);
    for (uint32_t i = 0; i < lobby->guests.count && out->seat_count < COUNT_OF(out->seats); i++) {
        const Guest *guest = lobby->guests.items[i];
        if (guest->table == table) {
            LuggageSeat *seat = &out->seats[out->seat_count++];
            *seat = (LuggageSeat){.key = guest->key,
                                  .member = guest->seat.player,
                                  .spectates = guest->seat.spectates,
                                  .is_connected = guest->seat.is_connected};
            memcpy(seat->name, guest->seat.name, sizeof seat->name);
        }
    }
}

Status travel_pack_table(const Lobby *lobby, const Table *table, Writer *writer, Error *error) {
    Writer state = writer_growing(MATCH_ENCODING_BYTES_MAX);
    Status status = table->room.match ? match_encode(table->room.match, &state, error) : STATUS_OK;
    if (status == STATUS_OK) {
        Luggage luggage;
        describe(lobby, table, &luggage);
        luggage.state = state.bytes;
        luggage.state_size = state.size;
        luggage_encode(&luggage, writer);
        if (writer->failed) {
            status = error_set(error, STATUS_FULL,
                               "the match, of %zu bytes, is too large to pack; keep less in it",
                               state.size);
        }
    }
    free(state.bytes);
    return status;
}

Status travel_pack(Lobby *lobby, uint32_t match_id, Writer *writer, Error *error) {
    const Table *table = lobby_find_table(lobby, match_id);
    return table ? travel_pack_table(lobby, table, writer, error)
                 : error_set(error, STATUS_NOT_FOUND,
                             "there is no match %" PRIu32 "; it may have ended", match_id);
}

Status travel_freeze(Lobby *lobby, uint32_t match_id, Writer *writer, Error *error) {
    if (travel_is_frozen(lobby, match_id)) {
        return error_set(error, STATUS_INVALID, "match %" PRIu32 " is already being moved",
                         match_id);
    }
    const size_t start = writer->size;
    const Status status = travel_pack(lobby, match_id, writer, error);
    if (status == STATUS_OK) {
        Table *table = lobby_find_table(lobby, match_id);
        checkpoint_put(lobby, table, writer->bytes + start, writer->size - start);
        table->room.is_frozen = true;
        lobby_settle_table(lobby, table);
    }
    return status;
}

bool travel_thaw(Lobby *lobby, uint32_t match_id, double now) {
    Table *table = lobby_find_table(lobby, match_id);
    if (table) {
        table->room.is_frozen = false;
        table->next_checkpoint = now;
        lobby_settle_table(lobby, table);
    }
    return table != NULL;
}

bool travel_is_frozen(const Lobby *lobby, uint32_t match_id) {
    const Table *table = lobby_find_table(lobby, match_id);
    return table && table->room.is_frozen;
}

uint32_t travel_list(const Lobby *lobby, uint32_t *ids, uint32_t capacity) {
    for (uint32_t i = 0; i < lobby->tables.count && i < capacity; i++) {
        ids[i] = lobby->tables.items[i]->room.id;
    }
    return lobby->tables.count;
}

bool travel_release(Lobby *lobby, uint32_t match_id, const Departure *departure, double now) {
    Table *table = lobby_find_table(lobby, match_id);
    if (!table) {
        return false;
    }
    const LobbyOptions *options = &lobby->shared.options;
    if (!departure->is_local) {
        directory_forward(options->directory, match_id, &departure->redirect,
                          now + TRAVEL_FORWARD_SECONDS);
        directory_close(options->directory, match_id);
    }
    for (uint32_t i = 0; i < lobby->guests.count; i++) {
        const Guest *guest = lobby->guests.items[i];
        if (guest->table == table && guest->peer) {
            message_send_redirect(options->transport, guest->peer, &departure->redirect);
            lobby->shared.counters.redirects++;
        }
    }
    lobby->shared.counters.matches_released++;
    table->lives_on = departure->is_local;
    lobby_clear_table(lobby, table, DISCONNECT_REFUSED);
    return true;
}

bool travel_discard(Lobby *lobby, uint32_t match_id) {
    Table *table = lobby_find_table(lobby, match_id);
    if (table) {
        table->lives_on = true;
        lobby_end_table(lobby, table, &(Ended){ENDED_OTHER, "the match is on another server"});
    }
    return table != NULL;
}
