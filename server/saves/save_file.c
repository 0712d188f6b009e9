#include "server/saves/save_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/match/save.h"
#include "shared/base/file_system.h"

// A new file beside the one that it will replace, so that both are on one file system.
typedef struct {
    char target[PATH_MAX];
    char folder[PATH_MAX];
    char path[PATH_MAX + 32];
    int file;
    mode_t mode;
} Draft;

static Status refuse_write(const char *path, const char *reason, Error *error) {
    return error_set(error, STATUS_SYSTEM,
                     "%s: cannot save: %s; choose a file in a folder that can be written and has "
                     "room",
                     path, reason);
}

static mode_t default_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static Status open_draft(const char *path, Draft *draft, Error *error) {
    if (!path[0] || strlen(path) >= sizeof draft->target) {
        return refuse_write(path, "that cannot be a file's name", error);
    }
    if (!realpath(path, draft->target)) {
        snprintf(draft->target, sizeof draft->target, "%s", path);
    }
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if ((exists && !S_ISREG(old.st_mode)) || path[strlen(path) - 1] == '/') {
        return refuse_write(path, "it is not an ordinary file", error);
    }
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT) {
        return refuse_write(path, strerror(errno), error);
    }
    char copy[PATH_MAX];
    memcpy(copy, draft->target, sizeof copy);
    snprintf(draft->folder, sizeof draft->folder, "%s", dirname(copy));
    snprintf(draft->path, sizeof draft->path, "%s/.juggler-save-XXXXXX", draft->folder);
    draft->mode = exists ? old.st_mode & 0777 : default_mode();
    draft->file = mkstemp(draft->path);
    return draft->file < 0 ? refuse_write(path, strerror(errno), error) : STATUS_OK;
}

Status save_file_check_place(const char *path, Error *error) {
    Draft draft = {0};
    const Status status = open_draft(path, &draft, error);
    if (status == STATUS_OK) {
        close(draft.file);
        unlink(draft.path);
    }
    return status;
}

static Status replace_file(const char *path, const Writer *save, Error *error) {
    Draft draft = {0};
    const Status status = open_draft(path, &draft, error);
    if (status != STATUS_OK) {
        return status;
    }
    signal(SIGXFSZ, SIG_IGN);       // So that a limit on file size is an error like a full disk.
    fchmod(draft.file, draft.mode); // Some file systems have no permissions, and that is no loss.
    int problem = file_system_write_all(draft.file, save->bytes, save->size);
    problem = problem || fsync(draft.file) == 0 ? problem : errno;
    if ((close(draft.file) != 0 && !problem) ||
        (!problem && rename(draft.path, draft.target) != 0)) {
        problem = errno;
    }
    if (problem) {
        unlink(draft.path);
        return refuse_write(path, strerror(problem), error);
    }
    file_system_sync_folder(draft.folder);
    return STATUS_OK;
}

Status save_file_write(Match *match, const char *path, Error *error) {
    Writer save = writer_growing(SAVE_BYTES_MAX);
    Status status = save_encode(match, &save, error);
    if (status == STATUS_OK) {
        status = replace_file(path, &save, error);
    }
    free(save.bytes);
    return status;
}

// It reads to the end instead of asking for the size, so a pipe will do.
static Status read_file(const char *path, Writer *contents, Error *error) {
    FILE *file = fopen(path, "rb");
    uint8_t block[16384];
    while (file && !contents->failed && !feof(file) && !ferror(file)) {
        writer_raw(contents, block, fread(block, 1, sizeof block, file));
    }
    Status status = STATUS_OK;
    if (!file || ferror(file)) {
        status = error_set(error, STATUS_SYSTEM, "cannot read it: %s; give a file made by --save",
                           strerror(errno));
    } else if (contents->failed) {
        status =
            error_set(error, STATUS_FULL, "it is too big to load; a saved match has at most %d MiB",
                      SAVE_BYTES_MAX >> 20);
    }
    if (file) {
        fclose(file);
    }
    return status;
}

Status save_file_read(const Game *game, const MatchOptions *options, const char *path, Match **out,
                      Error *error) {
    *out = NULL;
    Writer contents = writer_growing(SAVE_BYTES_MAX);
    Status status = read_file(path, &contents, error);
    if (status == STATUS_OK) {
        status = save_restore(game, options, contents.bytes, contents.size, out, error);
    }
    free(contents.bytes);
    return status == STATUS_OK ? status : error_prefix(error, status, "%s: ", path);
}
