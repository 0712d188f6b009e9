#include "server/host/workshop.h"

#include <inttypes.h>
#include <math.h>

#include "server/host/lobby_parts.h"
#include "server/match/reload.h"

// Notices

static const Draft *find_draft(const Lobby *lobby, uint32_t game) {
    return game < lobby->drafts.count ? &lobby->drafts.items[game] : NULL;
}

static Status make_draft(Lobby *lobby, uint32_t game, Draft **out, Error *error) {
    while (lobby->drafts.count <= game) {
        if (!array_push(&lobby->drafts, (Draft){0})) {
            return error_set(error, STATUS_NO_MEMORY, "no memory to reload a game");
        }
    }
    *out = &lobby->drafts.items[game];
    return STATUS_OK;
}

// The newest trouble comes first, since it is what the maker is looking at.
static Notice table_notice(const Lobby *lobby, const Table *table) {
    const Draft *draft = find_draft(lobby, table->game);
    const bool is_stopped = table->room.is_broken || (draft && draft->is_stand_in);
    const NoticeKind kind = is_stopped ? NOTICE_RUN_ERROR : NOTICE_LOAD_ERROR;
    if (draft && draft->failure.message[0]) {
        return notice_make(kind, draft->failure.message);
    }
    return table->trouble ? notice_make(kind, table->trouble->message) : (Notice){0};
}

// An error can quote the rules, which never leave this machine.
static void send_notice(const Lobby *lobby, const Guest *guest, const Notice *notice) {
    Transport *transport = lobby->shared.options.transport;
    if (address_is_loopback((Address){.host = guest->host})) {
        notice_send(transport, guest->peer, notice);
        return;
    }
    const Notice plain = notice->kind == NOTICE_RUN_ERROR
                             ? notice_make(NOTICE_RUN_ERROR, WORKSHOP_PAUSED_TEXT)
                             : (Notice){0};
    notice_send(transport, guest->peer, &plain);
}

static void tell_table(const Lobby *lobby, const Table *table) {
    const Notice notice = table_notice(lobby, table);
    for (uint32_t i = 0; i < lobby->guests.count; i++) {
        const Guest *guest = lobby->guests.items[i];
        if (guest->table == table && guest->state == GUEST_SEATED) {
            send_notice(lobby, guest, &notice);
        }
    }
}

void workshop_greet(const Lobby *lobby, Guest *guest) {
    Notice notice = table_notice(lobby, guest->table);
    if (notice.kind == NOTICE_NONE && guest->is_owed_remark && guest->table->remark) {
        notice = notice_make(NOTICE_REMARK, guest->table->remark->message);
    }
    guest->is_owed_remark = false;
    if (notice.kind != NOTICE_NONE) {
        send_notice(lobby, guest, &notice);
    }
}

// Few tables ever have one, so they are kept on the heap. NULL forgets it.
static void keep_text(Error **place, const Error *text) {
    free(*place);
    *place = text ? malloc(sizeof *text) : NULL;
    if (*place) {
        **place = *text;
    }
}

void workshop_halt(Lobby *lobby, Table *table, const Error *failure) {
    Room *room = &table->room;
    lobby->shared.counters.matches_failed++;
    log_match(lobby->shared.options.log, LOG_ERROR, room->id, room->info->name,
              "match %" PRIu32 " of %s waits for a fix: %s", room->id, room->info->name,
              failure->message);
    room->is_broken = true;
    keep_text(&table->trouble, failure);
    tell_table(lobby, table);
}

Status workshop_report(Lobby *lobby, uint32_t game, const Error *failure, bool is_stand_in,
                       Error *error) {
    Draft *draft = NULL;
    const Status status = make_draft(lobby, game, &draft, error);
    if (status != STATUS_OK) {
        return status;
    }
    draft->failure = *failure;
    draft->is_stand_in |= is_stand_in;
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        if (lobby->tables.items[i]->game == game) {
            tell_table(lobby, lobby->tables.items[i]);
        }
    }
    return STATUS_OK;
}

// Swapping

