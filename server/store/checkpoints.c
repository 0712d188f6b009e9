#include <inttypes.h>
#include <string.h>
#include <zstd_errors.h>

#include "server/store/parts.h"
#include "shared/base/hash.h"

enum { COMPRESSION_LEVEL = 1 };

// A row as it was read, and then unpacked.
typedef struct {
    int64_t row; // Zero: there is none.
    uint32_t match_id;
    uint64_t tick;
    char game[STORE_NAME_BYTES];
    void *bytes;
    size_t size;
    Status status;
} Found;

static uint64_t checksum(uint32_t match_id, uint64_t tick, const char *game, const void *data,
                         size_t size) {
    return hash_add_bytes(hash_add_bytes(hash_add(match_id, tick), game, strlen(game)), data, size);
}

Job checkpoints_job(const StoreCheckpoint *checkpoint) {
    REQUIRE(checkpoint->match_id && checkpoint->game && (checkpoint->bytes || !checkpoint->size));
    return (Job){.kind = JOB_CHECKPOINT,
                 .match_id = checkpoint->match_id,
                 .number = checkpoint->tick,
                 .game = checkpoint->game,
                 .bytes = checkpoint->bytes,
                 .size = checkpoint->size};
}

bool store_put_checkpoint(Store *store, const StoreCheckpoint *checkpoint) {
    const Job job = checkpoints_job(checkpoint);
    store_note_match_id(store, checkpoint->match_id);
    return !store_is_durable(store) || scribe_submit(store, &job);
}

void store_end_match(Store *store, uint32_t match_id) {
    REQUIRE(match_id);
    store_note_match_id(store, match_id);
    if (store_is_durable(store)) {
        scribe_submit(store, &(Job){.kind = JOB_END, .match_id = match_id});
    }
}

void checkpoints_write(Database *database, const Job *job, Written *written) {
    const size_t room = ZSTD_compressBound(job->size);
    void *data = malloc(room);
    const size_t size = data ? ZSTD_compressCCtx(database->compressor, data, room, job->bytes,
                                                 job->size, COMPRESSION_LEVEL)
                             : 0;
    if (!data || ZSTD_isError(size)) {
        database_fail(database, SQLITE_NOMEM, "out of memory");
        free(data);
        return;
    }
    // Removing first lets the new one have the old one's pages.
    database_run(database,
                 "DELETE FROM checkpoints WHERE match_id = ?1 AND"
                 " id < (SELECT max(id) FROM checkpoints WHERE match_id = ?1)",
                 SQL_WITH(SQL_INTEGER(job->match_id)));
    const uint64_t sum = checksum(job->match_id, job->number, job->game, data, size);
    database_run(database, "INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, strftime('%s'), ?, ?)",
                 SQL_WITH(SQL_INTEGER(job->match_id), SQL_TEXT(job->game), SQL_INTEGER(job->number),
                          SQL_INTEGER(sum), SQL_BLOB(data, size)));
    free(data);
    written->checkpoints++;
    written->checkpoint_bytes += size;
}

void checkpoints_remove(Database *database, uint32_t match_id) {
    database_run(database, "DELETE FROM checkpoints WHERE match_id = ?",
                 SQL_WITH(SQL_INTEGER(match_id)));
}

void checkpoints_set_aside(Database *database, const Job *job) {
    database_run(database, "INSERT INTO set_aside SELECT *, ? FROM checkpoints WHERE id = ?",
                 SQL_WITH(SQL_TEXT(job->name), SQL_INTEGER(job->number)));
    database_run(database, "DELETE FROM checkpoints WHERE id = ?",
                 SQL_WITH(SQL_INTEGER(job->number)));
}

