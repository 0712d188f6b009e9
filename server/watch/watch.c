#include "server/watch/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "shared/base/array.h"
#include "shared/base/hash.h"
#include "shared/content/disk.h"
#include "shared/content/folder.h"
#include "shared/content/image_info.h"
#include "shared/content/name.h"
#include "shared/content/sound_info.h"

typedef struct {
    uint64_t path; // A hash, as is the next.
    uint64_t version;
    uint64_t size;
} Mark;

typedef struct {
    ARRAY(Mark) marks; // Sorted by path.
    uint64_t digest;
    bool has_writer;
} Census;

struct FolderWatch {
    char *path;
    Census accepted;
    Census latest;
    bool is_pending; // `latest` is filled in, and has not been accepted.
    double changed_at;
    double polled_at;
};

static bool matters(const char *path) {
    static const char *const SUFFIXES[] = {
        ".lua", ".json", ".xml", ".plist", ".pex", ".atlas", ".ttf",           ".otf",
        ".tmx", ".tmj",  ".tsx", ".tsj",   ".tx",  ".tj",    ".tiled-project",
    };
    if (name_has_prefix(path, "tests/") || name_has_prefix(path, "annotations/")) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
        if (name_has_suffix(path, SUFFIXES[i])) {
            return true;
        }
    }
    return image_info_is_image(path) || sound_info_is_sound(path);
}

// Linux refuses a read lease on a file that is open for writing. Elsewhere, waiting has to do.
static bool is_being_written(const char *path) {
    bool is_refused = false;
#ifdef F_SETLEASE
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        // A writer that comes just now raises a signal, and the usual one would end the program.
        is_refused = fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_RDLCK) != 0 &&
                     errno == EAGAIN;
        close(file);
    }
#endif
    return is_refused;
}

static int compare_marks(const void *a, const void *b) {
    const Mark *first = a, *second = b;
    return (first->path > second->path) - (first->path < second->path);
}

static const Mark *find_mark(const Census *census, const Mark *mark) {
    return census->marks.count == 0 ? NULL
                                    : bsearch(mark, census->marks.items, census->marks.count,
                                              sizeof *mark, compare_marks);
}

static uint64_t hash_time(uint64_t hash, uv_timespec_t time) {
    return hash_add(hash_add(hash, (uint64_t)time.tv_sec), (uint64_t)time.tv_nsec);
}

static void count_file(Census *census, const Census *before, const char *top, const char *path) {
    DiskPath whole;
    if (disk_join(top, path, &whole) != 0) {
        return;
    }
    uv_fs_t request;
    if (uv_fs_stat(NULL, &request, whole.text, NULL) == 0) {
        const uv_stat_t *facts = &request.statbuf;
        const Mark mark = {hash_add_bytes(0, path, strlen(path)),
                           hash_time(hash_time(facts->st_ino, facts->st_mtim), facts->st_ctim),
                           facts->st_size};
        const Mark *former = before ? find_mark(before, &mark) : &mark;
        if (!former || former->version != mark.version || former->size != mark.size) {
            census->has_writer = census->has_writer || is_being_written(whole.text);
        }
        if (array_push(&census->marks, mark)) {
            census->digest += hash_add(hash_add(mark.path, mark.version), mark.size);
        }
    }
    uv_fs_req_cleanup(&request);
}

// A folder that cannot be listed counts as empty, and loading it will say why.
static Census take_census(const char *path, const Census *before) {
    Census census = {0};
    Folder *folder = NULL;
    Error ignored;
    if (folder_open(path, &folder, &ignored) != STATUS_OK) {
        return census;
    }
    for (uint32_t i = 0; i < folder_file_count(folder); i++) {
        if (matters(folder_file(folder, i)->path)) {
            count_file(&census, before, path, folder_file(folder, i)->path);
        }
    }
    folder_close(folder);
    if (census.marks.count > 0) {
        qsort(census.marks.items, census.marks.count, sizeof(Mark), compare_marks);
    }
    return census;
}

FolderWatch *watch_create(const char *path) {
    FolderWatch *watch = calloc(1, sizeof *watch);
    char *copy = strdup(path);
    if (!watch || !copy) {
        free(copy);
        free(watch);
        return NULL;
    }
    watch->path = copy;
    watch->accepted = take_census(path, NULL);
    return watch;
}

void watch_destroy(FolderWatch *watch) {
    if (watch) {
        array_free(&watch->accepted.marks);
        array_free(&watch->latest.marks);
        free(watch->path);
        free(watch);
    }
}

static bool has_lost_bytes(const FolderWatch *watch) {
    for (uint32_t i = 0; i < watch->accepted.marks.count; i++) {
        const Mark *former = &watch->accepted.marks.items[i];
        const Mark *mark = find_mark(&watch->latest, former);
        if (!mark || mark->size < former->size) {
            return true;
        }
    }
    return false;
}

bool watch_poll(FolderWatch *watch, double now) {
    const Census census = take_census(watch->path, &watch->accepted);
    if (!watch->is_pending || census.digest != watch->latest.digest) {
        watch->changed_at = now;
    }
    array_free(&watch->latest.marks);
    watch->latest = census;
    watch->polled_at = now;
    watch->is_pending = census.digest != watch->accepted.digest;
    if (!watch->is_pending) {
        return false;
    }
    const int wait_ms = census.has_writer       ? WATCH_WRITER_MS
                        : has_lost_bytes(watch) ? WATCH_DOUBT_MS
                                                : WATCH_SETTLE_MS;
    return 1000 * watch_stillness(watch) >= wait_ms;
}

double watch_stillness(const FolderWatch *watch) {
    return watch->polled_at - watch->changed_at;
}

bool watch_is_unchanged(const FolderWatch *watch) {
    Census census = take_census(watch->path, NULL);
    array_free(&census.marks);
    return census.digest == watch->latest.digest;
}

void watch_accept(FolderWatch *watch) {
    if (watch->is_pending) {
        array_free(&watch->accepted.marks);
        watch->accepted = watch->latest;
        watch->latest = (Census){0};
        watch->is_pending = false;
    }
}
