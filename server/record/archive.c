#include "server/record/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "server/record/stock.h"
#include "server/record/tape.h"
#include "shared/content/game_info.h"

enum { ARTS_KEPT = 32, NAME_ATTEMPTS_MAX = 100, SECONDS_BETWEEN_WARNINGS = 60 };

typedef struct Job {
    struct Job *next;
    Tape *tape;
    ChunkKind kind;
    uint32_t tick;
    Writer body;
    Art *art; // Instead of a body.
} Job;

struct Tape {
    Archive *archive;
    char game[GAME_NAME_BYTES];
    uint32_t match_id;
    const char *_Atomic loss; // Why something was dropped before it was queued, or NULL.
    _Atomic bool has_failed;  // The archive's thread sets this, and alone uses the rest.
    char *path;
    uint64_t size;
    Job end; // Here, so that ending cannot fail.
};

struct Archive {
    char *place; // A folder, or the one file.
    bool is_file;
    const Log *log;
    uv_thread_t thread;
    Stock stock; // This and the next are the thread's own.
    uint64_t quiet_until_ns;

    uv_mutex_t art_lock;
    Art *arts[ARTS_KEPT];
    uint32_t next_art;

    uv_mutex_t lock; // Of all below.
    uv_cond_t has_work, has_worked;
    Job *first, *last;
    size_t queued_bytes; // With the job in hand.
    bool is_closing;
    ArchiveCounters counters;
    Error failure;
};

// The archive's thread

static void cut(Tape *tape, const char *reason, bool is_disk) {
    Archive *archive = tape->archive;
    Error error;
    error_format(&error, "%s: cannot go on recording match %u: %s",
                 tape->path ? tape->path : archive->place, tape->match_id, reason);
    tape->has_failed = true;
    uv_mutex_lock(&archive->lock);
    archive->counters.cut++;
    archive->counters.errors += is_disk;
    archive->failure = error;
    uv_mutex_unlock(&archive->lock);
    if (uv_hrtime() >= archive->quiet_until_ns) {
        archive->quiet_until_ns = uv_hrtime() + SECONDS_BETWEEN_WARNINGS * 1000000000ULL;
        log_match(archive->log, LOG_ERROR, tape->match_id, tape->game,
                  "%s; the match goes on, and for a minute others are only counted", error.message);
    }
}

// Opened for each write, since hundreds of matches would use up a process's descriptors.
static int open_tape(Tape *tape) {
    const Archive *archive = tape->archive;
    const int flags = O_WRONLY | O_APPEND | O_CLOEXEC;
    if (tape->path) {
        return open(tape->path, flags);
    }
    int file = -1, reason = EEXIST;
    for (uint32_t attempt = 0; file < 0 && reason == EEXIST && attempt < NAME_ATTEMPTS_MAX;
         attempt++) {
        free(tape->path);
        tape->path = archive->is_file
                         ? strdup(archive->place)
                         : stock_make_path(archive->place, tape->game, tape->match_id, attempt);
        const int making = O_CREAT | (archive->is_file ? O_TRUNC : O_EXCL);
        file = tape->path ? open(tape->path, flags | making, 0666) : -1;
        reason = tape->path ? errno : ENOMEM;
    }
    if (file < 0) { // It may be the name of someone else's file.
        free(tape->path);
        tape->path = NULL;
    }
    errno = reason;
    return file;
}

static void append(Tape *tape, const Writer *bytes) {
    Stock *stock = &tape->archive->stock;
    if (!stock_make_room(stock, bytes->size)) {
        cut(tape, "the running matches alone fill the cap on recordings; raise --record-size",
            false);
        return;
    }
    const int file = open_tape(tape);
    int reason = file < 0 ? errno : 0;
    size_t done = 0;
    while (reason == 0 && done < bytes->size) {
        const ssize_t count = write(file, bytes->bytes + done, bytes->size - done);
        reason = count < 0 && errno != EINTR ? errno : 0;
        done += count > 0 ? (size_t)count : 0;
    }
    if (file >= 0 && close(file) != 0 && reason == 0) {
        reason = errno;
    }
    tape->size += done;
    stock->bytes += done;
    if (reason != 0) {
        char text[128];
        cut(tape, uv_strerror_r(uv_translate_sys_error(reason), text, sizeof text), true);
    }
}

