#include "server/ops/api_progress.h"

#include <string.h>

#include "protocol/trust/key_text.h"
#include "server/ops/reply.h"
#include "server/ops/saved_json.h"
#include "server/ops/views.h"
#include "server/service/control.h"

enum { SCORES_IN_OVERVIEW = 10, PLAYERS_IN_PAGE = 100 };

static Status check_game(const ApiCall *call, Error *error) {
    ControlStatus status;
    control_status(call->service, &status);
    for (uint32_t i = 0; call->parts.store && i < status.game_count; i++) {
        if (strcmp(game_info(status.games[i])->name, call->names[0]) == 0) {
            return STATUS_OK;
        }
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "this server stores nothing for a game '%s'; /api/server lists its games",
                     call->names[0]);
}

static json_t *key_view(const uint8_t bytes[STORE_KEY_BYTES]) {
    PublicKey key;
    memcpy(key.bytes, bytes, sizeof key.bytes);
    return json_string(key_text(&key).text);
}

static json_t *table_view(const StoreScore *scores, size_t count) {
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++) {
        const StoreScore *score = &scores[i];
        rows = views_append(rows, json_pack("{s:o,s:o,s:f,s:I}", "name",
                                            reply_string(score->name ? score->name : ""), "key",
                                            key_view(score->key), "score", score->value, "saved",
                                            (json_int_t)score->saved_at));
    }
    return json_pack("{s:o,s:b,s:o}", "name", reply_string(scores->table), "lowest_wins",
                     scores->lowest_wins, "scores", rows);
}

static void add_tables(void *context, const StoreScore *scores, size_t count) {
    json_t **tables = context;
    size_t first = 0;
    for (size_t end = 1; end <= count; end++) {
        if (end == count || strcmp(scores[end].table, scores[first].table) != 0) {
            *tables = views_append(*tables, table_view(&scores[first], end - first));
            first = end;
        }
    }
}

// The caller owns `*out`, even on failure.
static Status list_tables(const ApiCall *call, const char *table, uint32_t limit, json_t **out,
                          Error *error) {
    *out = json_array();
    const Status status = check_game(call, error);
    return status == STATUS_OK ? store_list_scores(call->parts.store, call->names[0], table, limit,
                                                   add_tables, (void *)out, error)
                               : status;
}

HttpReply api_progress_tables(const ApiCall *call) {
    json_t *tables;
    Error error;
    const Status status = list_tables(call, NULL, SCORES_IN_OVERVIEW, &tables, &error);
    const HttpReply reply = status == STATUS_OK
                                ? reply_json(200, json_pack("{s:O}", "tables", tables))
                                : reply_failure(status, &error);
    json_decref(tables);
    return reply;
}

HttpReply api_progress_table(const ApiCall *call) {
    json_t *tables;
    Error error;
    Status status = list_tables(call, call->names[1], STORE_SCORES_MAX, &tables, &error);
    if (status == STATUS_OK && tables && json_array_size(tables) == 0) {
        status = error_set(&error, STATUS_NOT_FOUND,
                           "no score has been submitted to '%s'; leave it out to list the tables",
                           call->names[1]);
    }
    const HttpReply reply = status == STATUS_OK
                                ? reply_json(200, json_incref(json_array_get(tables, 0)))
                                : reply_failure(status, &error);
    json_decref(tables);
    return reply;
}

static void add_player(void *context, const StoreProgress *progress) {
    json_t **players = context;
    *players = views_append(*players, json_pack("{s:o,s:o,s:I,s:o?}", "name",
                                                reply_string(progress->name ? progress->name : ""),
                                                "key", key_view(progress->key), "saved",
                                                (json_int_t)progress->saved_at, "data",
                                                saved_json(progress->bytes, progress->size)));
}

HttpReply api_progress_players(const ApiCall *call) {
    PublicKey after;
    if (call->after && !key_text_parse(call->after, &after)) {
        return reply_error(400, "\"after\" must be a key of 64 digits, such as a page's \"next\"");
    }
    json_t *players = json_array();
    Error error;
    Status status = check_game(call, &error);
    if (status == STATUS_OK) {
        status =
            store_list_progress(call->parts.store, call->names[0], call->after ? after.bytes : NULL,
                                PLAYERS_IN_PAGE, add_player, (void *)&players, &error);
    }
    json_t *next = json_object_get(json_array_get(players, PLAYERS_IN_PAGE - 1), "key");
    const HttpReply reply =
        status == STATUS_OK
            ? reply_json(200, json_pack("{s:O,s:O?}", "players", players, "next", next))
            : reply_failure(status, &error);
    json_decref(players);
    return reply;
}
