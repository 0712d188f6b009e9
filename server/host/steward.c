#include "server/host/steward.h"

#include <inttypes.h>
#include <string.h>

#include "protocol/clean_text.h"
#include "server/host/lobby_parts.h"
#include "server/host/roll.h"
#include "server/host/surveyor.h"

static Status find_table(const Lobby *lobby, uint32_t match_id, Table **out, Error *error) {
    *out = lobby_find_table(lobby, match_id);
    return *out ? STATUS_OK
                : error_set(error, STATUS_NOT_FOUND,
                            "there is no match %" PRIu32 "; it may have ended", match_id);
}

static void log_act(const Room *room, const char *act) {
    log_match(room->shared->options.log, LOG_INFO, room->id, room->info->name,
              "match %" PRIu32 " of %s was %s by an operator", room->id, room->info->name, act);
}

// Matches

static MatchSummary summarise(const Table *table) {
    const Room *room = &table->room;
    const MatchState unpaused = room->match ? MATCH_RUNNING : MATCH_WAITING;
    return (MatchSummary){.id = room->id,
                          .game = table->game_name,
                          .worker = room->shared->options.worker,
                          .state = room->is_paused || room->is_broken ? MATCH_PAUSED : unpaused,
                          .tick = room->match ? match_current_tick(room->match) : 0,
                          .players = room->seat_count - room->spectator_count,
                          .max_players = room->info->max_players,
                          .spectators = room->spectator_count,
                          .bots = room->bot_count,
                          .nodes = room->match ? match_node_count(room->match) : 0,
                          .code = table->code,
                          .is_kept = table->is_kept};
}

Status steward_list(const Lobby *lobby, MatchSummaries *out, Error *error) {
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        if (!array_push(out, summarise(lobby->tables.items[i]))) {
            return error_set(error, STATUS_NO_MEMORY, "no memory for the list of matches");
        }
    }
    return STATUS_OK;
}

Status steward_create(Lobby *lobby, const MatchOrder *order, double now, MatchSummary *out,
                      Error *error) {
    const LobbyOptions *options = &lobby->shared.options;
    Berth berth;
    Refusal refusal;
    if (!directory_open(options->directory, options->worker, order->game, order->is_private, &berth,
                        &refusal)) {
        return error_set(error,
                         refusal.reason == REFUSAL_UNKNOWN_GAME ? STATUS_INVALID : STATUS_FULL,
                         "%s", refusal.text);
    }
    const GameInfo *info = game_info(berth.game);
    if (order->has_bots && order->bots > info->max_players) {
        directory_close(options->directory, berth.match_id);
        return error_set(error, STATUS_INVALID,
                         "%" PRIu32 " bots do not fit in %s; use 0 to %" PRIu32, order->bots,
                         info->name, info->max_players);
    }
    Table *table = lobby_add_table(lobby, &berth);
    if (!table) {
        directory_close(options->directory, berth.match_id);
        return error_set(error, STATUS_NO_MEMORY, "no memory for a match");
    }
    table->is_kept = true;
    table->room.bots_wanted = order->has_bots ? order->bots : options->bots;
    if (lobby_start_table(lobby, table, now, error) != STATUS_OK ||
        room_add_bots(&table->room, error) != STATUS_OK) {
        lobby_fail_table(lobby, table, error);
        return STATUS_INVALID;
    }
    log_act(&table->room, "made");
    *out = summarise(table);
    return STATUS_OK;
}

Status steward_plan(const Lobby *lobby, uint32_t match_id, Plan *out, Error *error) {
    Table *table;
    const Status status = find_table(lobby, match_id, &table, error);
    if (status == STATUS_OK) {
        surveyor_plan(&table->room, out);
    }
    return status;
}

Status steward_pause(Lobby *lobby, uint32_t match_id, bool paused, Error *error) {
    Table *table;
    const Status status = find_table(lobby, match_id, &table, error);
    if (status == STATUS_OK && table->room.is_paused != paused) {
        table->room.is_paused = paused;
        roll_notice(&table->room, paused ? ROLL_PAUSED_TEXT : "The match goes on.");
        log_act(&table->room, paused ? "paused" : "resumed");
    }
    return status;
}

Status steward_end(Lobby *lobby, uint32_t match_id, Error *error) {
    Table *table;
    const Status status = find_table(lobby, match_id, &table, error);
    if (status == STATUS_OK) {
        log_act(&table->room, "ended");
        lobby_end_table(lobby, table,
                        &(Ended){ENDED_OTHER, "the server's operator ended the match"});
    }
    return status;
}