static void write_chunk(const Job *job) {
    Writer bytes = writer_growing(2 * (size_t)CHUNK_BYTES_MAX);
    if (job->tape->size == 0) {
        chunk_write_signature(&bytes);
    }
    chunk_write(&bytes, job->kind, job->tick, job->body.bytes, job->body.size, true);
    if (bytes.failed) {
        cut(job->tape, "no memory", false);
    } else {
        append(job->tape, &bytes);
    }
    free(bytes.bytes);
}

// Frees the job and, after its last, the tape. Gives how many bytes were written.
static uint64_t do_job(Job *job) {
    Tape *tape = job->tape;
    const uint64_t before = tape->size;
    const bool is_end = job == &tape->end;
    if (is_end && tape->loss && !tape->has_failed) {
        cut(tape, tape->loss, false);
    }
    if (!tape->has_failed && job->art) {
        append(tape, &job->art->chunks);
    } else if (!tape->has_failed) {
        write_chunk(job);
    }
    const uint64_t written = tape->size - before;
    if (is_end) {
        if (tape->path) {
            stock_add_finished(&tape->archive->stock, tape->path, tape->size);
        }
        free(tape->path);
        free(tape);
    } else {
        art_release(job->art);
        free(job->body.bytes);
        free(job);
    }
    return written;
}

static size_t weight_of(const Job *job) {
    return sizeof *job + job->body.capacity;
}

static void work(void *context) {
    Archive *archive = context;
    uv_mutex_lock(&archive->lock);
    while (archive->first || !archive->is_closing) {
        Job *job = archive->first;
        if (!job) {
            uv_cond_wait(&archive->has_work, &archive->lock);
            continue;
        }
        archive->first = job->next;
        const size_t weight = weight_of(job);
        const bool is_end = job->kind == CHUNK_END;
        uv_mutex_unlock(&archive->lock);
        const uint64_t written = do_job(job);
        uv_mutex_lock(&archive->lock);
        archive->queued_bytes -= weight;
        archive->counters.open -= is_end;
        archive->counters.bytes_written += written;
        archive->counters.bytes_stored = archive->stock.bytes;
        archive->counters.removed = archive->stock.removed;
        uv_cond_broadcast(&archive->has_worked);
    }
    uv_mutex_unlock(&archive->lock);
}

// Tapes

// False if too much is waiting. An empty queue takes a job of any size, and every queue an end.
static bool enqueue(Archive *archive, Job *job) {
    uv_mutex_lock(&archive->lock);
    while (archive->is_file && archive->queued_bytes >= ARCHIVE_QUEUE_BYTES_MAX) {
        uv_cond_wait(&archive->has_worked, &archive->lock);
    }
    const bool fits = archive->queued_bytes < ARCHIVE_QUEUE_BYTES_MAX || job->kind == CHUNK_END;
    if (fits) {
        *(archive->first ? &archive->last->next : &archive->first) = job;
        archive->last = job;
        archive->queued_bytes += weight_of(job);
        uv_cond_signal(&archive->has_work);
    }
    uv_mutex_unlock(&archive->lock);
    return fits;
}

Tape *tape_begin(Archive *archive, const char *game, uint32_t match_id) {
    Tape *tape = calloc(1, sizeof *tape);
    if (tape) {
        tape->archive = archive;
        tape->match_id = match_id;
        snprintf(tape->game, sizeof tape->game, "%s", game);
        uv_mutex_lock(&archive->lock);
        archive->counters.recordings++;
        archive->counters.open++;
        uv_mutex_unlock(&archive->lock);
    }
    return tape;
}

void tape_end(Tape *tape) {
    tape->end = (Job){.tape = tape, .kind = CHUNK_END};
    enqueue(tape->archive, &tape->end);
}

bool tape_is_cut(const Tape *tape) {
    return tape->loss || tape->has_failed;
}

static void submit(Tape *tape, Job wanted) {
    Job *job = tape_is_cut(tape) || wanted.body.failed ? NULL : malloc(sizeof *job);
    if (job) {
        *job = wanted;
        if (enqueue(tape->archive, job)) {
            return;
        }
    }
    if (!tape->loss) {
        tape->loss = job ? "the disk is too slow to keep up" : "no memory";
    }
    art_release(wanted.art);
    free(wanted.body.bytes);
    free(job);
}

void tape_add(Tape *tape, ChunkKind kind, uint32_t tick, Writer body) {
    submit(tape, (Job){.tape = tape, .kind = kind, .tick = tick, .body = body});
}

void tape_add_art(Tape *tape, Art *art) {
    submit(tape, (Job){.tape = tape, .kind = CHUNK_FILE, .art = art_hold(art)});
}

