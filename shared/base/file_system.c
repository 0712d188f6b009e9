#include "shared/base/file_system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void file_system_make_parents(const char *path, mode_t mode) {
    char above[PATH_MAX];
    snprintf(above, sizeof above, "%s", path);
    for (char *at = strchr(above, '/'); at && at[strspn(at, "/")]; at = strchr(at + 1, '/')) {
        *at = '\0';
        mkdir(above, mode);
        *at = '/';
    }
}

int file_system_write_all(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

void file_system_sync_folder(const char *path) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}
