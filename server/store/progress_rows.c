#include <string.h>

#include "server/store/parts.h"

bool store_put_progress(Store *store, const StoreProgress *progress) {
    REQUIRE(progress->game && (progress->bytes || !progress->size));
    Job job = {.kind = JOB_PROGRESS,
               .game = progress->game,
               .name = progress->name ? progress->name : "",
               .bytes = progress->bytes,
               .size = progress->size};
    memcpy(job.key, progress->key, sizeof job.key);
    return scribe_submit(store, &job);
}

bool store_get_progress(Store *store, const char *game, const uint8_t key[STORE_KEY_BYTES],
                        StoreProgressVisit *done, void *context) {
    REQUIRE(game && done);
    Job job = {.kind = JOB_GET_PROGRESS, .game = game, .got_progress = done, .context = context};
    memcpy(job.key, key, sizeof job.key);
    return scribe_submit(store, &job);
}

void progress_rows_write(Database *database, const Job *job, Written *written) {
    const Parameter *player = SQL_WITH(SQL_TEXT(job->game), SQL_BLOB(job->key, sizeof job->key));
    if (job->size == 0) {
        database_run(database, "DELETE FROM progress WHERE game = ? AND key = ?", player);
    } else if (database_number(database, "SELECT players FROM games WHERE game = ?",
                               SQL_WITH(SQL_TEXT(job->game))) < STORE_PLAYERS_MAX ||
               database_number(database, "SELECT 1 FROM progress WHERE game = ? AND key = ?",
                               player)) {
        database_run(database,
                     "INSERT INTO progress VALUES (?1, ?2, ?3, ?4, ?5)"
                     " ON CONFLICT (game, key) DO UPDATE SET name = ?3, saved_at = ?4, data = ?5",
                     SQL_WITH(player[0], player[1], SQL_TEXT(job->name), SQL_INTEGER(job->saved_at),
                              SQL_BLOB(job->bytes, job->size)));
    } else {
        written->dropped++;
    }
}

static StoreProgress from_row(sqlite3_stmt *query, const char *game) {
    StoreProgress progress = {.game = game,
                              .name = database_text(query, 1),
                              .saved_at = sqlite3_column_int64(query, 2),
                              .bytes = sqlite3_column_blob(query, 3)};
    progress.size = (size_t)sqlite3_column_bytes(query, 3);
    database_copy(query, 0, progress.key, sizeof progress.key);
    return progress;
}

// Both give a copy, so that the callback runs with no lock held, or NULL if the read failed.
static Job *read_stored(Store *store, const Job *job) {
    Database *database = scribe_begin_read(store);
    sqlite3_stmt *query = database_query(
        database, "SELECT key, name, saved_at, data FROM progress WHERE game = ? AND key = ?",
        SQL_WITH(SQL_TEXT(job->game), SQL_BLOB(job->key, sizeof job->key)));
    const StoreProgress row =
        database_next(database, query) ? from_row(query, job->game) : (StoreProgress){.name = ""};
    Job *copy = job_copy(
        &(Job){.name = row.name, .saved_at = row.saved_at, .bytes = row.bytes, .size = row.size});
    sqlite3_reset(query);
    Error error;
    if (scribe_end_read(store, &error) != STATUS_OK) {
        job_free(copy);
        return NULL;
    }
    return copy;
}

static Job *read_newest(Store *store, const Job *job) {
    pthread_mutex_lock(&store->lock);
    const Job *queued = queue_find(&store->writes, job);
    Job *copy = queued ? job_copy(queued) : NULL;
    pthread_mutex_unlock(&store->lock);
    return queued ? copy : read_stored(store, job);
}

void progress_rows_answer(Store *store, const Job *job) {
    Job *found = read_newest(store, job);
    if (!found) {
        job->got_progress(job->context, NULL);
        return;
    }
    StoreProgress progress = {.game = job->game,
                              .name = found->name,
                              .bytes = found->bytes,
                              .size = found->size,
                              .saved_at = found->saved_at};
    memcpy(progress.key, job->key, sizeof progress.key);
    job->got_progress(job->context, &progress);
    job_free(found);
}

Status store_list_progress(Store *store, const char *game, const uint8_t *after, uint32_t limit,
                           StoreProgressVisit *visit, void *context, Error *error) {
    scribe_catch_up(store);
    Database *database = scribe_begin_read(store);
    sqlite3_stmt *query = database_query(
        database,
        "SELECT key, name, saved_at, data FROM progress WHERE game = ? AND key > ?"
        " ORDER BY key LIMIT ?",
        SQL_WITH(SQL_TEXT(game), SQL_BLOB(after, after ? STORE_KEY_BYTES : 0), SQL_INTEGER(limit)));
    while (database_next(database, query)) {
        const StoreProgress progress = from_row(query, game);
        visit(context, &progress);
    }
    return scribe_end_read(store, error);
}