Art *tape_find_art(Tape *tape, const Parcel *parcel) {
    Archive *archive = tape->archive;
    const uint64_t id = art_id(parcel);
    Art *art = NULL;
    uv_mutex_lock(&archive->art_lock);
    for (uint32_t i = 0; !art && i < ARTS_KEPT; i++) {
        art = archive->arts[i] && archive->arts[i]->id == id ? archive->arts[i] : NULL;
    }
    if (!art) {
        Art **oldest = &archive->arts[archive->next_art++ % ARTS_KEPT];
        art_release(*oldest);
        art = *oldest = art_create(parcel);
    }
    if (art) {
        art_hold(art);
    } else {
        tape->loss = "no memory for the game's art";
    }
    uv_mutex_unlock(&archive->art_lock);
    return art;
}

// The archive

static void free_archive(Archive *archive) {
    for (uint32_t i = 0; i < ARTS_KEPT; i++) {
        art_release(archive->arts[i]);
    }
    uv_cond_destroy(&archive->has_work);
    uv_cond_destroy(&archive->has_worked);
    uv_mutex_destroy(&archive->lock);
    uv_mutex_destroy(&archive->art_lock);
    stock_free(&archive->stock);
    free(archive->place);
    free(archive);
}

static Status start(const ArchiveOptions *options, bool is_file, Archive **out, Error *error) {
    Archive *archive = calloc(1, sizeof *archive);
    char *place = strdup(options->folder);
    if (!archive || !place) {
        free(place);
        free(archive);
        return error_set(error, STATUS_NO_MEMORY, "no memory for recordings");
    }
    archive->place = place;
    archive->is_file = is_file;
    archive->log = options->log;
    archive->stock.bytes_max = options->bytes_max;
    REQUIRE(uv_mutex_init(&archive->lock) == 0 && uv_mutex_init(&archive->art_lock) == 0 &&
            uv_cond_init(&archive->has_work) == 0 && uv_cond_init(&archive->has_worked) == 0);
    Status status = is_file ? STATUS_OK : stock_take_folder(&archive->stock, place, error);
    archive->counters.bytes_stored = archive->stock.bytes;
    if (status == STATUS_OK && uv_thread_create(&archive->thread, work, archive) != 0) {
        status = error_set(error, STATUS_SYSTEM, "cannot start a thread for recordings");
    }
    if (status != STATUS_OK) {
        free_archive(archive);
        return status;
    }
    *out = archive;
    return STATUS_OK;
}

Status archive_open(const ArchiveOptions *options, Archive **out, Error *error) {
    REQUIRE(options && options->folder && out && error);
    *out = NULL;
    return start(options, false, out, error);
}

Status archive_open_file(const char *path, Archive **out, Error *error) {
    *out = NULL;
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (file < 0) {
        return error_set(error, STATUS_SYSTEM, "%s: cannot record to this file: %s", path,
                         strerror(errno));
    }
    char magic[RECORDING_MAGIC_BYTES];
    const ssize_t size = pread(file, magic, sizeof magic, 0);
    close(file);
    if (size < 0 || memcmp(magic, RECORDING_MAGIC, (size_t)size) != 0) {
        return error_set(error, STATUS_INVALID,
                         "%s: this is not a recording, so it is not replaced; name another file",
                         path);
    }
    return start(&(ArchiveOptions){.folder = path, .bytes_max = INT64_MAX}, true, out, error);
}

Status archive_flush(Archive *archive, Error *error) {
    uv_mutex_lock(&archive->lock);
    while (archive->queued_bytes > 0) {
        uv_cond_wait(&archive->has_worked, &archive->lock);
    }
    const Status status = archive->counters.cut > 0 ? STATUS_SYSTEM : STATUS_OK;
    if (status != STATUS_OK) {
        *error = archive->failure;
    }
    uv_mutex_unlock(&archive->lock);
    return status;
}

void archive_close(Archive *archive) {
    if (archive) {
        uv_mutex_lock(&archive->lock);
        archive->is_closing = true;
        uv_cond_signal(&archive->has_work);
        uv_mutex_unlock(&archive->lock);
        uv_thread_join(&archive->thread);
        free_archive(archive);
    }
}

ArchiveCounters archive_counters(Archive *archive) {
    if (!archive) {
        return (ArchiveCounters){0};
    }
    uv_mutex_lock(&archive->lock);
    const ArchiveCounters counters = archive->counters;
    uv_mutex_unlock(&archive->lock);
    return counters;
}
