#include "shared/content/disk.h"

#include <stdio.h>
#include <sys/stat.h>
#include <uv.h>

#include "shared/base/file_system.h"
#include "shared/base/utf8.h"

// With no callback, libuv does the work at once and never looks at the loop.

int disk_join(const char *folder, const char *name, DiskPath *out) {
    const int size = snprintf(out->text, sizeof out->text, "%s/%s", folder, name);
    return size < 0 || size >= DISK_PATH_BYTES ? UV_ENAMETOOLONG : 0;
}

int disk_real_path(const char *path, DiskPath *out) {
    uv_fs_t request;
    int code = uv_fs_realpath(NULL, &request, path, NULL);
    if (code == 0 && !utf8_copy(out->text, sizeof out->text, request.ptr)) {
        code = UV_ENAMETOOLONG;
    }
    uv_fs_req_cleanup(&request);
#ifdef _WIN32
    for (char *letter = out->text; code == 0 && *letter; letter++) {
        *letter = *letter == '\\' ? '/' : *letter;
    }
#endif
    return code;
}

int disk_examine(const char *path, DiskEntry *out) {
    uv_fs_t request;
    const int code = uv_fs_stat(NULL, &request, path, NULL);
    *out = (DiskEntry){0};
    if (code == 0) {
        const uint64_t type = request.statbuf.st_mode & S_IFMT;
        out->kind = type == S_IFREG ? DISK_FILE : type == S_IFDIR ? DISK_FOLDER : DISK_OTHER;
        out->size = request.statbuf.st_size;
    }
    uv_fs_req_cleanup(&request);
    return code;
}

bool disk_is(const char *path, DiskKind kind) {
    DiskEntry entry;
    return disk_examine(path, &entry) == 0 && entry.kind == kind;
}

int disk_read(const char *path, void *bytes, size_t *size) {
    uv_fs_t request;
    const uv_file file =
        uv_fs_open(NULL, &request, path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0, NULL);
    uv_fs_req_cleanup(&request);
    if (file < 0) {
        return file;
    }
    size_t done = 0;
    int got = 1;
    while (got > 0 && done < *size) {
        const uv_buf_t buffer = uv_buf_init((char *)bytes + done, (unsigned)(*size - done));
        got = uv_fs_read(NULL, &request, file, &buffer, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
        done += got > 0 ? (size_t)got : 0;
    }
    uv_fs_close(NULL, &request, file, NULL);
    uv_fs_req_cleanup(&request);
    *size = done;
    return got < 0 ? got : 0;
}

int disk_make_folders(const char *path) {
    file_system_make_parents(path, 0777);
    uv_fs_t request;
    const int code = uv_fs_mkdir(NULL, &request, path, 0777, NULL);
    uv_fs_req_cleanup(&request);
    return code == 0 || disk_is(path, DISK_FOLDER) ? 0 : code;
}

int disk_rename(const char *from, const char *to) {
    uv_fs_t request;
    const int code = uv_fs_rename(NULL, &request, from, to, NULL);
    uv_fs_req_cleanup(&request);
    return code;
}

int disk_list(const char *path, bool (*visit)(void *context, const char *name), void *context) {
    uv_fs_t request;
    const int count = uv_fs_scandir(NULL, &request, path, 0, NULL);
    uv_dirent_t entry;
    bool goes_on = count > 0;
    // To the end, because libuv 1.44 leaks the last entry of a listing that stops on it.
    while (count > 0 && uv_fs_scandir_next(&request, &entry) == 0) {
        goes_on = goes_on && visit(context, entry.name);
    }
    uv_fs_req_cleanup(&request);
    return count < 0 ? count : 0;
}
