// Lends a table to the inspector's probe.
#include "server/host/lobby_parts.h"
#include "server/host/roll.h"

typedef struct {
    Table *table;
    double now;
    bool has_replaced;
    Status status;
    Error failure;
} Visit;

typedef struct {
    uint32_t count;
    MatchSitter sitters[2 * GAME_PLAYERS_MAX];
    Member bots[GAME_PLAYERS_MAX]; // For their names.
} Sitting;

static void list_sitters(const Room *room, Sitting *out) {
    out->count = 0;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        const Seat *seat = room->seats[i];
        if (!seat->spectates) {
            out->sitters[out->count++] =
                (MatchSitter){seat->player, seat->name, .connected = seat->is_connected};
        }
    }
    for (uint32_t i = 0; i < room->bot_count; i++) {
        out->bots[i] = roll_bot(room, i);
        out->sitters[out->count++] = (MatchSitter){room->bots[i], out->bots[i].name, true, true};
    }
}

// Everyone is told the new ids as they are seated again.
static Status replace(void *context, Match *fresh, const MatchSitter *sitters, Error *error) {
    Visit *visit = context;
    Room *room = &visit->table->room;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        if (!room->seats[i]->spectates) {
            room->seats[i]->player = sitters++->player;
        }
    }
    for (uint32_t i = 0; i < room->bot_count; i++) {
        room->bots[i] = sitters++->player;
    }
    visit->has_replaced = true;
    visit->status = room_replace_match(room, fresh, visit->now, &visit->failure);
    return visit->status == STATUS_OK
               ? STATUS_OK
               : error_set(error, visit->status, "%s", visit->failure.message);
}

void inspection_receive(Lobby *lobby, Guest *guest, Reader *reader, double now) {
    const LobbyOptions *options = &lobby->shared.options;
    Room *room = &guest->table->room;
    Visit visit = {.table = guest->table, .now = now};
    Sitting sitting;
    list_sitters(room, &sitting);
    const Scrutiny scrutiny = room->scrutiny; // Making a match turns its observer to that one.
    const ProbeRoom loan = {.is_enabled = options->inspects,
                            .save_folder = options->save_folder,
                            .transport = options->transport,
                            .peer = guest->peer,
                            .is_paused = &room->is_paused,
                            .match = room->match,
                            .options = room_match_options(room),
                            .sitters = sitting.sitters,
                            .sitter_count = sitting.count,
                            .replace = replace,
                            .context = &visit};
    room->is_edited |= probe_receive(&room->probe, &loan, reader);
    if (!visit.has_replaced) {
        room->scrutiny = scrutiny;
    } else if (visit.status != STATUS_OK) {
        lobby_fail_table(lobby, visit.table, &visit.failure);
    } else {
        const bool is_new = match_current_tick(room->match) == 0;
        workshop_rebrief(lobby, visit.table, is_new ? REBRIEF_RESTARTED : REBRIEF_LOADED, now);
    }
}
