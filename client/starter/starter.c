#include "client/starter/starter.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

#include "client/starter/template.h"
#include "shared/content/disk.h"

// These hold none of the maker's work: `git init` or a file manager left them.
static bool is_harmless(const char *name) {
    return strcmp(name, ".git") == 0 || strcmp(name, ".DS_Store") == 0;
}

static Status check_empty(const char *folder, Error *error) {
    uv_fs_t request;
    const int code = uv_fs_scandir(NULL, &request, folder, 0, NULL);
    Status status = STATUS_OK;
    if (code < 0 && code != UV_ENOENT) {
        status = error_set(error, STATUS_SYSTEM, "%s cannot be a folder here (%s); choose another",
                           folder, uv_strerror(code));
    }
    uv_dirent_t entry;
    while (code > 0 && status == STATUS_OK && uv_fs_scandir_next(&request, &entry) == 0) {
        if (!is_harmless(entry.name)) {
            status =
                error_set(error, STATUS_INVALID, "%s is not empty (it holds %s); name a new folder",
                          folder, entry.name);
        }
    }
    uv_fs_req_cleanup(&request);
    return status;
}

static DiskPath parent_of(DiskPath path) {
    char *slash = strrchr(path.text, '/');
    REQUIRE(slash);
    *slash = '\0';
    return path;
}

// Returns a libuv code.
static int write_file(const char *folder, const TemplateFile *file) {
    DiskPath path;
    int code = disk_join(folder, file->path, &path);
    code = code ? code : disk_make_folders(parent_of(path).text);
    if (code != 0) {
        return code;
    }
    FILE *stream = fopen(path.text, "wbx");
    if (!stream) {
        return uv_translate_sys_error(errno);
    }
    const bool is_whole = fwrite(file->bytes, 1, file->size, stream) == file->size;
    if (fclose(stream) != 0 || !is_whole) {
        code = errno ? uv_translate_sys_error(errno) : UV_EIO;
        remove(path.text);
    }
    return code;
}

// Half a game would make the next attempt refuse the folder.
static void take_back(const char *folder, const TemplateFile *failed) {
    for (const TemplateFile *file = TEMPLATE_FILES; file <= failed; file++) {
        DiskPath path;
        if (disk_join(folder, file->path, &path) != 0) {
            continue;
        }
        if (file != failed) {
            remove(path.text);
        }
        if (strchr(file->path, '/')) {
            remove(parent_of(path).text); // Fails until its last file has gone.
        }
    }
}

Status starter_write(const char *folder, Error *error) {
    REQUIRE(folder && *folder && error);
    const Status status = check_empty(folder, error);
    if (status != STATUS_OK) {
        return status;
    }
    for (const TemplateFile *file = TEMPLATE_FILES; file->path; file++) {
        const int code = write_file(folder, file);
        if (code != 0) {
            take_back(folder, file);
            return error_set(error, STATUS_SYSTEM,
                             "cannot write %s (%s); choose another folder than %s", file->path,
                             uv_strerror(code), folder);
        }
    }
    return STATUS_OK;
}
