#include "server/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/store/parts.h"
#include "server/store/schema.h"
#include "shared/base/file_system.h"

StoreOptions store_default_options(void) {
    return (StoreOptions){
        .queue_jobs = 65536, .queue_bytes = 512 << 20, .gather_ms = 50, .retry_ms = 1000};
}

// The last is private: checkpoints hold the codes of private matches, and all that rules hide.
static int make_folders(const char *folder) {
    file_system_make_parents(folder, 0755);
    return mkdir(folder, 0700) == 0 || errno == EEXIST ? 0 : errno;
}

// A lock on the folder itself needs no room on the disk, and ends with the process.
static Status lock_folder(Store *store, const char *folder, Error *error) {
    const int failure = make_folders(folder);
    store->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->folder >= 0 && flock(store->folder, LOCK_EX | LOCK_NB) == 0) {
        return STATUS_OK;
    }
    if (errno == EWOULDBLOCK) {
        return error_set(error, STATUS_INVALID,
                         "%s is in use by another server; stop that one, or give each its own "
                         "folder",
                         folder);
    }
    return error_set(error, STATUS_SYSTEM,
                     "cannot keep data in %s: %s; choose a folder that this user can write to",
                     folder, strerror(failure ? failure : errno));
}

static Status start(Store *store, Error *error) {
    Database *database = &store->database;
    store->highest_match_id =
        (uint32_t)database_number(database, "SELECT highest_match_id FROM server", NULL);
    const Status status = database_finish(database, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (schema_is_read_only(database)) {
        error_format(error, "%s: the disk is read-only or full", database->path);
        scribe_write_failed(store, error);
    }
    // The program's signals are for its other threads.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const int failure = pthread_create(&store->thread, NULL, scribe_run, store);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure ? error_set(error, STATUS_SYSTEM, "cannot start the store's thread: %s",
                               strerror(failure))
                   : STATUS_OK;
}

static void release(Store *store) {
    queue_free(&store->writes);
    array_free(&store->reads);
    schema_close(&store->database);
    if (store->folder >= 0) {
        close(store->folder);
    }
    pthread_cond_destroy(&store->flushed);
    pthread_cond_destroy(&store->work);
    pthread_mutex_destroy(&store->lock);
    pthread_mutex_destroy(&store->database_lock);
    free(store);
}

Status store_open(const StoreOptions *options, Store **out, Error *error) {
    REQUIRE(options && out && error);
    *out = NULL;
    Store *store = malloc(sizeof *store);
    if (!store) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the store");
    }
    *store = (Store){.options = *options, .folder = -1};
    store->options.folder = NULL;
    pthread_mutex_init(&store->database_lock, NULL);
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->flushed, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&store->work, &steady);
    pthread_condattr_destroy(&steady);

    Status status = options->folder ? lock_folder(store, options->folder, error) : STATUS_OK;
    if (status == STATUS_OK) {
        status = schema_open(&store->database, options->folder, error);
    }
    if (status == STATUS_OK) {
        status = start(store, error);
    }
    if (status != STATUS_OK) {
        release(store);
        return status;
    }
    *out = store;
    return STATUS_OK;
}

void store_close(Store *store) {
    if (!store) {
        return;
    }
    pthread_mutex_lock(&store->lock);
    store->closing = true;
    pthread_cond_signal(&store->work);
    pthread_mutex_unlock(&store->lock);
    pthread_join(store->thread, NULL);
    if (store->writes.jobs.count > 0) {
        log_write(store->options.log, LOG_ERROR,
                  "%u changes were never stored (%s); what was stored before is unharmed",
                  store->writes.jobs.count, store->failure.message);
    }
    release(store);
}

bool store_is_durable(const Store *store) {
    return store && store->folder >= 0;
}

Status store_flush(Store *store, Error *error) {
    REQUIRE(!pthread_equal(pthread_self(), store->thread));
    pthread_mutex_lock(&store->lock);
    const uint64_t turn = ++store->flushes_asked;
    pthread_cond_signal(&store->work);
    while (store->flushes_done < turn) {
        pthread_cond_wait(&store->flushed, &store->lock);
    }
    const bool failing = store->statistics.failing;
    if (failing) {
        *error = store->failure;
    }
    pthread_mutex_unlock(&store->lock);
    return failing ? STATUS_SYSTEM : STATUS_OK;
}

StoreStatistics store_statistics(Store *store) {
    pthread_mutex_lock(&store->lock);
    StoreStatistics statistics = store->statistics;
    statistics.queued_jobs = store->writes.jobs.count + store->writing_jobs + store->reads.count;
    statistics.queued_bytes = store->writes.bytes + store->writing_bytes;
    pthread_mutex_unlock(&store->lock);
    return statistics;
}

void store_note_match_id(Store *store, uint32_t match_id) {
    pthread_mutex_lock(&store->lock);
    if (match_id > store->highest_match_id) {
        store->highest_match_id = match_id;
        scribe_schedule(store, store->options.gather_ms);
    }
    pthread_mutex_unlock(&store->lock);
}

uint32_t store_highest_match_id(Store *store) {
    pthread_mutex_lock(&store->lock);
    const uint32_t match_id = store->highest_match_id;
    pthread_mutex_unlock(&store->lock);
    return match_id;
}