static Status unpack(sqlite3_stmt *query, Found *found, Error *reason) {
    found->match_id = (uint32_t)sqlite3_column_int64(query, 0);
    snprintf(found->game, sizeof found->game, "%s", database_text(query, 1));
    found->tick = (uint64_t)sqlite3_column_int64(query, 2);
    const void *data = sqlite3_column_blob(query, 4);
    const size_t size = (size_t)sqlite3_column_bytes(query, 4);
    if (!data || (uint64_t)sqlite3_column_int64(query, 3) !=
                     checksum(found->match_id, found->tick, found->game, data, size)) {
        return error_set(reason, STATUS_INVALID, "it is damaged: its checksum is wrong");
    }
    const unsigned long long whole = ZSTD_getFrameContentSize(data, size);
    if (whole > STORE_CHECKPOINT_BYTES_MAX) {
        return error_set(reason, STATUS_INVALID, "it is damaged: its size is wrong");
    }
    found->size = (size_t)whole;
    found->bytes = malloc(found->size + 1);
    if (!found->bytes) {
        return error_set(reason, STATUS_NO_MEMORY, "there is no memory for it");
    }
    const size_t result = ZSTD_decompress(found->bytes, found->size, data, size);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) {
        return error_set(reason, STATUS_NO_MEMORY, "there is no memory for it");
    }
    if (result != found->size) {
        return error_set(reason, STATUS_INVALID, "it is damaged: it does not decompress");
    }
    return STATUS_OK;
}

typedef struct {
    int64_t id, match_id;
} Row;

typedef ARRAY(Row) Rows;

// Listed beforehand, as whoever restores may store new checkpoints meanwhile.
static Status list_rows(Store *store, Rows *rows, Error *error) {
    Database *database = scribe_begin_read(store);
    sqlite3_stmt *query = database_query(
        database, "SELECT id, match_id FROM checkpoints ORDER BY match_id, id DESC", NULL);
    while (database_next(database, query)) {
        const Row row = {sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)};
        if (!array_push(rows, row)) {
            database_fail(database, SQLITE_NOMEM, "out of memory");
        }
    }
    return scribe_end_read(store, error);
}

static Status read_row(Store *store, int64_t row, Found *found, Error *reason, Error *error) {
    Database *database = scribe_begin_read(store);
    sqlite3_stmt *query = database_query(
        database, "SELECT match_id, game, tick, checksum, data FROM checkpoints WHERE id = ?",
        SQL_WITH(SQL_INTEGER(row)));
    while (database_next(database, query)) {
        found->row = row;
        found->status = unpack(query, found, reason);
    }
    return scribe_end_read(store, error);
}

// True if the match's older checkpoint is not wanted.
static bool offer(Store *store, const Found *found, StoreRestore *restore, void *context,
                  Error *reason) {
    const StoreCheckpoint checkpoint = {found->match_id, found->game, found->tick, found->bytes,
                                        found->size};
    const Status status =
        found->status == STATUS_OK ? restore(context, &checkpoint, reason) : found->status;
    if (status == STATUS_OK) {
        return true;
    }
    const bool sound = status == STATUS_FULL || status == STATUS_NO_MEMORY;
    log_match(store->options.log, LOG_WARNING, found->match_id, found->game,
              "match %" PRIu32 " (%s): the checkpoint of tick %" PRIu64 " is %s %s: %s",
              found->match_id, found->game, found->tick,
              sound ? "left for the next start in" : "set aside in", store->database.path,
              reason->message);
    if (!sound) {
        const Job job = {
            .kind = JOB_SET_ASIDE, .number = (uint64_t)found->row, .name = reason->message};
        scribe_submit(store, &job);
        pthread_mutex_lock(&store->lock);
        store->statistics.set_aside++;
        pthread_mutex_unlock(&store->lock);
    }
    return sound;
}

Status store_restore(Store *store, StoreRestore *restore, void *context, Error *error) {
    scribe_catch_up(store);
    Rows rows = {0};
    Status status = list_rows(store, &rows, error);
    const Row *settled = NULL;
    for (uint32_t i = 0; i < rows.count && status == STATUS_OK; i++) {
        const Row *row = &rows.items[i];
        if (settled && settled->match_id == row->match_id) {
            continue;
        }
        Found found = {0};
        Error reason = {""};
        status = read_row(store, row->id, &found, &reason, error);
        if (status == STATUS_OK && found.row && offer(store, &found, restore, context, &reason)) {
            settled = row;
        }
        free(found.bytes);
    }
    array_free(&rows);
    return status;
}
