#include "client/fetch/fetch.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "client/fetch/intake.h"

// A window is some 250 chunks. The rest is for those of abandoned downloads, still on their way.
enum { INBOX_LETTERS = 1024, OUTBOX_LETTERS = 4 };

typedef struct {
    size_t size; // In the inbox, zero means to resume.
    uint8_t bytes[MESSAGE_BYTES_MAX];
} Letter;

typedef struct {
    Letter *letters;
    uint32_t capacity, first, count;
} Mailbox;

struct Fetch {
    char *game, *cache_folder;
    Intake *intake; // The thread's, until `progress` says that it has stopped working.
    uv_thread_t thread;
    bool has_thread;

    uv_mutex_t lock; // Guards all below, and is never held while the disk is used.
    uv_cond_t changed;
    Mailbox inbox, outbox;
    FetchProgress progress;
    bool is_flooded, is_closing;
    Letter letters[INBOX_LETTERS + OUTBOX_LETTERS];
};

static bool put(Mailbox *box, const void *bytes, size_t size) {
    if (box->count == box->capacity) {
        return false;
    }
    Letter *letter = &box->letters[(box->first + box->count++) % box->capacity];
    letter->size = size;
    memcpy(letter->bytes, bytes, size);
    return true;
}

static bool take(Mailbox *box, Letter *out) {
    if (box->count == 0) {
        return false;
    }
    *out = box->letters[box->first];
    box->first = (box->first + 1) % box->capacity;
    box->count--;
    return true;
}

// Called with the lock held. False if there was nothing to do.
static bool step(Fetch *fetch) {
    Letter letter;
    const bool has_letter = take(&fetch->inbox, &letter);
    uv_mutex_unlock(&fetch->lock);
    if (has_letter && letter.size > 0) {
        intake_handle(fetch->intake, letter.bytes, letter.size);
    } else if (has_letter) {
        intake_resume(fetch->intake);
    }
    const bool was_busy = has_letter || intake_work(fetch->intake);
    uv_mutex_lock(&fetch->lock);
    fetch->progress = intake_progress(fetch->intake);
    return was_busy || fetch->inbox.count > 0;
}

static void write_letters(Fetch *fetch) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    for (size_t size; fetch->outbox.count < OUTBOX_LETTERS &&
                      (size = intake_next_message(fetch->intake, bytes));) {
        put(&fetch->outbox, bytes, size);
    }
}

static bool should_go_on(const Fetch *fetch) {
    return !fetch->is_closing && !fetch->is_flooded && fetch->progress.state == FETCH_WORKING;
}

static void work(void *context) {
    Fetch *fetch = context;
    uv_mutex_lock(&fetch->lock);
    while (should_go_on(fetch)) {
        if (!step(fetch) && should_go_on(fetch)) {
            write_letters(fetch);
            uv_cond_wait(&fetch->changed, &fetch->lock);
        }
    }
    if (fetch->is_flooded) {
        fetch->progress.state = FETCH_FAILED;
    }
    uv_mutex_unlock(&fetch->lock);
}

static Status start(Fetch *fetch, FetchOptions options, Error *error) {
    fetch->inbox = (Mailbox){.letters = fetch->letters, .capacity = INBOX_LETTERS};
    fetch->outbox =
        (Mailbox){.letters = fetch->letters + INBOX_LETTERS, .capacity = OUTBOX_LETTERS};
    fetch->game = strdup(options.game);
    fetch->cache_folder = options.cache_folder ? strdup(options.cache_folder) : NULL;
    if (!fetch->game || (options.cache_folder && !fetch->cache_folder)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a download");
    }
    options.game = fetch->game;
    options.cache_folder = fetch->cache_folder;
    const Status status = intake_create(&options, &fetch->intake, error);
    if (status != STATUS_OK) {
        return status;
    }
    write_letters(fetch); // So that the ask can go in this very frame.
    const int code = uv_thread_create(&fetch->thread, work, fetch);
    fetch->has_thread = code == 0;
    return code ? error_set(error, STATUS_SYSTEM, "cannot start a download: %s", uv_strerror(code))
                : STATUS_OK;
}

Status fetch_create(const FetchOptions *options, Fetch **out, Error *error) {
    REQUIRE(options && options->game && out && error);
    *out = NULL;
    Fetch *fetch = calloc(1, sizeof *fetch);
    if (!fetch || uv_mutex_init(&fetch->lock) != 0 || uv_cond_init(&fetch->changed) != 0) {
        free(fetch);
        return error_set(error, STATUS_NO_MEMORY, "no memory for a download");
    }
    const Status status = start(fetch, *options, error);
    if (status != STATUS_OK) {
        fetch_destroy(fetch);
        return status;
    }
    *out = fetch;
    return STATUS_OK;
}

void fetch_destroy(Fetch *fetch) {
    if (!fetch) {
        return;
    }
    uv_mutex_lock(&fetch->lock);
    fetch->is_closing = true;
    uv_cond_signal(&fetch->changed);
    uv_mutex_unlock(&fetch->lock);
    if (fetch->has_thread) {
        uv_thread_join(&fetch->thread);
    }
    intake_destroy(fetch->intake);
    uv_cond_destroy(&fetch->changed);
    uv_mutex_destroy(&fetch->lock);
    free(fetch->cache_folder);
    free(fetch->game);
    free(fetch);
}

static void post(Fetch *fetch, const void *bytes, size_t size) {
    uv_mutex_lock(&fetch->lock);
    if (should_go_on(fetch)) {
        fetch->is_flooded = !put(&fetch->inbox, bytes, size);
        uv_cond_signal(&fetch->changed);
    }
    uv_mutex_unlock(&fetch->lock);
}

void fetch_handle(Fetch *fetch, const void *bytes, size_t size) {
    REQUIRE(size > 0 && size <= MESSAGE_BYTES_MAX);
    post(fetch, bytes, size);
}

// Wants that are still in the outbox do no harm: the new ask follows them, and cancels them.
void fetch_resume(Fetch *fetch) {
    post(fetch, "", 0);
}

size_t fetch_next_message(Fetch *fetch, uint8_t out[MESSAGE_BYTES_MAX]) {
    Letter letter = {0};
    uv_mutex_lock(&fetch->lock);
    if (take(&fetch->outbox, &letter)) {
        memcpy(out, letter.bytes, letter.size);
        uv_cond_signal(&fetch->changed);
    }
    uv_mutex_unlock(&fetch->lock);
    return letter.size;
}

FetchProgress fetch_progress(Fetch *fetch) {
    uv_mutex_lock(&fetch->lock);
    const FetchProgress progress = fetch->progress;
    uv_mutex_unlock(&fetch->lock);
    return progress;
}

Status fetch_result(Fetch *fetch, const Folder **out, Error *error) {
    REQUIRE(fetch_progress(fetch).state != FETCH_WORKING);
    if (fetch->is_flooded) {
        *out = NULL;
        return error_set(error, STATUS_FULL,
                         "the download failed, as the server sent far more than was asked for; "
                         "tell whoever runs it");
    }
    return intake_result(fetch->intake, out, error);
}
