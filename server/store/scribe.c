// The store's thread: it gathers writes into transactions, keeps those that fail, and answers
// reads.
#include <string.h>
#include <time.h>

#include "server/store/parts.h"
#include "server/store/schema.h"

enum {
    LOG_EVERY_MS = 60000,
    // Ends are tiny, and losing one would bring a finished match back, so they may pass the limit.
    VITAL_JOBS_MAX = 1 << 20,
};

static uint64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static bool may_log(uint64_t *next_ms) {
    const uint64_t now = now_ms();
    if (now < *next_ms) {
        return false;
    }
    *next_ms = now + LOG_EVERY_MS;
    return true;
}

static void count_dropped(Store *store, uint64_t count, const char *reason) {
    store->statistics.dropped += count;
    if (count > 0 && may_log(&store->log_drop_at_ms)) {
        log_write(store->options.log, LOG_WARNING, "the store is turning work away: %s", reason);
    }
}

void scribe_schedule(Store *store, uint32_t delay_ms) {
    const uint64_t due = now_ms() + delay_ms;
    if (store->write_at_ms == 0 || (due < store->write_at_ms && !store->statistics.failing)) {
        store->write_at_ms = due;
        pthread_cond_signal(&store->work);
    }
}

void scribe_write_failed(Store *store, const Error *error) {
    store->statistics.errors++;
    store->statistics.failing = true;
    store->failure = *error;
    store->write_at_ms = now_ms() + store->options.retry_ms;
    if (may_log(&store->log_failure_at_ms)) {
        store->failure_logged = true;
        log_write(store->options.log, LOG_ERROR,
                  "cannot write to %s; matches go on unsaved until the disk has room and can be "
                  "written to",
                  error->message);
    }
}

static bool is_read(const Job *job) {
    return job->kind == JOB_GET_PROGRESS || job->kind == JOB_GET_SCORES;
}

static bool is_too_long(const char *name) {
    return name && strnlen(name, STORE_NAME_BYTES) == STORE_NAME_BYTES;
}

static bool is_too_large(const Job *job) {
    const size_t limit =
        job->kind == JOB_PROGRESS ? STORE_PROGRESS_BYTES_MAX : STORE_CHECKPOINT_BYTES_MAX;
    return job->size > limit || (job->checkpoint && job->checkpoint->size > limit) ||
           is_too_long(job->game) || is_too_long(job->table) ||
           (job->kind != JOB_SET_ASIDE && is_too_long(job->name));
}

static bool has_room(const Store *store, const Job *job) {
    const size_t jobs = store->writes.jobs.count + store->writing_jobs;
    if (job->kind == JOB_END || job->kind == JOB_SET_ASIDE) {
        return jobs < (size_t)store->options.queue_jobs + VITAL_JOBS_MAX;
    }
    const Job *older = queue_find(&store->writes, job);
    const size_t bytes = store->writes.bytes + store->writing_bytes - (older ? older->weight : 0);
    return (older || jobs < store->options.queue_jobs) &&
           bytes + job->weight <= store->options.queue_bytes;
}

static bool enqueue(Store *store, Job *job) {
    if (is_read(job)) {
        pthread_cond_signal(&store->work);
        return store->reads.count < store->options.queue_jobs && array_push(&store->reads, job);
    }
    if (!has_room(store, job) || !queue_push(&store->writes, job)) {
        return false;
    }
    if (job->done) { // A match stands still for this, so it does not even wait for a retry.
        store->flushes_asked++;
        pthread_cond_signal(&store->work);
    }
    scribe_schedule(store, store->options.gather_ms);
    return true;
}

bool scribe_submit(Store *store, const Job *job) {
    const bool too_large = is_too_large(job);
    Job *copy = too_large ? NULL : job_copy(job);
    if (copy) {
        copy->saved_at = time(NULL);
    }
    pthread_mutex_lock(&store->lock);
    const bool taken = copy && enqueue(store, copy);
    if (!taken) {
        count_dropped(store, 1,
                      too_large ? "a name, a checkpoint or a player's progress is too large"
                                : "its queue is full, as the disk is failing or too slow");
        job_free(copy);
    }
    pthread_mutex_unlock(&store->lock);
    return taken;
}

void scribe_catch_up(Store *store) {
    Error logged_already;
    const Status status = store_flush(store, &logged_already);
    (void)status; // What is on the disk can still be read.
}

Database *scribe_begin_read(Store *store) {
    pthread_mutex_lock(&store->database_lock);
    return &store->database;
}

Status scribe_end_read(Store *store, Error *error) {
    const Status status = database_finish(&store->database, error);
    pthread_mutex_unlock(&store->database_lock);
    if (status != STATUS_OK) {
        pthread_mutex_lock(&store->lock);
        store->statistics.errors++;
        if (pthread_equal(pthread_self(), store->thread) && may_log(&store->log_failure_at_ms)) {
            log_write(store->options.log, LOG_ERROR, "cannot read %s", error->message);
        }
        pthread_mutex_unlock(&store->lock);
    }
    return status;
}

static void write_job(Database *database, const Job *job, Written *written) {
    switch (job->kind) {
    case JOB_CHECKPOINT:
        checkpoints_write(database, job, written);
        break;
    case JOB_END:
        checkpoints_remove(database, job->match_id);
        break;
    case JOB_SET_ASIDE:
        checkpoints_set_aside(database, job);
        break;
    case JOB_TRANSFER:
        transfers_write(database, job, written);
        break;
    case JOB_PROGRESS:
        progress_rows_write(database, job, written);
        break;
    default:
        REQUIRE(job->kind == JOB_SCORE);
        score_rows_write(database, job, written);
    }
}

