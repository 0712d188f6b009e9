#include "protocol/trust/state_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/base/file_system.h"
#include "shared/content/plain_text.h"

Status state_file_path(const char *folder, const char *name, StatePath *out, Error *error) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME"), *below = "";
    if (!folder && state && state[0] == '/') {
        folder = state;
        below = "/juggler";
    } else if (!folder && home && home[0]) {
        folder = home;
        below = "/.local/state/juggler";
    }
    if (!folder || !folder[0]) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no folder to keep %s in; set HOME or XDG_STATE_HOME", name);
    }
    const int length = snprintf(out->text, sizeof out->text, "%s%s/%s", folder, below, name);
    if (length < 0 || (size_t)length >= sizeof out->text) {
        return error_set(error, STATUS_INVALID, "%.80s...: the path is too long; use a shorter one",
                         folder);
    }
    return STATUS_OK;
}

static Status decode(const char *path, const char *bytes, size_t size, char **out, Error *error) {
    Blob *text;
    const Status status = plain_text_decode(bytes, size, path, &text, error);
    if (status != STATUS_OK) {
        return status;
    }
    *out = strdup((const char *)text->bytes);
    blob_release(text);
    return *out ? STATUS_OK : error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", path);
}

static Status refuse_read(const char *path, int problem, Error *error) {
    return error_set(error, problem == ENOENT ? STATUS_NOT_FOUND : STATUS_SYSTEM,
                     "%s: cannot read it: %s; check its path and permissions", path,
                     strerror(problem));
}

// It reads to the end instead of asking for the size, so a pipe will do.
Status state_file_read(const char *path, size_t bytes_max, char **out, Error *error) {
    *out = NULL;
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return refuse_read(path, errno, error);
    }
    char *bytes = malloc(bytes_max + 1);
    const size_t size = bytes ? fread(bytes, 1, bytes_max + 1, file) : 0;
    Status status;
    if (!bytes || ferror(file)) {
        status = refuse_read(path, errno, error);
    } else if (size > bytes_max) {
        status = error_set(error, STATUS_FULL,
                           "%s: it has more than %zu bytes; check that it is the right file", path,
                           bytes_max);
    } else {
        status = decode(path, bytes, size, out, error);
    }
    free(bytes);
    fclose(file);
    return status;
}

static StatePath folder_of(const char *path) {
    StatePath folder = {"./"};
    const char *slash = strrchr(path, '/');
    if (slash) {
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(slash + 1 - path), path);
    }
    return folder;
}

static Status refuse_write(const char *path, int problem, Error *error) {
    return error_set(error, STATUS_SYSTEM,
                     "%s: cannot write it: %s; its folder must be writable and have room", path,
                     strerror(problem));
}

// These two give zero or an errno.
static int fill_and_close(int file, const char *text) {
    int problem = file_system_write_all(file, text, strlen(text));
    problem = problem || fsync(file) == 0 ? problem : errno;
    return close(file) == 0 || problem ? problem : errno;
}

static int publish(const char *draft, const char *path, StateFileMode mode) {
    // Unlike a rename, a link fails if the name is taken. Some file systems have no links.
    if (mode != STATE_FILE_REPLACE &&
        (link(draft, path) == 0 || errno == EEXIST || access(path, F_OK) == 0)) {
        unlink(draft);
        return 0;
    }
    return rename(draft, path) == 0 ? 0 : errno;
}

Status state_file_write(const char *path, const char *text, StateFileMode mode, Error *error) {
    file_system_make_parents(path, 0700);
    const StatePath folder = folder_of(path);
    char draft[sizeof folder.text + 32];
    snprintf(draft, sizeof draft, "%s.juggler-draft-XXXXXX", folder.text);
    const int file = mkostemp(draft, O_CLOEXEC); // For its owner alone.
    if (file < 0) {
        return refuse_write(path, errno, error);
    }
    if (mode == STATE_FILE_NEW_PUBLIC) {
        fchmod(file, 0644);
    }
    int problem = fill_and_close(file, text);
    problem = problem ? problem : publish(draft, path, mode);
    if (problem) {
        unlink(draft);
        return refuse_write(path, problem, error);
    }
    file_system_sync_folder(folder.text);
    return STATUS_OK;
}

Status state_file_lock(const char *path, bool waits, int *descriptor, Error *error) {
    file_system_make_parents(path, 0700);
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0) {
        return refuse_write(path, errno, error);
    }
    while (flock(file, waits ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
        const int problem = errno;
        if (problem != EINTR) {
            close(file);
            return error_set(error, problem == EWOULDBLOCK ? STATUS_FULL : STATUS_SYSTEM,
                             "%s: cannot lock it: %s", path, strerror(problem));
        }
    }
    *descriptor = file;
    return STATUS_OK;
}