void workshop_rebrief(Lobby *lobby, Table *table, RebriefCause cause, double now) {
    keep_text(&table->trouble, NULL);
    keep_text(&table->remark, NULL);
    lobby->next_tick = fmin(lobby->next_tick, room_next_deadline(&table->room));
    for (uint32_t i = 0; i < lobby->guests.count; i++) {
        Guest *guest = lobby->guests.items[i];
        if (guest->table != table || !guest->peer) {
            continue;
        }
        delivery_forget(lobby->delivery, guest->peer);
        guest->awaited_echo = ++lobby->rebriefs;
        guest->is_owed_remark = true;
        notice_send_rebrief(lobby->shared.options.transport, guest->peer,
                            (Rebrief){guest->awaited_echo, cause, guest->seat.last_snapshot + 1});
        entrance_welcome(lobby, guest, true, now);
    }
}

static void give_edition(Table *table, Edition *edition) {
    Edition *former = table->edition;
    table->edition = edition_hold(edition);
    table->room.parcel = edition->parcel;
    table->room.game = edition->game;
    table->room.info = game_info(edition->game);
    edition_release(former);
}

void workshop_furnish(const Lobby *lobby, Table *table) {
    const Draft *draft = find_draft(lobby, table->game);
    if (draft && draft->edition) {
        give_edition(table, draft->edition);
    }
}

// `remark` is left empty unless the state had to be given up.
static Status carry_over(Room *room, const Game *game, bool starts_afresh, Match **out,
                         Error *remark, Error *error) {
    const MatchOptions options = room_match_options(room);
    if (!starts_afresh) {
        const Status status = match_reload(room->match, game, &options, out, &starts_afresh, error);
        if (status == STATUS_OK || !starts_afresh) {
            return status;
        }
        error_format(remark, "The match has started again: %s", error->message);
    }
    return match_restart(room->match, game, &options, out, error);
}

static void refuse_edition(Lobby *lobby, Table *table, const Error *failure) {
    const Room *room = &table->room;
    log_match(lobby->shared.options.log, LOG_ERROR, room->id, room->info->name,
              "match %" PRIu32 " keeps its old rules: %s", room->id, failure->message);
    keep_text(&table->trouble, failure);
    tell_table(lobby, table);
}

static void reload_table(Lobby *lobby, Table *table, Edition *edition, bool was_stand_in,
                         double now) {
    Room *room = &table->room;
    Error error, remark = {{0}};
    Status status = STATUS_OK;
    if (room->match) {
        const bool starts_afresh =
            was_stand_in || (room->is_broken && match_current_tick(room->match) == 0);
        const Scrutiny scrutiny = room->scrutiny; // Making a match turns its observer to that one.
        Match *fresh = NULL;
        if (carry_over(room, edition->game, starts_afresh, &fresh, &remark, &error) != STATUS_OK) {
            room->scrutiny = scrutiny;
            refuse_edition(lobby, table, &error);
            return;
        }
        room->parcel = edition->parcel;
        status = room_replace_match(room, fresh, now, &error);
    }
    give_edition(table, edition);
    if (status != STATUS_OK) {
        lobby_fail_table(lobby, table, &error);
        return;
    }
    workshop_rebrief(lobby, table, remark.message[0] ? REBRIEF_RESTARTED : REBRIEF_RELOADED, now);
    if (remark.message[0]) {
        log_match(lobby->shared.options.log, LOG_WARNING, room->id, room->info->name, "%s",
                  remark.message);
        keep_text(&table->remark, &remark);
    }
}

Status workshop_reload(Lobby *lobby, uint32_t game, Edition *edition, double now, Error *error) {
    Draft *draft = NULL;
    const Status status = make_draft(lobby, game, &draft, error);
    if (status != STATUS_OK) {
        return status;
    }
    const bool was_stand_in = draft->is_stand_in;
    Edition *former = draft->edition;
    *draft = (Draft){.edition = edition_hold(edition)};
    edition_release(former);
    directory_revise(lobby->shared.options.directory, game, game_info(edition->game));
    for (uint32_t i = lobby->tables.count; i-- > 0;) {
        if (lobby->tables.items[i]->game == game) {
            reload_table(lobby, lobby->tables.items[i], edition, was_stand_in, now);
        }
    }
    return STATUS_OK;
}
