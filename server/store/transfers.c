#include <string.h>

#include "server/store/parts.h"
#include "shared/base/hash.h"

static uint64_t checksum(const uint8_t *id, const void *bytes, size_t size) {
    return hash_add_bytes(hash_add_bytes(0, id, STORE_TRANSFER_ID_BYTES), bytes, size);
}

bool store_put_transfer(Store *store, const StoreTransfer *transfer, StoreDone *done,
                        void *context) {
    Job checkpoint;
    Job job = {.kind = JOB_TRANSFER,
               .match_id = transfer->end_match_id,
               .bytes = transfer->bytes,
               .size = transfer->bytes ? transfer->size : 0,
               .done = done,
               .context = context};
    memcpy(job.key, transfer->id, sizeof transfer->id);
    store_note_match_id(store, transfer->end_match_id);
    if (transfer->checkpoint) {
        store_note_match_id(store, transfer->checkpoint->match_id);
        checkpoint = checkpoints_job(transfer->checkpoint);
        job.checkpoint = store_is_durable(store) ? &checkpoint : NULL;
    }
    return scribe_submit(store, &job);
}

void transfers_write(Database *database, const Job *job, Written *written) {
    if (job->bytes) {
        database_run(database, "REPLACE INTO transfers VALUES (?, ?, ?)",
                     SQL_WITH(SQL_BLOB(job->key, STORE_TRANSFER_ID_BYTES),
                              SQL_INTEGER(checksum(job->key, job->bytes, job->size)),
                              SQL_BLOB(job->bytes, job->size)));
    } else {
        database_run(database, "DELETE FROM transfers WHERE id = ?",
                     SQL_WITH(SQL_BLOB(job->key, STORE_TRANSFER_ID_BYTES)));
    }
    if (job->match_id) {
        checkpoints_remove(database, job->match_id);
    }
    if (job->checkpoint) {
        checkpoints_write(database, job->checkpoint, written);
    }
}

Status store_list_transfers(Store *store, StoreTransferVisit *visit, void *context, Error *error) {
    scribe_catch_up(store);
    Database *database = scribe_begin_read(store);
    sqlite3_stmt *query = database_query(
        database, "SELECT id, checksum, data, rowid FROM transfers ORDER BY rowid", NULL);
    while (database_next(database, query)) {
        const void *bytes = sqlite3_column_blob(query, 2);
        StoreTransfer transfer = {.bytes = bytes ? bytes : "",
                                  .size = (size_t)sqlite3_column_bytes(query, 2)};
        if (database_copy(query, 0, transfer.id, sizeof transfer.id) &&
            (uint64_t)sqlite3_column_int64(query, 1) ==
                checksum(transfer.id, transfer.bytes, transfer.size)) {
            visit(context, &transfer);
        } else {
            char reason[sizeof database->reason];
            snprintf(reason, sizeof reason,
                     "row %lld of the table transfers is damaged; see which server has that "
                     "hand-over's match, then delete the row",
                     sqlite3_column_int64(query, 3));
            database_fail(database, SQLITE_CORRUPT, reason);
        }
    }
    return scribe_end_read(store, error);
}