static Status transact(Database *database, const Queue *batch, uint32_t highest_match_id,
                       Written *written, Error *error) {
    if (schema_is_read_only(database)) {
        schema_reconnect(database);
    }
    if (schema_is_read_only(database)) {
        database_fail(database, SQLITE_READONLY, "the disk is read-only or full");
    }
    database_run(database, "BEGIN IMMEDIATE", NULL);
    for (uint32_t i = 0; i < batch->jobs.count && !database->failure; i++) {
        write_job(database, batch->jobs.items[i], written);
    }
    database_run(database, "UPDATE server SET highest_match_id = ?",
                 SQL_WITH(SQL_INTEGER(highest_match_id)));
    database_run(database, "COMMIT", NULL);
    const int failure = database->failure;
    const Status status = database_finish(database, error);
    if (failure == SQLITE_FULL) {
        // Once the log is folded into the file, the next try can use its room again.
        sqlite3_wal_checkpoint(database->handle, NULL);
    } else if (failure == SQLITE_READONLY && !schema_is_read_only(database)) {
        schema_reconnect(database); // Only its log was opened read-only.
        database->failure = SQLITE_OK;
    }
    return status;
}

// Tells those who wait, whose jobs are then over either way.
static void report(Queue *batch, bool stored) {
    for (uint32_t i = 0; i < batch->jobs.count; i++) {
        Job *job = batch->jobs.items[i];
        if (job->done) {
            job->done(job->context, stored);
        }
        if (job->done || stored) {
            job_free(job);
            batch->jobs.items[i] = NULL;
        }
    }
}

static void move_jobs(Store *store, Queue *from) {
    for (uint32_t i = 0; i < from->jobs.count; i++) {
        Job *job = from->jobs.items[i];
        if (job && !queue_push(&store->writes, job)) {
            REQUIRE(!job->done); // Nobody could be told, and a frozen match would wait for ever.
            count_dropped(store, 1, "memory has run out");
        } else {
            from->jobs.items[i] = NULL;
        }
    }
}

static void put_back(Store *store, Queue *batch) {
    Queue newer = store->writes;
    store->writes = (Queue){0};
    move_jobs(store, batch);
    move_jobs(store, &newer);
    queue_free(&newer);
}

static void note_success(Store *store, const Written *written) {
    store->statistics.failing = false;
    store->statistics.checkpoints += written->checkpoints;
    store->statistics.checkpoint_bytes += written->checkpoint_bytes;
    count_dropped(store, written->dropped, "a game has too many players or tables of scores");
    if (store->failure_logged) {
        store->failure_logged = false;
        log_write(store->options.log, LOG_INFO, "the store can write again");
    }
}

// This and the next are called with the lock held, and let go of it meanwhile.
static void write_batch(Store *store) {
    Queue batch = store->writes;
    const uint32_t highest_match_id = store->highest_match_id;
    store->writes = (Queue){0};
    store->writing_jobs = batch.jobs.count;
    store->writing_bytes = batch.bytes;
    store->write_at_ms = 0;
    pthread_mutex_unlock(&store->lock);

    Written written = {0};
    Error error;
    pthread_mutex_lock(&store->database_lock);
    const Status status = transact(&store->database, &batch, highest_match_id, &written, &error);
    pthread_mutex_unlock(&store->database_lock);
    report(&batch, status == STATUS_OK);

    pthread_mutex_lock(&store->lock);
    store->writing_jobs = store->writing_bytes = 0;
    if (status == STATUS_OK) {
        note_success(store, &written);
    } else {
        put_back(store, &batch);
        scribe_write_failed(store, &error);
    }
    queue_free(&batch);
}

static void wait_for_work(Store *store) {
    while (!store->closing && store->reads.count == 0 &&
           store->flushes_asked == store->flushes_done) {
        const uint64_t due = store->write_at_ms;
        if (due == 0) {
            pthread_cond_wait(&store->work, &store->lock);
        } else if (now_ms() < due) {
            const struct timespec until = {(time_t)(due / 1000), (long)(due % 1000) * 1000000};
            pthread_cond_timedwait(&store->work, &store->lock, &until);
        } else {
            return;
        }
    }
}

static void answer_reads(Store *store, Jobs *reads) {
    for (uint32_t i = 0; i < reads->count; i++) {
        Job *job = reads->items[i];
        (job->kind == JOB_GET_PROGRESS ? progress_rows_answer : score_rows_answer)(store, job);
        job_free(job);
    }
    array_free(reads);
}

void *scribe_run(void *argument) {
    Store *store = argument;
    pthread_mutex_lock(&store->lock);
    for (bool over = false; !over;) {
        wait_for_work(store);
        const bool closing = store->closing;
        const uint64_t flushes = store->flushes_asked;
        // Reads that come during the write wait a turn, so as to see the writes that came with
        // them.
        Jobs reads = store->reads;
        store->reads = (Jobs){0};
        const bool resting = store->statistics.failing && now_ms() < store->write_at_ms;
        if (store->write_at_ms && (!resting || closing || flushes > store->flushes_done)) {
            write_batch(store);
        }
        pthread_mutex_unlock(&store->lock);
        answer_reads(store, &reads);
        pthread_mutex_lock(&store->lock);
        store->flushes_done = flushes;
        pthread_cond_broadcast(&store->flushed);
        over = closing && store->reads.count == 0 && store->flushes_asked == flushes &&
               (store->write_at_ms == 0 || store->statistics.failing);
    }
    pthread_mutex_unlock(&store->lock);
    return NULL;
}
