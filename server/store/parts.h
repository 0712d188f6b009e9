// What the store's files share.
#pragma once

#include <pthread.h>

#include "server/store/database.h"
#include "server/store/queue.h"

struct Store {
    StoreOptions options; // Without the folder.
    int folder;           // Open, and locked; -1 in memory.
    pthread_t thread;

    pthread_mutex_t database_lock; // Held across the disk's delays, so no tick ever takes it.
    Database database;

    pthread_mutex_t lock; // For all below. Never held with the other.
    pthread_cond_t work, flushed;
    Queue writes;
    Jobs reads;
    size_t writing_jobs, writing_bytes; // Taken from `writes`, to which they may come back.
    uint64_t write_at_ms;               // Zero when there is nothing to write.
    uint64_t flushes_asked, flushes_done;
    uint32_t highest_match_id;
    bool closing;
    StoreStatistics statistics;
    Error failure; // Of the last write, while `statistics.failing`.
    bool failure_logged;
    uint64_t log_failure_at_ms, log_drop_at_ms;
};

// What one transaction did, which counts only if it commits.
typedef struct {
    uint64_t checkpoints, checkpoint_bytes, dropped;
} Written;

// scribe.c: the thread, and the way to it.
void *scribe_run(void *argument);
bool scribe_submit(Store *store, const Job *job);
void scribe_schedule(Store *store, uint32_t delay_ms);      // With `lock` held.
void scribe_write_failed(Store *store, const Error *error); // Likewise.
// Around a read. On any thread but the store's, call scribe_catch_up first.
void scribe_catch_up(Store *store);
Database *scribe_begin_read(Store *store);
MUST_USE Status scribe_end_read(Store *store, Error *error);

// Each kind of job, done on the store's thread: writes inside a transaction.
Job checkpoints_job(const StoreCheckpoint *checkpoint);
void checkpoints_write(Database *database, const Job *job, Written *written);
void checkpoints_remove(Database *database, uint32_t match_id);
void checkpoints_set_aside(Database *database, const Job *job);
void transfers_write(Database *database, const Job *job, Written *written);
void progress_rows_write(Database *database, const Job *job, Written *written);
void progress_rows_answer(Store *store, const Job *job);
void score_rows_write(Database *database, const Job *job, Written *written);
void score_rows_answer(Store *store, const Job *job);
