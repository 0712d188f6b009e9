// A score's `rank_by` is its value, negated where the highest wins, so one index orders all tables.
#include <math.h>
#include <string.h>

#include "server/store/parts.h"

typedef struct {
    ARRAY(StoreScore) scores;
    ARRAY(char *) texts; // That they point to.
} Board;

bool store_put_score(Store *store, const StoreScore *score) {
    REQUIRE(score->game && score->table);
    Job job = {.kind = JOB_SCORE,
               .game = score->game,
               .table = score->table,
               .name = score->name ? score->name : "",
               .value = score->value,
               .lowest_wins = score->lowest_wins};
    memcpy(job.key, score->key, sizeof job.key);
    return isfinite(score->value) && scribe_submit(store, &job);
}

bool store_get_scores(Store *store, const char *game, const char *table, uint32_t limit,
                      StoreScoresVisit *done, void *context) {
    REQUIRE(game && done);
    return scribe_submit(store, &(Job){.kind = JOB_GET_SCORES,
                                       .game = game,
                                       .table = table,
                                       .number = limit,
                                       .got_scores = done,
                                       .context = context});
}

// Zero if it is new, and the game has too many.
static int64_t open_table(Database *database, const Job *job) {
    const int64_t id =
        database_number(database, "SELECT id FROM score_tables WHERE game = ? AND name = ?",
                        SQL_WITH(SQL_TEXT(job->game), SQL_TEXT(job->table)));
    if (id == 0) {
        return database_number(
            database,
            "INSERT INTO score_tables SELECT NULL, ?1, ?2, ?3"
            " WHERE (SELECT count(*) FROM score_tables WHERE game = ?1) < ?4 RETURNING id",
            SQL_WITH(SQL_TEXT(job->game), SQL_TEXT(job->table), SQL_INTEGER(job->lowest_wins),
                     SQL_INTEGER(STORE_TABLES_MAX)));
    }
    if (database_number(database,
                        "UPDATE score_tables SET lowest_wins = ?2"
                        " WHERE id = ?1 AND lowest_wins != ?2 RETURNING 1",
                        SQL_WITH(SQL_INTEGER(id), SQL_INTEGER(job->lowest_wins)))) {
        database_run(database, "UPDATE scores SET rank_by = -rank_by WHERE table_id = ?",
                     SQL_WITH(SQL_INTEGER(id)));
    }
    return id;
}

void score_rows_write(Database *database, const Job *job, Written *written) {
    const int64_t table = open_table(database, job);
    if (table == 0) {
        written->dropped++;
        return;
    }
    database_run(database,
                 "REPLACE INTO scores SELECT NULL, ?1, ?2, ?3, ?4, ?5, ?6 WHERE NOT EXISTS"
                 " (SELECT 1 FROM scores WHERE table_id = ?1 AND key = ?2 AND +rank_by <= ?5)",
                 SQL_WITH(SQL_INTEGER(table), SQL_BLOB(job->key, sizeof job->key),
                          SQL_TEXT(job->name), SQL_REAL(job->value),
                          SQL_REAL(job->lowest_wins ? job->value : -job->value),
                          SQL_INTEGER(job->saved_at)));
    database_run(database,
                 "DELETE FROM scores WHERE id = (SELECT id FROM scores WHERE table_id = ?"
                 " ORDER BY rank_by, id LIMIT 1 OFFSET ?)",
                 SQL_WITH(SQL_INTEGER(table), SQL_INTEGER(STORE_SCORES_MAX)));
}

static const char *keep_text(Database *database, Board *board, const char *text) {
    char *copy = strdup(text);
    if (!copy || !array_push(&board->texts, copy)) {
        free(copy);
        database_fail(database, SQLITE_NOMEM, "out of memory");
        return "";
    }
    return copy;
}

static void read_table(Database *database, int64_t id, StoreScore score, uint64_t limit,
                       Board *board) {
    sqlite3_stmt *query = database_query(database,
                                         "SELECT key, name, value, saved_at FROM scores"
                                         " WHERE table_id = ? ORDER BY rank_by, id LIMIT ?",
                                         SQL_WITH(SQL_INTEGER(id), SQL_INTEGER(limit)));
    while (database_next(database, query)) {
        database_copy(query, 0, score.key, sizeof score.key);
        score.name = keep_text(database, board, database_text(query, 1));
        score.value = sqlite3_column_double(query, 2);
        score.saved_at = sqlite3_column_int64(query, 3);
        if (!array_push(&board->scores, score)) {
            database_fail(database, SQLITE_NOMEM, "out of memory");
        }
    }
}

// Calls back unless it fails.
static Status read_board(Store *store, const Job *job, Error *error) {
    Board board = {0};
    Database *database = scribe_begin_read(store);
    sqlite3_stmt *query = database_query(database,
                                         "SELECT id, name, lowest_wins FROM score_tables WHERE"
                                         " game = ?1 AND (?2 IS NULL OR name = ?2) ORDER BY name",
                                         SQL_WITH(SQL_TEXT(job->game), SQL_TEXT(job->table)));
    while (database_next(database, query)) {
        const StoreScore common = {.game = job->game,
                                   .table = keep_text(database, &board, database_text(query, 1)),
                                   .lowest_wins = sqlite3_column_int(query, 2) != 0};
        read_table(database, sqlite3_column_int64(query, 0), common, job->number, &board);
    }
    const Status status = scribe_end_read(store, error);
    if (status == STATUS_OK) {
        const StoreScore none = {0};
        job->got_scores(job->context, board.scores.count ? board.scores.items : &none,
                        board.scores.count);
    }
    for (uint32_t i = 0; i < board.texts.count; i++) {
        free(board.texts.items[i]);
    }
    array_free(&board.texts);
    array_free(&board.scores);
    return status;
}

void score_rows_answer(Store *store, const Job *job) {
    Error error;
    if (read_board(store, job, &error) != STATUS_OK) {
        job->got_scores(job->context, NULL, 0);
    }
}

Status store_list_scores(Store *store, const char *game, const char *table, uint32_t limit,
                         StoreScoresVisit *visit, void *context, Error *error) {
    const Job job = {
        .game = game, .table = table, .number = limit, .got_scores = visit, .context = context};
    scribe_catch_up(store);
    return read_board(store, &job, error);
}