void steward_announce(const Lobby *lobby, const char *text) {
    for (uint32_t i = 0; i < lobby->tables.count; i++) {
        roll_notice(&lobby->tables.items[i]->room, text);
    }
}

// People

static MatchMember describe(const Lobby *lobby, const Guest *guest) {
    const PeerInfo peer = transport_peer_info(lobby->shared.options.transport, guest->peer);
    MatchMember member = {.id = guest->seat.player,
                          .is_spectator = guest->seat.spectates,
                          .is_connected = guest->seat.is_connected,
                          .address = {guest->host, peer.address.port},
                          .key = guest->key,
                          .ping_seconds = peer.round_trip_seconds};
    memcpy(member.name, guest->seat.name, sizeof member.name);
    return member;
}

static int compare_members(const void *first, const void *second) {
    const MatchMember *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

Status steward_inspect(const Lobby *lobby, uint32_t match_id, MatchDetail *out, Error *error) {
    Table *table;
    const Status status = find_table(lobby, match_id, &table, error);
    if (status != STATUS_OK) {
        return status;
    }
    const Room *room = &table->room;
    out->summary = summarise(table);
    out->memory_bytes = room->match ? match_memory_bytes(room->match) : 0;
    out->member_count = 0;
    for (uint32_t i = 0; i < lobby->guests.count; i++) {
        const Guest *guest = lobby->guests.items[i];
        if (guest->table == table && guest->seat.player) {
            out->members[out->member_count++] = describe(lobby, guest);
        }
    }
    for (uint32_t i = 0; i < room->bot_count; i++) {
        MatchMember *bot = &out->members[out->member_count++];
        *bot = (MatchMember){.id = room->bots[i], .is_bot = true, .is_connected = true};
        const Member member = roll_bot(room, i);
        memcpy(bot->name, member.name, sizeof bot->name);
    }
    qsort(out->members, out->member_count, sizeof *out->members, compare_members);
    return STATUS_OK;
}

static Status find_guest(const Lobby *lobby, uint32_t match_id, uint32_t member_id, Guest **out,
                         Error *error) {
    Table *table;
    const Status status = find_table(lobby, match_id, &table, error);
    if (status != STATUS_OK) {
        return status;
    }
    for (uint32_t i = 0; member_id && i < lobby->guests.count; i++) {
        *out = lobby->guests.items[i];
        if ((*out)->table == table && (*out)->seat.player == member_id) {
            return STATUS_OK;
        }
    }
    for (uint32_t i = 0; i < table->room.bot_count; i++) {
        if (table->room.bots[i] == member_id) {
            return error_set(error, STATUS_INVALID,
                             "player %" PRIu32 " is a bot; only people can be removed", member_id);
        }
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "match %" PRIu32 " has no player %" PRIu32 "; they may have left", match_id,
                     member_id);
}

Status steward_find_person(const Lobby *lobby, uint32_t match_id, uint32_t member_id,
                           MatchMember *out, Error *error) {
    Guest *guest;
    const Status status = find_guest(lobby, match_id, member_id, &guest, error);
    if (status == STATUS_OK) {
        *out = describe(lobby, guest);
    }
    return status;
}

Status steward_kick(Lobby *lobby, uint32_t match_id, uint32_t member_id, const char *reason,
                    Error *error) {
    Guest *guest;
    const Status status = find_guest(lobby, match_id, member_id, &guest, error);
    if (status != STATUS_OK) {
        return status;
    }
    char clean[BAN_REASON_BYTES] = "";
    if (reason) {
        clean_text(clean, sizeof clean, reason, strlen(reason));
    }
    log_match(lobby->shared.options.log, LOG_INFO, match_id, guest->table->room.info->name,
              "\"%s\" was removed from match %" PRIu32 " by an operator", guest->seat.name,
              match_id);
    guest_refuse(lobby, guest, REFUSAL_KICKED, "the server's operator removed you%s%s",
                 clean[0] ? ": " : "", clean);
    return STATUS_OK;
}

void steward_enforce(Lobby *lobby, const Ban *ban) {
    for (uint32_t i = lobby->guests.count; i-- > 0;) {
        Guest *guest = lobby->guests.items[i];
        if (ban_covers(ban, &guest->key, guest->host)) {
            guest_refuse_banned(lobby, guest, ban);
        }
    }
}
